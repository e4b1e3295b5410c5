package eval

import (
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"time"

	"headrace/server/internal/runner"
	"headrace/server/internal/workspace"
)

// visitor is a function that takes a visitStep in an app's frame. It returns "", or why it cannot.
//
//go:embed visitor.js
var visitor string

// A page has pagePatience to answer and to come to its first step, and stepPatience for each later one.
const pagePatience = 30 * time.Second

var stepPatience = pagePatience

// visitStep is one thing that a person does, or expects. Controls are found by words of their labels, texts in any
// letter case and numbers in any format. Of a list within See, any one will do.
type visitStep struct {
	// Fill gives the field that has this label the value To, or chooses that.
	Fill string `json:"fill,omitempty"`
	To   any    `json:"to,omitempty"`
	// Press names a button or anything else to click, by default anywhere and else in the row that shows In.
	Press string `json:"press,omitempty"`
	In    string `json:"in,omitempty"`
	// Reload opens the app anew.
	Reload bool `json:"reload,omitempty"`

	// See and Gone count what a chart shows under the pointer, too. Rows are those of a table or list, in their order.
	See  []any   `json:"see,omitempty"`
	Gone []any   `json:"gone,omitempty"`
	Rows [][]any `json:"rows,omitempty"`
	// Ran has how often some deployed items have succeeded.
	Ran map[string]int `json:"ran,omitempty"`
}

// signIn starts the browser, and says why not if it cannot.
func (s *scratch) signIn(ctx context.Context) (lacks string) {
	routes, link := s.serve()
	home := httptest.NewRecorder()
	if routes.ServeHTTP(home, httptest.NewRequestWithContext(ctx, http.MethodGet, s.address+"/", nil)); home.Code != http.StatusOK {
		return "this build has no browser UI"
	}
	if err := s.browser.start(ctx, link); err != nil {
		return "Chromium could not be started: " + err.Error()
	}
	return ""
}

// visit uses a deployed app at its own address.
func (s *scratch) visit(ctx context.Context, t codeTask) (Verdict, string) {
	release, err := s.Workspace.Released(workspace.Owner, t.kind, t.ref().Path, 0)
	if err != nil {
		return Failed, err.Error()
	}
	page, closeTab, err := s.browser.newTab()
	defer closeTab()
	if err != nil {
		return Failed, err.Error()
	}
	began, allowed := time.Now(), pagePatience
	for i, step := range t.Visit {
		if i == 0 || step.Reload {
			if err := page.open(fmt.Sprintf("%s/a/%s/%s", s.address, workspace.Owner.Workspace, release.ID)); err != nil {
				return Failed, err.Error()
			}
		}
		problem := s.take(page, step, began)
		for deadline := time.Now().Add(allowed); problem != "" && ctx.Err() == nil && time.Now().Before(deadline); {
			time.Sleep(100 * time.Millisecond)
			problem = s.take(page, step, began)
		}
		if allowed = stepPatience; problem != "" {
			return Wrong, fmt.Sprintf("Step %d: %.600s", i+1, problem)
		}
	}
	return Right, ""
}

// take tries a step once, and says what kept it from being done.
func (s *scratch) take(page tab, step visitStep, began time.Time) (problem string) {
	for path, want := range step.Ran {
		found, err := s.Workspace.SearchRuns(workspace.Owner, workspace.RunFilter{Path: path, Since: began, Status: []string{string(runner.Succeeded)}})
		if err != nil {
			return err.Error()
		} else if len(found.Runs) != want {
			return fmt.Sprintf("%s has run %d times, not %d.", path, len(found.Runs), want)
		}
	}
	encoded, _ := json.Marshal(step) // plain data
	problem, err := page.inFrame(fmt.Sprintf("(%s)(%s)", visitor, encoded))
	if err != nil {
		return err.Error()
	}
	return problem
}
