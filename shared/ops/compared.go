package ops

import (
	"headrace/shared/diag"
	"headrace/shared/plan"
)

// Comparison is a test of a frame's values against fixed ones, which a host can look for in the data.
type Comparison struct {
	Step    int
	Frame   *plan.Node
	Subject Field // over Frame
	// Test is the operation's method: eq, ne, is_in, contains, starts_with or ends_with.
	Test string
	// Written is where the test is named. It is empty for a `column=value` constraint.
	Written diag.Span
	// Values are plain.
	Values []Value
	// Pattern means that a value is a regular expression, though one that matches only itself.
	Pattern bool
}

// ComparisonHost is a Host that keeps the comparisons of a program.
type ComparisonHost interface{ Compared(Comparison) }

// soughtParams names, for each test, the parameter that holds what it looks for.
var soughtParams = map[string]string{
	"expr.eq": "other", "expr.ne": "other", "expr.is_in": "other",
	"str.contains": "pattern", "str.starts_with": "prefix", "str.ends_with": "suffix",
}

// noteTest tells the host of the expression just built, if it is a Comparison.
func (c *Call) noteTest() {
	param, isTest := soughtParams[c.Op.Name]
	searches := param == "pattern"
	if isTest && (!searches || c.isPlain()) {
		test := Comparison{Subject: c.Field(Self), Test: c.Op.Method(), Written: c.Span, Pattern: searches && !c.Bool("literal")}
		c.note(test, c.Arg(param))
	}
}

// noteConstraint tells the host of a `column=value` constraint.
func (c *Call) noteConstraint(entry Entry) {
	c.note(Comparison{Subject: c.one(entry.Key, true), Test: "eq"}, entry.Value)
}

func (c *Call) note(test Comparison, sought Value) {
	host, keeps := c.host.(ComparisonHost)
	if !keeps || c.scope.frame == nil || c.scope.element != nil || test.Subject.Shape != plan.Series || !isRowWise(test.Subject.Expr) {
		return
	}
	for _, item := range sought.Items() {
		if call, ok := item.Data.(*Call); ok && call.Op.Name == "ff.lit" {
			item = call.args[0]
		}
		if item.IsPlain() && item.Data != nil {
			test.Values = append(test.Values, item)
		}
	}
	if test.Values != nil {
		test.Step, test.Frame = c.host.Step(), c.Input()
		host.Compared(test)
	}
}
