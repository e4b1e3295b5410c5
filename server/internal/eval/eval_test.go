package eval

import (
	"maps"
	"net/http"
	"strings"
	"testing"

	"headrace/server/internal/engine"
	"headrace/server/internal/instance"
	"headrace/server/internal/llm"
	"headrace/server/internal/llm/llmtest"
	"headrace/server/internal/llm/providers"
	"headrace/server/internal/script"
	"headrace/server/internal/workspace"
)

func TestMain(m *testing.M) {
	script.ServeIfChild()
	engine.ServeIfChild()
	m.Run()
}

func score(t *testing.T, only string, answer func(task) llmtest.Reply) (Score, error) {
	t.Helper()
	scripted := llmtest.Start()
	defer scripted.Close()
	scripted.Answer = func(request llmtest.Request) llmtest.Reply {
		for _, asked := range tasks() {
			if strings.HasSuffix(request.Messages[1].Content, asked.request) {
				return answer(asked)
			}
		}
		return llmtest.Reply{}
	}
	model, err := providers.Connect(llm.Config{Provider: "custom", Model: "scripted", BaseURL: scripted.URL})
	if err != nil {
		t.Fatal(err)
	}
	return Run(t.Context(), model, Options{Kinds: []workspace.Kind{workspace.PipelineKind}, Only: only, Serve: func(*instance.Instance, string) (http.Handler, string) { return nil, "" }})
}

func TestEveryTaskCanBeMet(t *testing.T) {
	got, err := score(t, "", func(asked task) llmtest.Reply {
		if asked.reference == "cannot" {
			return llmtest.Reply{Text: "cannot: it is not in the data"}
		}
		return llmtest.Reply{Text: "x = " + asked.reference}
	})
	if err != nil || got.Verdicts[Right] != len(tasks()) || got.Usage.Rounds != len(tasks()) {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestVerdicts(t *testing.T) {
	const boats = `x = ff.read_csv("boats.csv")`
	for _, test := range []struct {
		only, reply string
		want        Verdict
	}{
		{"boats of each kind", boats + `.group_by(k="kind").agg(n=ff.len() * 1.0).select("n", "k").sort("k")`, Right},
		{"boats of each kind", boats + `.group_by("kind").agg(ff.len()).with_columns(ff.col("len").sort(), ff.col("kind").sort())`, Wrong},
		{"oldest first", boats + `.sort("built", descending=True)`, Wrong},
		{"distinct kinds", boats + `.unique("kind")`, Wrong},
		{"distinct kinds", "cannot: no", Declined},
		{"distinct kinds", boats + `.select(ff.col("kind").cast(ff.Int8))`, Failed},
		{"captains", boats, Wrong},
	} {
		got, err := score(t, test.only, func(task) llmtest.Reply { return llmtest.Reply{Text: test.reply} })
		if err != nil || !maps.Equal(got.Verdicts, map[Verdict]int{test.want: 1}) {
			t.Errorf("%s: got %v, %v, want %s", test.reply, got.Attempts, err, test.want)
		}
	}
	if got, _ := score(t, "captains", func(task) llmtest.Reply { return llmtest.Reply{Text: boats + `.select("pay")`} }); got.Replies != 2 || got.Refused != 2 || got.Misnamed != 2 {
		t.Errorf("got %+v", got)
	}
}

func TestABadKeyIsNoScore(t *testing.T) {
	_, err := score(t, "", func(task) llmtest.Reply { return llmtest.Reply{Status: 401, Body: `{"error":{"message":"no"}}`} })
	if llm.KindOf(err) != llm.BadKey {
		t.Errorf("got %v", err)
	}
}
