package workspace

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"testing"

	"headrace/shared/change"
	"headrace/shared/check"
)

func asJSON(value any) string {
	encoded, _ := json.Marshal(value)
	return string(encoded)
}

func TestEffectCountsTouchedStepsAndShowsDroppedRows(t *testing.T) {
	f := newFixture(t)
	const big = `big = orders.filter(ff.col("amount") > least)`
	item := f.item(f.Create(Owner, PipelineKind, "p", code("least = 5", readOrders, big)))
	after := code("least = 15", readOrders, big, `saved = big.write_csv("out.csv")`)
	effect, err := f.Effect(t.Context(), Owner, item.ID, EffectRequest{After: after})
	f.must(err)
	if effect.Problem != nil || *effect.RowsBefore != 2 || *effect.RowsAfter != 1 || asJSON(effect.Dropped.Rows) != `[["1","10"]]` || effect.Added.Total != 0 {
		t.Fatalf("got %s", asJSON(effect))
	}
	var flows []*Flow
	for _, step := range effect.Steps {
		flows = append(flows, step.Before, step.After)
	}
	if got, want := asJSON(flows), `[{"in":[2],"out":[2]},{"in":[2],"out":[1]},null,{"in":[1],"out":[1]}]`; got != want {
		t.Errorf("got flows %s, want %s", got, want)
	}
	if _, err := f.OpenFile(Owner, "out.csv"); err == nil || f.item(f.Get(Owner, item.ID)).Version != item.Version {
		t.Error("trying the change wrote something")
	}

	// A new step is compared with its input.
	after = change.Open(item.Files, check.Options{}).Edited(code("least = 5", readOrders, big, "last = big.tail(1)", "all = ff.concat([last, big])")).Files()
	last := change.Open(after, check.Options{}).Graph.Nodes[2].ID
	effect, err = f.Effect(t.Context(), Owner, item.ID, EffectRequest{After: after, Step: last})
	if f.must(err); asJSON(effect.Dropped.Rows) != `[["1","10"]]` {
		t.Errorf("got %s", asJSON(effect))
	}

	effect, err = f.Effect(t.Context(), Owner, item.ID, EffectRequest{After: code(readOrders, `x = orders.select("nothing")`)})
	if f.must(err); effect.Problem == nil || effect.RowsAfter != nil || *effect.RowsBefore != 2 {
		t.Errorf("a change with an error gave %s", asJSON(effect))
	}
}

func TestWarningsNameTheirStep(t *testing.T) {
	f := newFixture(t)
	item := f.item(f.Create(Owner, PipelineKind, "p", code("wanted = 11", readOrders, `x = orders.filter(ff.col("amount") == wanted)`)))
	answer, err := f.Warnings(t.Context(), Owner, item.ID, Subject{})
	f.must(err)
	filter := change.Open(item.Files, check.Options{}).Graph.Nodes[1].ID
	if found := answer.Warnings; len(found) != 2 || found[0].Node != filter || found[0].Fixes[0].Title != "Change to 10" {
		t.Errorf("got %s", asJSON(answer))
	}
}

func TestEveryVersionIsListedAndKeptWhole(t *testing.T) {
	f := newFixture(t)
	first := f.item(f.Create(Owner, PipelineKind, "p", head(1)))
	item := first
	for rows := 2; rows <= versionsPerPage+2; rows++ {
		item = f.item(f.Save(t.Context(), Owner, item.ID, Save{Base: item.Version, After: head(rows)}))
	}
	if same := f.item(f.Save(t.Context(), Owner, item.ID, Save{Base: item.Version, After: item.Files})); same.Version != item.Version {
		t.Error("saving without an edit made a version")
	}
	latest, err := f.Versions(Owner, item.ID, 0)
	f.must(err)
	oldestListed := latest.Versions[len(latest.Versions)-1]
	earlier, err := f.Versions(Owner, item.ID, oldestListed.Version)
	f.must(err)
	var summaries []string
	for _, version := range append([]VersionSummary{oldestListed}, earlier.Versions...) {
		summaries = append(summaries, version.Summary)
	}
	if want := []string{"changes 1 step (top)", "changes 1 step (top)", "created"}; !latest.More || earlier.More || !slices.Equal(summaries, want) {
		t.Errorf("got %q, want %q", summaries, want)
	}
	second, err := f.Version(Owner, item.ID, 2)
	if f.must(err); !maps.Equal(second.Previous, first.Files) || !strings.Contains(second.Files[change.CodeFile], "head(2)") {
		t.Errorf("got %+v", second)
	}
	_, err = f.Version(Owner, item.ID, item.Version+1)
	f.refused(err, NotFound)
}
