package httpapi

import (
	"strings"
	"testing"

	"headrace/server/internal/copilot"
	"headrace/server/internal/llm/llmtest"
	"headrace/shared/change"
)

func TestChatOverTheAPI(t *testing.T) {
	const key = "sk-not-for-replies"
	model := llmtest.Start(llmtest.Reply{Text: "OK"}, llmtest.Reply{Text: `rows = ff.read_csv("rows.csv")`})
	defer model.Close()
	s := newSite(t)
	s.upload("rows.csv", "id,amount\n1,10\n")
	_, path := s.pipeline()
	s.call("POST", path+"/turns", copilot.Ask{Request: "read rows"}).refused(422, "No model is connected")
	s.call("PUT", modelPath, `{"provider":"nobody","model":"any"}`).refused(422, "There is no provider")

	update := map[string]string{"provider": "custom", "model": "tiny", "base_url": model.URL, "key": key}
	if got := decoded[copilot.Connection](s.call("POST", modelPath+"/test", update)); got.Status != "ok" {
		t.Fatalf("connection = %+v", got)
	}
	saved := s.call("PUT", modelPath, update)
	if got := decoded[copilot.ModelSettings](saved); !got.HasKey || !got.Configured {
		t.Errorf("settings = %+v", got)
	}

	s.call("POST", path+"/turns", copilot.Ask{Request: " "}).refused(422, "empty")
	socket := s.listen()
	turn := decoded[copilot.Turn](s.call("POST", path+"/turns", copilot.Ask{Request: "read rows"}))
	awaitEvent(s, socket, "turn_delta", func(delta copilot.TurnDelta) bool { return delta.Text == "rows " })
	awaitEvent(s, socket, "turn", func(turn copilot.Turn) bool { return turn.State != copilot.Running })
	turnPath := path + "/turns/" + turn.ID

	s.restart()
	if chat := decoded[turnList](s.call("GET", path+"/turns", nil)).Turns; len(chat) != 1 || chat[0].State != copilot.Pending {
		t.Fatalf("chat = %+v", chat)
	}
	sent := s.call("GET", turnPath+"/requests", nil)
	if got := decoded[sentList](sent).Requests; len(got) != 1 || got[0].Body != model.Requests()[1].Body {
		t.Errorf("requests = %+v", got)
	}
	accepted := decoded[acceptedTurn](s.call("POST", turnPath+"/accept", nil))
	if accepted.Turn.State != copilot.Accepted || !strings.Contains(accepted.Item.Files[change.CodeFile], "rows.csv") {
		t.Errorf("accepted = %+v", accepted)
	}
	s.call("POST", turnPath+"/dismiss", nil).refused(409, "accepted")
	s.call("POST", path+"/turns/none/stop", nil).refused(404, "no such message")

	for _, reply := range []answer{saved, sent, s.call("GET", modelPath, nil), s.call("PUT", modelPath, `{"key":"`+key+`"}`)} {
		if strings.Contains(string(reply.body), key) {
			t.Errorf("the key is in %s", reply.body)
		}
	}
}
