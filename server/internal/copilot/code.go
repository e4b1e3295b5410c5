package copilot

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"headrace/server/internal/agent"
	"headrace/server/internal/author"
	"headrace/server/internal/script"
	"headrace/server/internal/workspace"
	"headrace/shared/change"
	"headrace/shared/diag"
)

// The modes of a code editor, besides Explain. Each is about the code at Ask.Place.
const (
	// CodeChat answers, or proposes a change if it is asked for one.
	CodeChat Mode = "code"
	// GenerateCode writes the code afresh, and is not shown what is there.
	GenerateCode Mode = "generate"
	EditCode     Mode = "edit"
	FixCode      Mode = "fix"
)

// codeModes serve a script, a workflow's inline step and an app's file alike.
func codeModes() map[Mode]talkMode {
	mode := talkMode{carryOut: (*talk).workOnCode, prepare: func(t *talk) error {
		if t.item.Kind == workspace.ScriptKind { // so that every turn of these modes has a place
			t.ask.Place = &author.CodePlace{}
		}
		_, err := t.source()
		return err
	}}
	generate, fix := mode, mode
	generate.alone, fix.request = true, "Explain what is wrong, and fix it."
	return map[Mode]talkMode{CodeChat: mode, EditCode: mode, GenerateCode: generate, FixCode: fix, Explain: mode}
}

func scriptModes() map[Mode]talkMode {
	modes := codeModes()
	modes[Agent] = modes[CodeChat]
	return modes
}

func (t *talk) place() author.CodePlace { return valueOr(t.ask.Place, author.CodePlace{}) }

func (t *talk) source() (author.Source, error) { return t.sourceIn(t.item.Files) }

// sourceIn returns the code that the request is about, in a version of its item.
func (t *talk) sourceIn(files change.Files) (author.Source, error) {
	if err := author.CheckShowable(t.place().File); err != nil {
		return author.Source{}, err
	}
	return t.place().Read(t.item.Kind, files)
}

func (t *talk) workOnCode(ctx context.Context) error {
	source, err := t.source()
	if err != nil {
		return err
	}
	task := agent.Task{
		Instructions: strings.Join(append([]string{instructions("code")}, source.Guides(t.ask.Request)...), "\n\n"),
		Scene:        t.codeScene(ctx, source), Verbatim: true,
		Judge: func(ctx context.Context, reply agent.Reply) (agent.Observation, error) {
			return t.judgeCode(ctx, source, reply)
		},
	}
	if t.model.Tools {
		task.Instructions += "\n\nfind_tools has search_workspace, get_runnable_details and get_db_schema."
		if slices.Contains([]string{"typescript", "tsx", "ts"}, fenceLabel(source.Language)) {
			task.Instructions += " Before you import a package that you do not know well, use search_npm_packages."
		}
	} else if regexp.MustCompile(`(?i)\b(npm|package|library|workspace)`).MatchString(t.ask.Request) {
		t.notice("This model cannot call tools, so it could not search npm or the workspace.")
	}
	outcome, err := t.run(ctx, task)
	if err = t.conclude(outcome, err); err == nil && t.result.State == Pending {
		t.setCodeApart(source, outcome.Reply)
	}
	return err
}

func (t *talk) codeScene(ctx context.Context, source author.Source) agent.Scene {
	scene, label := t.scene(), fenceLabel(source.Language)
	what := string(t.item.Kind) + " " + t.item.Path
	if part := t.place().Step + t.place().File; part != "" {
		what = part + " of the " + what
	}
	if language, known := script.LanguageNamed(source.Language); known {
		what += ", in " + language.Title
	}
	own := agent.Excerpt{Title: "The code of " + what, Language: label, Text: source.Code, Cut: agent.KeepAll}
	if t.ask.Mode == GenerateCode {
		own.Title, own.Text = "Write all the code of "+what, ""
	}
	scene.Excerpts = slices.Insert(scene.Excerpts, 0, own)
	if faults, _ := t.place().Faults(ctx, t.config.Runner.Scripts(), source, t.item.Files, source.Code); len(faults) > 0 && own.Text != "" {
		scene.Excerpts = append(scene.Excerpts, agent.Excerpt{Title: "The checker says of it", Text: listFaults(faults)})
	}
	named := func(m Mention) bool { return m.Kind == schemaMention && m.Path == source.Connection }
	if source.Connection != "" && !slices.ContainsFunc(t.ask.Context, named) {
		t.addSchema(ctx, Mention{Path: source.Connection}, &scene)
	}
	return scene
}

func listFaults(faults []change.Fault) string {
	var lines []string
	for _, fault := range faults {
		lines = append(lines, diag.Textf("line %d: %s", max(fault.Line, 1), fault.Message).String())
	}
	return strings.Join(lines, "\n")
}

func (t *talk) mayOnlyAnswer() bool {
	return slices.Contains([]Mode{CodeChat, Agent, Explain}, t.ask.Mode)
}

// proposed returns the blocks of a reply that are meant to change the code. Models quote code in an answer, whatever they are told.
func (t *talk) proposed(source author.Source, reply agent.Reply) []agent.Block {
	blocks, _ := reply.Blocks()
	return source.Proposed(slices.DeleteFunc(blocks, func(block agent.Block) bool {
		endsReply := strings.HasSuffix(strings.TrimSpace(reply.Text.String()), strings.TrimSpace(block.Whole))
		return t.ask.Mode == Explain || t.mayOnlyAnswer() && !endsReply && source.IsExample(block)
	}))
}

// judgeCode takes a reply's code into the turn's files, once it has passed the checker.
func (t *talk) judgeCode(ctx context.Context, source author.Source, reply agent.Reply) (agent.Observation, error) {
	blocks := t.proposed(source, reply)
	if len(blocks) == 0 {
		if !t.mayOnlyAnswer() {
			t.notice("The model proposed no change.")
		}
		return agent.Observation{Done: true}, nil
	}
	code, err := source.Rewritten(blocks)
	if err != nil {
		return agent.Mistake(diag.Textf("%s", err)), nil
	}
	if code == source.Code {
		t.notice("The model's code is the same as yours, so there are no changes.")
		return agent.Observation{Done: true}, nil
	}
	files, err := t.place().Write(t.item.Kind, t.item.Files, code)
	if err != nil {
		return agent.Observation{}, err
	}
	faults, err := t.place().Faults(ctx, t.config.Runner.Scripts(), source, files, code)
	if err != nil {
		t.notice("The code could not be checked: " + err.Error())
	} else if len(faults) > 0 {
		return agent.Observation{Faults: faults}, nil
	}
	t.files = files
	return agent.Observation{Done: true}, nil
}

// setCodeApart leaves only the words in the answer, since the review shows the code. Later turns recall all of it.
func (t *talk) setCodeApart(source author.Source, reply agent.Reply) {
	words := reply.Text.String()
	for _, block := range t.proposed(source, reply) {
		words = strings.Replace(words, block.Whole, "", 1)
	}
	t.result.say(diag.Textf("%s", strings.TrimSpace(words)))
	t.result.Said = reply.Text
}

// fenceLabel is what Markdown calls a language of scripts. Any other name stays as it is.
func fenceLabel(name string) string {
	language, known := script.LanguageNamed(name)
	switch {
	case !known:
		return name
	case strings.HasSuffix(language.Extension, "sql"):
		return "sql"
	}
	return strings.ToLower(language.Title)
}
