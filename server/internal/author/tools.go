package author

import (
	"cmp"
	"context"
	"encoding/json"
	"strings"

	"headrace/server/internal/agent"
	"headrace/server/internal/workspace"
	"headrace/shared/diag"
)

// The tools' arguments have next to no descriptions, since every request pays for them.

type target struct {
	Kind workspace.Kind `json:"kind,omitempty"`
	Path string         `json:"path,omitempty"`
}

type readCall struct {
	target
	Part string `json:"part,omitempty"`
	From int    `json:"from,omitempty"`
}

type writeCall struct {
	target
	Language string          `json:"language,omitempty"`
	Summary  string          `json:"summary,omitempty"`
	Code     string          `json:"code"`
	Part     string          `json:"part,omitempty"`
	Test     json.RawMessage `json:"test,omitempty"`
}

type patchCall struct {
	target
	Part  string          `json:"part,omitempty"`
	Edits []Replacement   `json:"edits"`
	Test  json.RawMessage `json:"test,omitempty"`
}

type testCall struct {
	target
	Input json.RawMessage `json:"input,omitempty"`
}

type guideCall struct {
	Topic string `json:"topic"`
}

func (s *Session) tools() []agent.Tool {
	var topics []string
	for _, guide := range s.guides() {
		topics = append(topics, guide.Topic)
	}
	writes := "Checks and saves an item's code. kind: " + strings.Join(s.kinds(), ", ") + ". Pass test (inputs) to also run it for real, unless that would send or delete anything unasked."
	return []agent.Tool{
		tool("write", writes, s.write),
		tool("patch", "Like write, replacing texts that occur once in the item, or in your refused write.", s.patch),
		tool("read", "Shows an item.", s.read),
		tool("test", "Runs an item for real.", s.test),
		tool("guide", "Rules to read before writing, unless you have them: "+strings.Join(topics, ", "), s.guide),
	}
}

func tool[Call any](name, description string, run func(context.Context, Call, agent.Hidden) (agent.Observation, error)) agent.Tool {
	return agent.NewTool(name, description, func(ctx context.Context, call Call, hidden agent.Hidden) (agent.Observation, error) {
		return observed(run(ctx, call, hidden))
	})
}

// ref fills in what a call leaves out from the open item, the only kind, or the item last written.
func (s *Session) ref(named target) Ref {
	usual := s.open
	if usual.Path == "" && len(s.Written) > 0 {
		usual = s.Written[len(s.Written)-1]
	}
	if len(s.crafts) == 1 {
		usual.Kind = s.crafts[0].Kind
	}
	ref := Ref{cmp.Or(named.Kind, usual.Kind), named.Path}
	if ref.Path == "" && ref.Kind == usual.Kind {
		ref.Path = usual.Path
	}
	return ref
}

func (s *Session) guide(_ context.Context, call guideCall, _ agent.Hidden) (agent.Observation, error) {
	topics := strings.FieldsFunc(strings.ToLower(call.Topic), func(r rune) bool { return r == ',' || r == ' ' })
	for i, topic := range topics {
		topics[i] = languageTopic(topic)
	}
	if texts := s.unsent(topics...); len(texts) > 0 {
		return agent.Observation{Texts: texts}, nil
	}
	return agent.Observation{Note: diag.Textf("You have all the rules that there are on that.")}, nil
}

func (s *Session) read(ctx context.Context, call readCall, _ agent.Hidden) (agent.Observation, error) {
	craft, item, err := s.find(ctx, s.ref(call.target))
	switch {
	case err != nil:
		return agent.Observation{}, err
	case craft.Scene != nil:
		return s.look(ctx, craft, item)
	case item.Files == nil:
		return agent.Observation{}, mistake("there is no %s", item.Ref)
	}
	shown, err := craft.Text(item, call.Part)
	if err != nil {
		return agent.Observation{}, err
	}
	title, text := s.present(item, shown, call.From)
	seen := agent.Observation{Texts: append(s.unsent(append(shown.Topics, craft.Guides[0].Topic)...), title+":", text)}
	if craft.Brief == nil || call.Part != "" || call.From > 1 {
		return seen, nil
	}
	brief, err := craft.Brief(ctx, item, "")
	for _, excerpt := range brief {
		seen.Texts = append(seen.Texts, excerpt.Title+":", excerpt.Text)
	}
	return seen, err
}

// look has the prompter show an item whose code may hold cells.
func (s *Session) look(ctx context.Context, craft Craft, item Item) (agent.Observation, error) {
	scene, err := craft.Scene(ctx, item, s.request)
	if err != nil {
		return agent.Observation{}, err
	}
	s.seen[item.Ref], s.looking = &sighting{Item: item}, item.Ref
	return agent.Observation{Scene: &scene, Texts: s.unsent(craft.Guides[0].Topic)}, nil
}

func (s *Session) write(ctx context.Context, call writeCall, hidden agent.Hidden) (agent.Observation, error) {
	craft, item, err := s.find(ctx, s.ref(call.target))
	if err != nil {
		return agent.Observation{}, err
	}
	text := Writing{Code: call.Code, Part: call.Part, Language: call.Language, Summary: call.Summary, Hidden: hidden}
	switch known := s.seen[item.Ref]; {
	case item.Files != nil && (known == nil || craft.Scene != nil && s.looking != item.Ref):
		seen, err := s.read(ctx, readCall{target: call.target, Part: call.Part}, hidden)
		return seen, cmp.Or(err, mistake("%s exists. Edit it as it is shown here, or choose another path", item.Ref))
	case known != nil && known.cut && (craft.Adds == nil || !craft.Adds(item, text)):
		return agent.Observation{}, mistake("you have seen only a part of %s, so change it with patch", item.Ref)
	}
	return s.propose(ctx, craft, s.base(item), text, call.Test)
}

func (s *Session) patch(ctx context.Context, call patchCall, hidden agent.Hidden) (agent.Observation, error) {
	craft, item, err := s.find(ctx, s.ref(call.target))
	if err != nil {
		return agent.Observation{}, err
	}
	if craft.Text == nil {
		return agent.Observation{}, mistake("change a %s with write", craft.Kind)
	}
	known := s.base(item)
	text, err := patched(craft, known, call.Part, call.Edits)
	if err != nil {
		return agent.Observation{}, err
	}
	text.Hidden = hidden
	return s.propose(ctx, craft, known, text, call.Test)
}
