package providers

import (
	"bytes"
	"encoding/json"
	"fmt"
	"image"
	"image/png"
	"os"
	"strings"
	"testing"

	"headrace/server/internal/llm"
	"headrace/server/internal/llm/llmtest"
)

// Every secret in these tests holds the word "secret". Ambient is all that the environment offers.
const (
	key     = "sk-very-secret"
	ambient = "from-the-environment"
)

func TestMain(m *testing.M) {
	settings := map[string]string{"AWS_EC2_METADATA_DISABLED": "true", "AWS_CONFIG_FILE": os.DevNull, "AWS_SHARED_CREDENTIALS_FILE": os.DevNull}
	for name := range strings.FieldsSeq(`OPENAI_API_KEY ANTHROPIC_API_KEY ANTHROPIC_AUTH_TOKEN ANTHROPIC_BASE_URL GEMINI_API_KEY GOOGLE_CLOUD_PROJECT
		GOOGLE_CLOUD_LOCATION GOOGLE_GENAI_API_VERSION GOOGLE_GEMINI_BASE_URL GOOGLE_VERTEX_BASE_URL AWS_BEARER_TOKEN_BEDROCK AWS_ACCESS_KEY_ID AWS_SECRET_ACCESS_KEY`) {
		settings[name] = ambient
	}
	settings["ANTHROPIC_CUSTOM_HEADERS"], settings["AWS_PROFILE"] = "X-Extra: "+ambient, ""
	for name, value := range settings {
		if err := os.Setenv(name, value); err != nil {
			panic(err)
		}
	}
	m.Run()
}

var (
	hello   = llm.Request{Messages: []llm.Message{{Role: llm.User, Text: "hello"}}}
	adder   = []llm.Tool{{Name: "add", Description: "Adds.", Schema: json.RawMessage(`{"type":"object","properties":{"a":{"type":"number"},"b":{"type":"number"},"c":{"type":"number"}},"required":["a"]}`)}}
	twoSums = []llm.ToolCall{{ID: "call00001", Name: "add", Arguments: `{"a":1,"b":2}`}, {ID: "call00002", Name: "add", Arguments: `{"a":3}`}}
)

// rig is a configuration whose server is scripted. Its BaseURL was a path on that server.
type rig struct {
	*llmtest.Server
	t      *testing.T
	config llm.Config
}

func newRig(t *testing.T, config llm.Config, replies ...llmtest.Reply) *rig {
	t.Helper()
	r := &rig{Server: llmtest.Start(replies...), t: t, config: config}
	t.Cleanup(r.Close)
	t.Cleanup(func() { memoryOf(r.endpoint().Config).forget() }) // another test may be given this port
	r.config.BaseURL = r.URL + config.BaseURL
	r.Protocol = r.endpoint().Protocol
	return r
}

func (r *rig) endpoint() llm.Endpoint {
	r.t.Helper()
	endpoint, err := r.config.Server()
	if err != nil {
		r.t.Fatal(err)
	}
	return endpoint
}

func (r *rig) connect() llm.Model {
	r.t.Helper()
	model, err := Connect(r.config)
	if err != nil {
		r.t.Fatal(err)
	}
	return model
}

func (r *rig) ask(req llm.Request) llmtest.Outcome {
	r.t.Helper()
	return keepsSecrets(r.t, llmtest.Collect(r.connect().Stream(r.t.Context(), req)))
}

// askOnce does not retry.
func (r *rig) askOnce(req llm.Request) llmtest.Outcome {
	r.t.Helper()
	c, err := open(r.config.Endpoint())
	if err != nil {
		r.t.Fatal(err)
	}
	return keepsSecrets(r.t, llmtest.Collect(c.stream(r.t.Context(), req)))
}

// answer is like ask, for a reply that must be whole.
func (r *rig) answer(req llm.Request) llmtest.Outcome {
	r.t.Helper()
	got := r.ask(req)
	if got.Err != nil || got.Message == nil {
		r.t.Fatalf("no whole reply: %+v", got)
	}
	return got
}

func (r *rig) last() llmtest.Request {
	requests := r.Requests()
	return requests[len(requests)-1]
}

func keepsSecrets(t *testing.T, got llmtest.Outcome) llmtest.Outcome {
	t.Helper()
	if shown := fmt.Sprintf("%+v", got); strings.Contains(shown, "secret") {
		t.Errorf("a secret is shown: %s", shown)
	}
	return got
}

func refusal(status int, words string) llmtest.Reply {
	body, _ := json.Marshal(map[string]any{"error": map[string]string{"message": words}})
	return llmtest.Reply{Status: status, Body: string(body)}
}

// wantAll checks that the text holds each part, or lacks it if it starts with "!".
func wantAll(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if bare, absent := strings.CutPrefix(part, "!"); strings.Contains(text, bare) == absent {
			t.Errorf("want %s in %.2000s", part, text)
		}
	}
}

func picture(t *testing.T, width, height int) llm.Image {
	t.Helper()
	var encoded bytes.Buffer
	if err := png.Encode(&encoded, image.NewGray(image.Rect(0, 0, width, height))); err != nil {
		t.Fatal(err)
	}
	return llm.Image{MediaType: "image/png", Data: encoded.Bytes()}
}
