package providers

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"encoding/pem"
	"errors"
	"fmt"
	"io"
	"log"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"headrace/server/internal/llm"
	"headrace/server/internal/llm/llmtest"
)

const vertexPath = "/v1/projects/p/locations/l/publishers/"

// targets are all the ways to reach a model, with the path and the header that each must use.
var targets = map[string]struct {
	config       llm.Config
	path, header string
}{
	"chat":             {llm.Config{Provider: "custom", Model: "m", Key: key}, "/v1/chat/completions", "Authorization:[Bearer " + key},
	"responses":        {llm.Config{Provider: "openai", Model: "m", Key: key}, "/v1/responses", "Authorization:[Bearer " + key},
	"azure":            {llm.Config{Provider: "azure", Model: "m", Key: key, BaseURL: "/openai"}, "/openai/v1/responses", "Api-Key:[" + key},
	"messages":         {llm.Config{Provider: "anthropic", Model: "m", Key: key}, "/v1/messages", "X-Api-Key:[" + key},
	"claude on vertex": {llm.Config{Provider: "anthropic", Model: "m@1", Key: key, BaseURL: vertexPath + "anthropic/models"}, vertexPath + "anthropic/models/m@1:streamRawPredict", "Authorization:[Bearer " + key},
	"claude on azure":  {llm.Config{Provider: "foundry", Model: "claude", Key: key, BaseURL: "/openai"}, "/anthropic/v1/messages", "X-Api-Key:[" + key},
	"gemini":           {llm.Config{Provider: "gemini", Model: "m", Key: key}, "/v1beta/models/m:streamGenerateContent", "X-Goog-Api-Key:[" + key},
	"gemini on vertex": {llm.Config{Provider: "gemini", Model: "m", Key: key, BaseURL: vertexPath + "google/models"}, vertexPath + "google/models/m:streamGenerateContent", "Authorization:[Bearer " + key},
	"bedrock key":      {llm.Config{Provider: "bedrock", Model: "claude", Region: "eu-west-1", Key: key, AccessKeyID: "id", SecretAccessKey: key}, "/model/claude/converse-stream", "Authorization:[Bearer " + key},
	"bedrock pair":     {llm.Config{Provider: "bedrock", Model: "claude", Region: "eu-west-1", AccessKeyID: "AKID", SecretAccessKey: key, SessionToken: "secret-session"}, "/model/claude/converse-stream", "Authorization:[AWS4-HMAC-SHA256 Credential=AKID/"},
}

func forEachTarget(t *testing.T, replies []llmtest.Reply, test func(*testing.T, *rig)) {
	for name, target := range targets {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, newRig(t, target.config, replies...))
		})
	}
}

func TestContractText(t *testing.T) {
	for name, target := range targets {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, target.config, llmtest.Reply{Reasoning: "hm", Text: "olá, world"})
			r.config.InstanceHeaders = map[string]string{"x-team": "instance", "X-Route": "instance"}
			r.config.Headers = map[string]string{"X-Team": "provider"}
			got := r.answer(llm.Request{Messages: []llm.Message{{Role: llm.System, Text: "Be brief."}, {Role: llm.User, Text: "hello"}}, MaxTokens: 777})
			usage := llm.Usage{InputTokens: llmtest.InputTokens, CachedTokens: llmtest.CachedTokens, OutputTokens: llmtest.OutputTokens}
			if got.Text != "olá, world" || got.Message.Text != got.Text || got.Reasoning != "hm" || got.Usage != usage || got.Notices != nil {
				t.Errorf("%+v", got)
			}
			request := r.last()
			if len(got.Sent) != 1 || got.Sent[0].Body != request.Body || !strings.HasPrefix(got.Sent[0].URL, r.URL+target.path) || request.Path != target.path {
				t.Errorf("reported %v, but %s received %s", got.Sent, request.Path, request.Body)
			}
			wantAll(t, request.Body, "Be brief.", "hello", ":777", "!temperature", "!tools")
			wantAll(t, fmt.Sprint(request.Header), target.header, "X-Team:[provider]", "X-Route:[instance]", "!"+ambient, "!unused")
		})
	}
}

func TestContractToolsAndReasoningGoBackToTheirModelOnly(t *testing.T) {
	forEachTarget(t, []llmtest.Reply{{Reasoning: "hm", Text: "Adding.", Calls: twoSums}}, func(t *testing.T, r *rig) {
		request := llm.Request{Messages: slices.Clone(hello.Messages), Tools: adder}
		got := r.answer(request)
		if !slices.Equal(got.Calls, twoSums) || !slices.Equal(got.Message.Calls, twoSums) {
			t.Fatalf("%+v", got)
		}
		var stored llm.Message
		if encoded, err := json.Marshal(got.Message); err != nil || json.Unmarshal(encoded, &stored) != nil {
			t.Fatal("the message cannot be stored", err)
		}
		request.Messages = append(request.Messages, stored, llm.Message{Role: llm.User, Results: []llm.ToolResult{{CallID: "call00001", Text: "three"}}})
		body := r.answer(request).Sent[0].Body
		wantAll(t, body, llmtest.Signature, "Adding.", "Adds.", `"required":["a"]`, "three", "not run")
		if strings.Count(body, "call00002") != 2 {
			t.Errorf("a call and its result must share their ID: %s", body)
		}
		for range 5 {
			if again := r.answer(request).Sent[0].Body; again != body {
				t.Fatalf("one request has two forms:\n%s\n%s", body, again)
			}
		}

		r.config.Model += "-other"
		wantAll(t, r.answer(request).Sent[0].Body, "!"+llmtest.Signature, "Adding.", `"add"`, "three")
		request.Tools = nil
		wantAll(t, r.answer(request).Sent[0].Body, "[Called add", "three", "!call00001")
	})
}

func TestContractReplyThatIsNotWhole(t *testing.T) {
	for name, test := range map[string]struct {
		reply     llmtest.Reply
		kind      llm.ErrorKind
		mentions  string
		transient bool
	}{
		"cut":        {llmtest.Reply{Text: "x = ", Calls: twoSums, Cut: true}, llm.CutOff, "connection closed", true},
		"length":     {llmtest.Reply{Text: "x = ", Calls: twoSums, Finish: "length"}, llm.CutOff, "length limit", false},
		"filter":     {llmtest.Reply{Text: "x = ", Finish: "content_filter"}, llm.CutOff, "filter", false},
		"overloaded": {llmtest.Reply{Text: "x = ", Overloaded: true}, llm.Failed, "Overloaded", true},
		"a web page": {llmtest.Reply{Body: "<html>", Header: map[string]string{"Content-Type": "text/html"}}, llm.NotAnAPI, "Check the address", false},
		"other JSON": {llmtest.Reply{Body: `{"hello":1}`, Header: map[string]string{"Content-Type": "application/json"}}, llm.NotAnAPI, "Check the address", false},
		"bad key":    {refusal(401, "Bad key "+key), llm.BadKey, "refused", false},
		"echo":       {refusal(400, "Cannot use "+key+" or secret-header"), llm.Failed, "use [key] or [key]", false},
		"no model":   {refusal(404, "The model `m` does not exist"), llm.UnknownModel, "no model named", false},
		"too long":   {refusal(400, "prompt is too long"), llm.TooLong, "window", false},
		"no tools":   {refusal(400, "m does not support tools"), llm.NoTools, "cannot call tools", false},
		"down":       {refusal(503, "down"), llm.Failed, "503", true},
	} {
		t.Run(name, func(t *testing.T) {
			forEachTarget(t, []llmtest.Reply{test.reply}, func(t *testing.T, r *rig) {
				r.config.Headers = map[string]string{"X-Gate": "Token secret-header"}
				got := r.askOnce(llm.Request{Messages: hello.Messages, Tools: adder})
				failure, ok := errors.AsType[*llm.Error](got.Err)
				if !ok || failure.Kind != test.kind || failure.Transient != test.transient || !strings.Contains(failure.Message, test.mentions) || got.Message != nil {
					t.Errorf("%#v", got.Err)
				}
				if test.kind != llm.NotAnAPI && len(r.Requests()) != 1 {
					t.Errorf("made %d requests", len(r.Requests()))
				}
			})
		})
	}
}

func TestContractRetriesInOneLayer(t *testing.T) {
	forEachTarget(t, []llmtest.Reply{{Text: "half a", Cut: true}, {Text: "whole"}, {Status: 429, Header: map[string]string{"Retry-After": "3600"}}}, func(t *testing.T, r *rig) {
		if got := r.answer(hello); got.Text != "whole" || got.Message.Text != "whole" {
			t.Errorf("%+v", got)
		}
		failure, ok := errors.AsType[*llm.Error](r.ask(hello).Err)
		if !ok || failure.RetryAfter != time.Hour || len(r.Requests()) != 3 {
			t.Errorf("after %d requests: %#v", len(r.Requests()), failure)
		}
	})
}

func TestContractSilenceStopAndLeaving(t *testing.T) {
	forEachTarget(t, []llmtest.Reply{{Text: "x", Hang: true}}, func(t *testing.T, r *rig) {
		for event, err := range r.connect().Stream(t.Context(), hello) {
			if err != nil {
				t.Fatal(err)
			}
			if event.Kind == llm.Text {
				break
			}
		}
		<-r.last().Done

		ctx, stop := context.WithCancel(t.Context())
		defer stop()
		var last error
		for event, err := range r.connect().Stream(ctx, hello) {
			if last = err; event.Kind == llm.Text {
				stop()
			}
		}
		if <-r.last().Done; !errors.Is(last, context.Canceled) {
			t.Errorf("a stop gave %v", last)
		}

		r.config.Silence = 50 * time.Millisecond
		if err := r.ask(hello).Err; llm.KindOf(err) != llm.Silent {
			t.Errorf("silence gave %v", err)
		}
	})
}

func TestContractImagesAreSentOrLeftOutWithANotice(t *testing.T) {
	replies := []llmtest.Reply{{Text: "a"}, refusal(400, "This model does not support image input"), {Text: "b"}}
	forEachTarget(t, replies, func(t *testing.T, r *rig) {
		image := picture(t, 9, 9)
		encoded := base64.StdEncoding.EncodeToString(image.Data)
		request := llm.Request{Messages: []llm.Message{{Role: llm.User, Text: "What is this?", Images: []llm.Image{image}}}}
		wantAll(t, r.answer(request).Sent[0].Body, encoded, "png", "What is this?")
		got := r.answer(request)
		wantAll(t, r.last().Body, "!"+encoded, "What is this?")
		if len(got.Sent) != 2 || len(got.Notices) != 1 || !strings.Contains(got.Notices[0], "only the text") {
			t.Errorf("%+v", got)
		}
	})
}

func TestContractRefusedEffortIsLeftOutAndRemembered(t *testing.T) {
	forEachTarget(t, []llmtest.Reply{refusal(400, "Unsupported parameter: effort"), {Text: "hi"}}, func(t *testing.T, r *rig) {
		r.config.Effort = "high"
		got := r.answer(hello)
		if len(got.Sent) != 2 || len(got.Notices) != 1 || len(r.answer(hello).Sent) != 1 {
			t.Fatalf("%+v", got)
		}
		wantAll(t, strings.ToLower(got.Sent[0].Body), `"high"`)
		wantAll(t, strings.ToLower(r.last().Body), `!"high"`)
	})
}

func TestContractNothingFollowsARedirectToAnotherPort(t *testing.T) {
	forEachTarget(t, nil, func(t *testing.T, r *rig) {
		other := llmtest.Start(llmtest.Reply{Text: "hi"})
		defer other.Close()
		r.Add(llmtest.Reply{Status: 307, Header: map[string]string{"Location": other.URL + "/v1/chat/completions"}})
		if err := r.ask(hello).Err; len(other.Requests()) != 0 || err == nil || !strings.Contains(err.Error(), other.URL) {
			t.Errorf("the other server got %d requests; error %v", len(other.Requests()), err)
		}
	})
}

func TestContractPrivateCertificateAndConnectionTest(t *testing.T) {
	forEachTarget(t, []llmtest.Reply{{Text: "OK"}, {}}, func(t *testing.T, r *rig) {
		private := httptest.NewUnstartedServer(r.Script)
		private.Config.ErrorLog = log.New(io.Discard, "", 0)
		private.StartTLS()
		defer private.Close()
		r.config.BaseURL = strings.Replace(r.config.BaseURL, r.URL, private.URL, 1)
		if err := Test(t.Context(), r.config); llm.KindOf(err) != llm.Unreachable || !strings.Contains(err.Error(), "CA file") {
			t.Errorf("without the CA file: %v", err)
		}
		r.config.CAFile = filepath.Join(t.TempDir(), "ca.pem")
		if err := os.WriteFile(r.config.CAFile, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: private.Certificate().Raw}), 0o600); err != nil {
			t.Fatal(err)
		}
		for _, want := range []llm.ErrorKind{"", llm.Empty} {
			if err := Test(t.Context(), r.config); llm.KindOf(err) != want || want == "" && err != nil {
				t.Errorf("want %q, got %v", want, err)
			}
		}
	})
}
