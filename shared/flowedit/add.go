package flowedit

import (
	"cmp"
	"fmt"
	"strings"

	"headrace/shared/yamltext"
)

// NewStep describes a step to add.
type NewStep struct {
	// Kind is a step's type, or one of the common arrangements: approval, sleep, and trigger, which is
	// a script that polls, with a loop over what it finds.
	Kind string    `json:"kind" enum:"rawscript,script,flow,pipeline,tool,forloopflow,whileloopflow,branchone,branchall,aiagent,identity,mcp,websearch,approval,sleep,trigger"`
	At   StepPlace `json:"at"`
	// Language and Code are those of an inline script or a trigger.
	Language string `json:"language,omitempty"`
	Code     string `json:"code,omitempty"`
	// Target is the path of a script, workflow or pipeline, or the name of a tool or an MCP connection.
	Target string `json:"target,omitempty"`
}

// object makes a mapping of keys and values in turn. A value is a node, a string or a boolean.
func object(members ...any) *yamltext.Node {
	mapping := &yamltext.Node{Kind: yamltext.Mapping}
	for i := 0; i < len(members); i += 2 {
		entry := &yamltext.Entry{Key: members[i].(string)}
		switch value := members[i+1].(type) {
		case string:
			entry.Value = yamltext.Text(value)
		case bool:
			entry.Value = yamltext.Bool(value)
		case *yamltext.Node:
			entry.Value = value
		}
		mapping.Entries = append(mapping.Entries, entry)
	}
	return mapping
}

func javascript(expression string) *yamltext.Node {
	return object("type", "javascript", "expr", expression)
}

func static(value any) *yamltext.Node { return object("type", "static", "value", value) }

func newBranch(kind string) *yamltext.Node {
	if kind == "branchone" {
		return object("expr", "false", "modules", yamltext.List())
	}
	return object("skip_failure", false, "modules", yamltext.List())
}

func forLoop(iterator string) *yamltext.Node {
	return object("type", "forloopflow", "iterator", javascript(iterator), "skip_failures", false, "modules", yamltext.List())
}

// Add adds a step, and returns its id.
func (w *Workflow) Add(wanted NewStep) (*Workflow, string, error) {
	b, err := w.bodyAt(wanted.At)
	if err != nil {
		return nil, "", err
	}
	taken, previous := w.takenIDs(), "[]"
	id := freeID(taken)
	if b.isHandler() {
		id = strings.TrimPrefix(b.id, "/")
	}
	if wanted.At.Index > 0 {
		previous = member(results, b.steps[wanted.At.Index-1].id)
	}
	rest := wanted.template(previous)
	if rest == nil {
		return nil, "", fmt.Errorf("there is no kind of step %q", wanted.Kind)
	}
	step := object("id", id)
	if b.isTools() {
		step = object("id", id, "summary", "tool_"+id)
	}
	for _, e := range rest.Entries {
		step = step.Set([]string{e.Key}, e.Value)
	}
	if b.id == Failure && wanted.Kind == "rawscript" {
		step = step.Set([]string{"value", "input_transforms", "error"}, javascript("error"))
	}
	if w, err = w.insert(b, wanted.At.Index, &yamltext.Entry{Value: step}); err != nil || wanted.Kind != "trigger" {
		return w, id, err
	}
	loop := object("id", freeID(taken), "summary", "For each new item", "value", forLoop(member(results, id)))
	w, err = w.insert(b, wanted.At.Index+1, &yamltext.Entry{Value: loop})
	return w, id, err
}

// template returns all of a step but its id. Previous is an expression for what comes before it.
func (s NewStep) template(previous string) *yamltext.Node {
	inline := object("type", "rawscript", "language", cmp.Or(s.Language, "bun"), "input_transforms", object(), "content", s.Code)
	identity := object("type", "identity")
	switch s.Kind {
	case "rawscript":
		return object("value", inline)
	case "trigger":
		return object("summary", "Look for new items", "value", inline.Set([]string{"is_trigger"}, yamltext.Bool(true)),
			"stop_after_if", object("expr", "!result || result.length === 0", "skip_if_stopped", true))
	case "script", "flow", "pipeline":
		return object("value", object("type", s.Kind, "path", s.Target, "input_transforms", object()))
	case "tool":
		return object("value", object("type", s.Kind, "name", s.Target, "input_transforms", object()))
	case "mcp":
		return object("value", object("tool_type", s.Kind, "resource_path", s.Target))
	case "websearch":
		return object("summary", "web_search", "value", object("tool_type", s.Kind))
	case "forloopflow":
		return object("value", forLoop(previous))
	case "whileloopflow":
		return object("value", object("type", s.Kind, "skip_failures", false, "modules", yamltext.List()),
			"stop_after_if", object("expr", "all_iters.length >= 10", "skip_if_stopped", false))
	case "branchone":
		return object("value", object("type", s.Kind, "branches", yamltext.List(newBranch(s.Kind)), "default", yamltext.List()))
	case "branchall":
		return object("value", object("type", s.Kind, "parallel", true, "branches", yamltext.List(newBranch(s.Kind), newBranch(s.Kind))))
	case "aiagent":
		return object("value", object("type", s.Kind, "input_transforms", object("user_message", static("")), "tools", yamltext.List()))
	case "approval":
		const day = 24 * 60 * 60
		return object("summary", "Wait for approval", "value", identity, "suspend", object("required_events", number(1), "timeout", number(day)))
	case "sleep":
		return object("summary", "Sleep", "value", identity, "sleep", static(number(10)))
	case "identity":
		return object("value", identity)
	}
	return nil
}
