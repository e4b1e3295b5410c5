package httpapi

import (
	"strings"
	"testing"

	"headrace/server/internal/copilot"
	"headrace/server/internal/llm/llmtest"
	"headrace/server/internal/workspace"
)

func TestAssistsOverTheAPI(t *testing.T) {
	model := llmtest.Start(llmtest.Reply{Text: "It reads `rows`."}, llmtest.Reply{Text: `few = rows.sql("SELECT id FROM self")`})
	defer model.Close()
	s := newSite(t)
	s.upload("rows.csv", "id,amount\n1,10\n")
	_, path := s.pipeline(`rows = ff.read_csv("rows.csv")`)
	s.call("PUT", modelPath, map[string]string{"provider": "custom", "model": "tiny", "base_url": model.URL})
	s.call("POST", path+"/turns/stream", copilot.Ask{Mode: copilot.Explain}).refused(422, "exactly one step")

	events := string(s.call("POST", path+"/turns/stream", copilot.Ask{Mode: copilot.Auto, Request: "what does this do?"}).body)
	for _, want := range []string{"event: turn\n", `"chosen":"chat"`, `"state":"answered"`, "data-step="} {
		if !strings.Contains(events, want) {
			t.Errorf("no %s in:\n%s", want, events)
		}
	}

	s.call("POST", path+"/turns/stream", copilot.Ask{Mode: copilot.Command, Request: "the ids, in SQL"})
	turn := decoded[turnList](s.call("GET", path+"/turns", nil)).Turns[1]
	proposed := workspace.Subject{Files: turn.Change.Items[0].After}
	if preview := decoded[workspace.Preview](s.call("POST", path+"/preview", proposed)); preview.Page != nil || preview.Problem.Code != workspace.Unapproved {
		t.Errorf("before approval: %+v", preview)
	}
	s.call("POST", path+"/turns/"+turn.ID+"/approve", nil)
	if preview := decoded[workspace.Preview](s.call("POST", path+"/preview", proposed)); preview.Page == nil {
		t.Errorf("after approval: %+v", preview.Problem)
	}
}
