package copilot

import (
	"strings"
	"testing"

	"headrace/server/internal/workspace"
)

func TestDescribeIsOneStepToRevert(t *testing.T) {
	d := newDesk(t)
	id := d.pipeline(readOrders, keepLarge)
	before, version := d.code(id), d.item(id).Version
	ask := Ask{Mode: Describe, Steps: []string{d.step(id, "large")}}
	turn := d.send(id, ask, says("Sure, here it is:\n\"Keep the orders whose `amount` is over 15.\""))
	d.expect(turn, Applied, 1)
	mentions(t, d.code(id), `> 15, description="Keep the orders whose amount is over 15.")`)
	if d.item(id).Version != version+1 || turn.Summary == "" {
		t.Errorf("it took %d versions, and says %q", d.item(id).Version-version, turn.Summary)
	}
	d.expect(d.send(id, ask), Unchanged, 1)
	if _, _, err := d.Revert(t.Context(), owner, id, turn.ID); err != nil || d.code(id) != before {
		t.Errorf("reverting gave %v:\n%s", err, d.code(id))
	}
	if d.expect(d.send(id, ask, says(strings.Repeat("Words. ", 80))), Failed, 2); d.code(id) != before {
		t.Error("an essay became the description")
	}
}

func TestRegeneratedCodeIsNeitherAppliedNorRunUnasked(t *testing.T) {
	d := newDesk(t)
	id := d.pipeline(readOrders, `q = orders.sql("SELECT id FROM self")`, "top = q.head(5)")
	before := d.code(id)
	const query = `q = orders.sql("SELECT id FROM self WHERE amount > 15")`
	turn := d.send(id, Ask{Mode: Regenerate, Steps: []string{d.step(id, "q")}}, says(query+"\ndel top"), says(query))
	d.expect(turn, Pending, 2)
	if mentions(t, d.lastMessage(), "other than q"); d.code(id) != before || !turn.HoldsCode {
		t.Fatalf("holds code: %v\n%s", turn.HoldsCode, d.code(id))
	}

	proposed := workspace.Subject{Files: turn.Change.Items[0].After}
	effect, err := d.space.Effect(t.Context(), owner, id, workspace.EffectRequest{After: proposed.Files})
	d.must(err)
	preview, err := d.space.Preview(t.Context(), owner, id, workspace.PreviewRequest{Step: workspace.Step{Subject: proposed}})
	d.must(err)
	if effect.RowsAfter != nil || effect.Sample != nil || preview.Page != nil || effect.Problem.Code != workspace.Unapproved || preview.Problem.Node != d.step(id, "q") {
		t.Fatalf("the query ran unapproved: %+v, %+v", effect, preview)
	}
	_, err = d.ApproveCode(owner, id, turn.ID)
	d.must(err)
	effect, err = d.space.Effect(t.Context(), owner, id, workspace.EffectRequest{After: proposed.Files})
	if err != nil || effect.RowsAfter == nil || *effect.RowsAfter != 2 {
		t.Fatalf("once approved: %+v, %v", effect, err)
	}
	mentions(t, d.accept(turn), query, "top = ")
}
