package httpapi

import (
	"encoding/json"
	"math"
	"slices"
	"strings"
	"testing"

	"headrace/server/internal/jobs"
	"headrace/server/internal/runner"
	"headrace/server/internal/templates"
	"headrace/server/internal/workspace"
)

// copied is a started template.
type copied struct {
	person
	templates.StartedTemplate
}

func (p person) startTemplate(id string) copied {
	p.t.Helper()
	return copied{p, decoded[templates.StartedTemplate](p.call("POST", "/api/templates/"+id, nil))}
}

func (c copied) item(kind workspace.Kind) workspace.Summary {
	return c.Items[slices.IndexFunc(c.Items, func(item workspace.Summary) bool { return item.Kind == kind })]
}

func (c copied) runToEnd(kind workspace.Kind, want runner.Status) workspace.Run {
	c.t.Helper()
	return c.awaitEnd(c.launch(jobs.Request{Item: c.item(kind).ID}).ID, want)
}

// deployDrafts is refused if any of them has an error.
func (c copied) deployDrafts() {
	c.t.Helper()
	var request workspace.DeployRequest
	for _, item := range c.Items {
		if item.Draft {
			request.Items = append(request.Items, workspace.Choice{ID: item.ID})
		}
	}
	c.does("POST", "/api/deploy", request)
}

func (c copied) rowsIn(file string) string {
	c.t.Helper()
	return rowsOf(decoded[workspace.Preview](c.call("GET", "/api/files/rows"+fileQuery(file), nil)).Page)
}

// templateJobs does what each template's steps say, to the copy that is named with the suffix _2.
var templateJobs = map[string]func(*testing.T, copied){
	"monthly_report": func(t *testing.T, c copied) {
		run := c.runToEnd(workspace.PipelineKind, runner.Succeeded)
		if rows := c.rowsIn("monthly_report_2.xlsx"); run.Result.Rows != 12 || !strings.Contains(rows, "2026-01,Blender,5,2492.0 2026-01,Kettle,11,1621.5 2026-01,Mixer,6,3285.0 ") {
			t.Errorf("the report has %d rows:\n%s", run.Result.Rows, rows)
		}
		c.deployDrafts()
	},
	"nightly_export": func(t *testing.T, c copied) {
		run := c.runToEnd(workspace.PipelineKind, runner.Succeeded)
		if rows := c.rowsIn("nightly_export_2.parquet"); run.Result.Rows != 34 || !strings.Contains(rows, "Harbour Cafe") || strings.Contains(rows, "cancelled") {
			t.Errorf("the export has %d rows:\n%s", run.Result.Rows, rows)
		}
		c.deployDrafts()
	},
	"refund_approvals": func(t *testing.T, c copied) {
		ask := func(waitingInAll int) (workspace.Run, []jobs.PendingApproval) {
			socket := c.listen()
			run := c.launch(jobs.Request{Item: c.item(workspace.WorkflowKind).ID})
			var waiting []jobs.PendingApproval
			awaitEvent(c.site, socket, "run_steps", func(jobs.StepsChanged) bool {
				waiting = decoded[jobs.ApprovalPage](c.call("GET", "/api/approvals", nil)).Approvals
				return len(waiting) == waitingInAll
			})
			return run, waiting
		}
		answer := func(run workspace.Run, waiting []jobs.PendingApproval, approved ...bool) workspace.Run {
			for i, approval := range waiting {
				c.does("POST", "/api/approvals/"+run.ID, map[string]any{"key": approval.Key, "approved": approved[i], "payload": map[string]string{"note": "Fine"}})
			}
			return c.awaitEnd(run.ID, runner.Succeeded)
		}
		first, both := ask(2)
		expectValue(t, answer(first, both, true, false).Value,
			`[{"id":2,"customer":"Corner Bakery","status":"approved","note":"Fine"},{"id":3,"customer":"Old Town Diner","status":"rejected","note":""}]`)
		c.runToEnd(workspace.WorkflowKind, workspace.Skipped)
		c.runToEnd(workspace.ScriptKind, runner.Succeeded)
		second, one := ask(1)
		overlapping, _ := ask(2)
		expectValue(t, answer(second, one, true).Value, `[{"id":4,"customer":"Harbour Cafe","status":"approved","note":"Fine"}]`)
		expectValue(t, answer(overlapping, one, false).Value, `[null]`)
		c.deployDrafts()
	},
	"sales_dashboard": func(t *testing.T, c copied) {
		c.deployDrafts()
		app := "/api/apps/" + c.item(workspace.AppKind).ID
		job := c.awaitJob(app, c.callApp(app, "sales", "{}"))
		var rows []struct{ Orders, Revenue float64 }
		c.must(json.Unmarshal(job.Result, &rows))
		var orders, revenue float64
		for _, row := range rows {
			orders, revenue = orders+row.Orders, revenue+row.Revenue
		}
		if orders != 108 || math.Round(revenue) != 39318 {
			t.Errorf("the app is given %v orders worth %v", orders, revenue)
		}
	},
	// The starter itself is built and called in the command line's tests.
	"tool_plugin": func(t *testing.T, c copied) {
		if len(c.Items)+len(c.Files) > 0 || !strings.HasPrefix(c.Steps[0].Command, "headrace plugin new ") {
			t.Errorf("it gave %+v", c.StartedTemplate)
		}
	},
}

func TestEveryTemplateDoesItsJob(t *testing.T) {
	s := newSite(t)
	listed := decoded[templateList](s.call("GET", "/api/templates", nil)).Templates
	if len(listed) != len(templateJobs) {
		t.Fatalf("the templates are %+v", listed)
	}
	admin := s.owner()
	for _, template := range listed {
		// A second copy must need nothing of the first.
		first, second := admin.startTemplate(template.ID), admin.startTemplate(template.ID)
		for _, item := range first.Items {
			admin.does("DELETE", "/api/items/"+item.ID, nil)
		}
		for _, file := range first.Files {
			admin.does("DELETE", "/api/files"+fileQuery(file), nil)
		}
		for _, step := range second.Steps {
			if step.Item == nil && step.Page == "" {
				t.Errorf("%s: %q leads nowhere", template.ID, step.Text)
			}
		}
		if slices.ContainsFunc(second.Items, func(item workspace.Summary) bool { return item.Kind == workspace.ScheduleKind && item.Release > 0 }) {
			t.Errorf("%s started a schedule unasked", template.ID)
		}
		templateJobs[template.ID](t, second)
	}
}

func TestATemplateOverwritesNothing(t *testing.T) {
	s := newSite(t)
	s.upload("monthly_report.xlsx", "mine")
	s.upload("monthly_report_2_west.csv", "mine")
	developer := s.owner().invite("dev1", workspace.Developer)
	developer.does("POST", "/api/items", map[string]string{"kind": "pipeline", "path": "f/monthly_report_3/report"})

	started := s.owner().startTemplate("monthly_report")
	if path := started.Items[0].Path; path != "f/monthly_report_4/report" || started.Files[0] != "monthly_report_4_north.xlsx" {
		t.Errorf("it made %s and %v", path, started.Files)
	}
	if got := s.call("GET", "/api/files/download"+fileQuery("monthly_report_2_west.csv"), nil); string(got.body) != "mine" {
		t.Errorf("the user's file holds %q", got.body)
	}
	s.call("POST", "/api/templates/nothing", nil).refused(404, "no template")
	s.owner().invite("operator1", workspace.Operator).call("POST", "/api/templates/monthly_report", nil).refused(403, "")
}
