package httpapi

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"image"
	"image/png"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"headrace/server/internal/llm"
	"headrace/server/internal/llm/llmtest"
	"headrace/server/internal/runner"
	"headrace/server/internal/workspace"
)

func (s *site) runAgentStep(inputs, tools string) workspace.Run {
	s.t.Helper()
	var values map[string]json.RawMessage
	s.must(json.Unmarshal([]byte(inputs), &values))
	var transforms []string
	for name, value := range values {
		transforms = append(transforms, fmt.Sprintf(`%q: {"type": "static", "value": %s}`, name, value))
	}
	flow := fmt.Sprintf(`{"value": {"modules": [{"id": "a", "value": {"type": "aiagent", "input_transforms": {%s}, "tools": [%s]}}]}}`, strings.Join(transforms, ","), tools)
	run := decoded[workspace.Run](s.call("POST", "/api/runs", map[string]any{"kind": "workflow", "files": map[string]string{"flow.yaml": flow}}))
	return decoded[workspace.Run](s.call("GET", "/api/runs/"+run.ID+"?wait=true", nil))
}

func TestAnAgentStepCallsAStepAndAnswersToASchema(t *testing.T) {
	const key = "key-of-the-resource"
	model := llmtest.Start(
		llmtest.Reply{Calls: []llm.ToolCall{{ID: "1", Name: "greet", Arguments: `{"name": "$var:f/ai/model_api_key", "greeting": "Bye"}`}}},
		llmtest.Reply{Text: `{"words": 7}`}, llmtest.Reply{Text: "```json\n{\"words\": \"done\"}\n```"})
	defer model.Close()
	s := newSite(t)
	s.owner().does("PUT", "/api/resource", `{"path": "f/ai/model", "type": "openai", "value": {"api_key": "`+key+`", "base_url": "`+model.URL+`"}}`)

	run := s.runAgentStep(`{"provider": {"kind": "customai", "model": "tiny", "resource": "$res:f/ai/model"}, "user_message": "Greet.", "temperature": 0.5,
		"output_schema": {"type": "object", "properties": {"words": {"type": "string"}}, "required": ["words"]}}`,
		`{"id": "g", "summary": "greet", "value": {"tool_type": "flowmodule", "type": "rawscript", "language": "bash",
			"content": "name=\"$1\"\ngreeting=\"$2\"\necho \"$greeting ${name:0:5}\"", "input_transforms": {"name": {"type": "ai"}, "greeting": {"type": "static", "value": "Hello"}}}}`)
	var result struct{ Output struct{ Words string } }
	if _ = json.Unmarshal(run.Value, &result); run.Status != runner.Succeeded || result.Output.Words != "done" {
		t.Fatalf("run = %s %s", run.Status, run.Value)
	}
	requests := model.Requests()
	last := requests[len(requests)-1]
	for _, want := range []string{`Hello $var:`, `"temperature":0.5`, "must be JSON that fits"} {
		if !strings.Contains(last.Body, want) {
			t.Errorf("the last request lacks %s: %s", want, last.Body)
		}
	}
	if last.Header.Get("Authorization") != "Bearer "+key || strings.Contains(last.Body+string(run.Value), key) || strings.Contains(last.Body, `"greeting":{`) {
		t.Errorf("sent %s", last.Body)
	}
}

func TestAnAgentStepRemembersAndHasLimits(t *testing.T) {
	model := llmtest.Start(llmtest.Reply{Text: "Noted."})
	defer model.Close()
	s := newSite(t)
	fails := func(inputs, want string) {
		t.Helper()
		if run := s.runAgentStep(inputs, ""); run.Status != runner.Failed || !strings.Contains(string(run.Value), want) {
			t.Errorf("%s gave %s %s", inputs, run.Status, run.Value)
		}
	}
	fails(`{"user_message": "Hi"}`, "No model is connected")
	s.owner().does("PUT", modelPath, map[string]string{"provider": "custom", "model": "tiny", "base_url": model.URL})
	for _, turn := range []struct{ id, says, recalls string }{{"a", "first", ""}, {"b", "second", ""}, {"a", "third", "first"}, {"a", "fourth", "third"}} {
		s.runAgentStep(`{"user_message": "`+turn.says+` words", "memory": {"kind": "window", "context_length": 2}, "memory_id": "`+turn.id+`"}`, "")
		requests := model.Requests()
		if sent := requests[len(requests)-1].Body; strings.Count(sent, " words") != 1+min(len(turn.recalls), 1) || !strings.Contains(sent, turn.recalls) {
			t.Errorf("%+v sent %s", turn, sent)
		}
	}
	fails(`{"user_message": "Hi", "output_type": "image"}`, "a provider with a resource")
	fails(`{"user_message": "Hi", "max_iterations": 1, "output_schema": {"type": "array"}}`, "had not finished after 1")
	fails(`{"user_message": "Hi", "provider": {"kind": "aws_bedrock", "model": "any", "resource": {"region": "eu-west-1", "base_url": "`+model.URL+`"}}}`, "cloud role")
}

func TestASavedAgentBringsItsPromptAndTools(t *testing.T) {
	model := llmtest.Start(llmtest.Reply{Calls: []llm.ToolCall{{ID: "1", Name: "greet", Arguments: `{"name": "model"}`}}}, llmtest.Reply{Text: "Done."})
	defer model.Close()
	s := newSite(t)
	s.owner().does("PUT", modelPath, map[string]string{"provider": "custom", "model": "tiny", "base_url": model.URL})
	s.owner().does("PUT", "/api/resource", `{"path": "f/ai/greeter", "type": "ai_agent", "value": {"system_prompt": "Be brief.", "tools": [
		{"id": "g", "summary": "greet", "value": {"type": "rawscript", "language": "bash", "content": "name=\"$1\"\necho \"Hello $name\"", "input_transforms": {"name": {"type": "ai"}}}}]}}`)
	flow := `{"value": {"modules": [{"id": "a", "value": {"type": "aiagent", "agent": "f/ai/greeter",
		"input_transforms": {"user_message": {"type": "static", "value": "Greet."}, "system_prompt": {"type": "static", "value": null}},
		"tool_inputs": {"g": {"name": {"type": "javascript", "expr": "flow_input.who"}}}}}]}}`
	run := decoded[workspace.Run](s.call("POST", "/api/runs", map[string]any{"kind": "workflow", "files": map[string]string{"flow.yaml": flow}, "inputs": map[string]string{"who": "workflow"}}))
	run = decoded[workspace.Run](s.call("GET", "/api/runs/"+run.ID+"?wait=true", nil))
	if requests := model.Requests(); run.Status != runner.Succeeded || !strings.Contains(string(run.Value), "Hello workflow") || !strings.Contains(requests[len(requests)-1].Body, "Be brief.") {
		t.Errorf("run = %s %s", run.Status, run.Value)
	}
}

func TestAnAgentStepDrawsFromADocument(t *testing.T) {
	var picture bytes.Buffer
	s := newSite(t)
	s.must(png.Encode(&picture, image.NewGray(image.Rect(0, 0, 2, 2))))
	s.owner().does("POST", "/api/w/default/job_helpers/upload_s3_file?file_key=brief.pdf", "%PDF-1.7")
	encoded := base64.StdEncoding.EncodeToString(picture.Bytes())
	for kind, answer := range map[string]string{
		"openai":     `{"output": [{"type": "reasoning"}, {"type": "image_generation_call", "result": "` + encoded + `"}]}`,
		"openrouter": `{"choices": [{"message": {"images": [{"image_url": {"url": "data:image/png;base64,` + encoded + `"}}]}}]}`,
		"googleai":   `data: {"candidates": [{"content": {"parts": [{"inlineData": {"mimeType": "image/png", "data": "` + encoded + `"}}]}}]}` + "\n\n",
	} {
		model := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if sent, _ := io.ReadAll(r.Body); !bytes.Contains(sent, []byte(base64.StdEncoding.EncodeToString([]byte("%PDF-1.7")))) {
				t.Errorf("%s was sent %s", kind, sent)
			}
			fmt.Fprint(w, answer)
		}))
		run := s.runAgentStep(`{"output_type": "image", "user_message": "A chart.", "user_attachments": [{"s3": "brief.pdf"}],
			"provider": {"kind": "`+kind+`", "model": "painter", "resource": {"api_key": "key-of-the-resource", "base_url": "`+model.URL+`"}}}`, "")
		model.Close()
		var file struct{ S3 string }
		if _ = json.Unmarshal(run.Value, &file); !strings.HasSuffix(file.S3, ".png") {
			t.Fatalf("%s gave %s", kind, run.Value)
		}
	}
}
