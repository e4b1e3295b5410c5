package copilot

import (
	"testing"

	"headrace/server/internal/runner"
	"headrace/server/internal/workspace"
)

func TestLineageFollowsStepsThroughRuns(t *testing.T) {
	d := newDesk(t)
	id := d.pipeline(readOrders, keepLarge)
	d.run(id)
	d.run(id)
	await(d, func() error {
		_, err := d.space.StartRun(owner, id, workspace.NewRun{Profile: true})
		return err
	}, func(run workspace.Run) bool { return run.Status != runner.Running })
	d.edit(id, readOrders, keepLarge, `n = large.select(ff.col("status").cast(ff.Int64))`)
	d.run(id)

	turn := d.send(id, Ask{Mode: Lineage}, says("The last run failed."))
	d.expect(turn, Answered, 1)
	mentions(t, d.lastMessage(), "The last 4 runs", `error class "cast" at n`, "large: runs 1-2 done 2 rows, run 3 0.", "n: run 4 failed")
	lacks(t, d.lastBody(), "open", "paid")
	if len(turn.Lineage.Runs) != 4 || len(turn.Lineage.Steps) != 3 {
		t.Errorf("the chart has %+v", turn.Lineage)
	}

	large := d.step(id, "large")
	history := d.send(id, Ask{Mode: Lineage, Runs: 3, Steps: []string{large}}, says("It is quick.")).Lineage
	mentions(t, d.lastBody(), "The last run failed.", "large: run 1 ~")
	if len(history.Runs) != 3 || len(history.Steps) != 1 || history.Steps[0].ID != large {
		t.Fatalf("the chart has %+v", history)
	}
	if times := history.Steps[0].Times; !times[0].Shared || times[1].Shared || times[1].Seconds <= 0 || *times[1].Rows != 2 {
		t.Errorf("the step's times are %+v", times)
	}

	d.send(id, Ask{Mode: Chat, Request: "what is this?"})
	lacks(t, d.lastBody(), "The last run failed.", "It is quick.", "run 1")
}
