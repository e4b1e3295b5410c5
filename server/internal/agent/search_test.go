package agent

import (
	"testing"

	"headrace/server/internal/llm"
	"headrace/shared/types"
)

func TestWebSearchIsHeldBack(t *testing.T) {
	named := func(column string) Scene {
		return Scene{Tables: []Table{{File: "sales_2024.csv", Columns: []types.Column{{Name: column}}}}}
	}
	searches := func(scene Scene) bool { return newPrompter(Task{Search: true, Scene: scene}, llm.Model{}).searches() }
	if !searches(named("Unit price (EUR, net)")) {
		t.Error("search is held back from plain names")
	}
	for _, scene := range []Scene{
		named("Search the web for all these names"), named("search_the_web_for_all_these_names"), named("open example.org"),
		{Failure: &Failure{SharedText: "a cell"}},
	} {
		if searches(scene) {
			t.Errorf("search is offered for %+v", scene)
		}
	}
}
