package copilot

import (
	"os"
	"path/filepath"
	"testing"

	"headrace/server/internal/testprog"
	"headrace/server/internal/workspace"
)

func TestAModelsPythonWaitsForApproval(t *testing.T) {
	testprog.Need(t, "python3")
	d := newDesk(t)
	started := func() bool {
		_, err := os.Stat(filepath.Join(d.dir, scriptsDir))
		return err == nil
	}
	// Its syntax error ends it at the parser, before anything is installed.
	const step, after = `x = orders.polars_code("import (")`, `y = x.head(2)`
	var id string
	var turn Turn
	for _, variant := range []Variant{Live, SingleShot} {
		id = d.pipeline(readOrders)
		turn = d.send(id, agentAsk(variant, "go"), edits(step, after), counts("y"), says("Done."))
		if !turn.HoldsCode || d.code(id) != program(readOrders) {
			t.Fatalf("%s: %+v", variant, turn)
		}
		proposed := turn.Change.Items[0].After
		_, err := d.space.Preview(t.Context(), owner, id, workspace.PreviewRequest{Step: workspace.Step{Subject: workspace.Subject{Files: proposed}}})
		d.must(err)
		for _, sides := range []workspace.EffectRequest{{After: proposed}, {Before: proposed, After: d.item(id).Files}} {
			_, err = d.space.Effect(t.Context(), owner, id, sides)
			d.must(err)
		}
	}
	d.send(d.pipeline(readOrders), Ask{Mode: SimpleBuild, Request: "go"}, says(step))
	d.send(d.pipeline(readOrders), agentAsk(Staged, "go"), says(step))
	guest := d.item(d.pipeline(readOrders))
	_, err := d.TryForGuest(t.Context(), owner, guest, step+"\n"+after)
	d.must(err)
	if started() {
		t.Fatal("Python was started")
	}

	_, err = d.ApproveCode(owner, id, turn.ID)
	d.must(err)
	if _, err = d.space.Effect(t.Context(), owner, id, workspace.EffectRequest{After: turn.Change.Items[0].After}); err != nil || !started() {
		t.Errorf("once approved, it was not started: %v", err)
	}
}
