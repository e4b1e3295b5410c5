package change

import (
	"testing"

	"headrace/shared/syntax"
)

// FuzzApplyReply holds that a reply is refused, or leaves a pipeline that parses.
func FuzzApplyReply(f *testing.F) {
	f.Add("paid = paid.head(3) # few\nboth = ff.concat([paid, top]); del top")
	f.Add("import polars as pl\nlimit = 2\na, b = orders.filter_split(pl.col('n') > limit)\nprint(b)")
	f.Add("cannot: there is no such column")
	before := open(header + "# Kept.\norders = ff.from_dict({'n': [1]})\nlimit = 5\npaid = (\n  orders.filter(ff.col('n') > limit)\n  .unique()\n)\ntop = paid.sort('n')\n")
	f.Fuzz(func(t *testing.T, reply string) {
		edit, err := before.ApplyReply(reply)
		if err != nil {
			return
		}
		if _, mistakes := syntax.Parse(edit.Files[CodeFile]); len(mistakes) > 0 {
			t.Fatalf("%s in\n%s", mistakes[0].Message, edit.Files[CodeFile])
		}
	})
}
