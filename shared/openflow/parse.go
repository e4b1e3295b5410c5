package openflow

import (
	"encoding/json"
	"strings"

	"headrace/shared/diag"
)

// The limits on a workflow's shape.
const (
	MaxSteps   = 5000
	MaxNesting = 30 // of loops and branches
)

// parser turns nodes into a Flow.
type parser struct {
	reporter
	files        map[string]string
	steps, depth int
}

// Parse reads a workflow from File and the files that it names by `!inline`. It always returns a
// Flow, with as much as could be read. Its diagnostics are about shape; Check finds the rest.
func Parse(files map[string]string) (*Flow, []Diagnostic) {
	flow := &Flow{Text: files[File]}
	root, fault := ParseYAML(flow.Text)
	if fault != nil {
		return flow, []Diagnostic{*fault}
	}
	flow.Root = root
	p := &parser{files: files}
	if root.IsNull() {
		p.report(diag.Error, diag.Span{}, "missing-field", "the workflow is empty").Hint = diag.Textf("it needs value, and in it modules")
	}
	f := p.fields(root, "the workflow")
	flow.Summary, flow.Description, flow.Schema = f.text("summary"), f.text("description"), f.of("schema", Map).JSON()
	f.ignore("on_behalf_of", "on_behalf_of_email")
	f.need("value")
	value := f.child("value")
	p.flowValue(flow, value)
	value.close(home{f.asked, "at the top, beside value"}, home{stepOptions(), "on a step"})
	f.close(home{value.asked, "inside value"})
	return flow, p.diagnostics
}

func (p *parser) flowValue(flow *Flow, f *fields) {
	f.need("modules")
	flow.Preprocessor = p.handler(f, "preprocessor_module", "preprocessor")
	flow.Steps = p.body(f, "modules")
	flow.Failure = p.handler(f, "failure_module", "failure")
	flow.SkipIf = expression(f, "skip_expr")
	flow.EarlyReturn = f.text("early_return")
	flow.SameWorker, flow.Chat = f.flag("same_worker"), f.flag("chat_input_enabled")
	flow.CacheTTL, flow.DeleteAfter = f.number("cache_ttl"), deleteAfter(f)
	flow.Concurrency = concurrency(f, "concurrency_key")
	if env := f.of("flow_env", Map); env != nil {
		flow.Env = map[string]json.RawMessage{}
		for _, entry := range env.Entries {
			flow.Env[entry.Key.Text] = entry.Value.JSON()
		}
	}
	f.accept("notes", "groups", "preserve_step_tags", "cache_ignore_s3_path")
	f.ignore("priority", "debounce_delay_s", "debounce_key", "max_total_debouncing_time", "max_total_debounces_amount")
	if len(f.list("debounce_args_to_accumulate")) > 0 {
		f.ignore("debounce_args_to_accumulate")
	}
}

func (p *parser) handler(f *fields, key, usualID string) *Step {
	if node := f.any(key); node != nil {
		return p.module(node, usualID)
	}
	return nil
}

func (p *parser) body(f *fields, key string) (steps []*Step) {
	for _, node := range f.list(key) {
		if step := p.module(node, ""); step != nil {
			steps = append(steps, step)
		}
	}
	return steps
}

// module reads a step, and returns nil if there is nothing to make one of.
func (p *parser) module(node *Node, defaultID string) *Step {
	defer func(outer string) { p.step, p.depth = outer, p.depth-1 }(p.step)
	p.steps, p.depth = p.steps+1, p.depth+1
	switch {
	case p.steps == MaxSteps+1:
		p.report(diag.Error, head(node), "too-large", "a workflow may have at most %s steps", MaxSteps)
		return nil
	case p.steps > MaxSteps:
		return nil
	case p.depth > MaxNesting:
		p.report(diag.Error, head(node), "too-large", "loops and branches may be nested at most %s deep", MaxNesting)
		return nil
	case node.Kind != Map:
		p.report(diag.Error, node.Span, "wrong-type", "a step must be a mapping with id and value, not %s", node.Kind)
		return nil
	}
	f := p.fields(node, "the step")
	step := &Step{Node: node, ID: f.text("id")}
	if step.ID == "" && defaultID != "" {
		step.ID = defaultID
	} else {
		f.need("id")
	}
	p.step = step.ID
	step.Summary, step.Description = f.text("summary"), f.text("description")
	f.need("value")
	value := f.child("value")
	p.stepValue(step, value)
	p.options(step, f)
	if step.Type != "" {
		value.close(home{stepOptions(), "on the step, beside value"})
	}
	if old := node.Get("input_transforms"); old != nil && len(old.Entries) == 0 { // older versions of Windmill wrote it on every step
		f.accept("input_transforms")
	}
	f.close(home{value.asked, "inside the step's value"})
	return step
}

func expression(f *fields, key string) *Expr {
	node := f.scalar(key)
	if node == nil || strings.TrimSpace(node.Text) == "" {
		return nil
	}
	return &Expr{Node: node, Code: node.Text}
}

func concurrency(f *fields, key string) Concurrency {
	return Concurrency{Limit: int(f.number("concurrent_limit")), Key: f.text(key), Window: f.number("concurrency_time_window_s")}
}

func deleteAfter(f *fields) *float64 {
	seconds := f.optionalNumber("delete_after_secs")
	if f.flag("delete_after_use") && seconds == nil {
		return new(float64)
	}
	return seconds
}

// transform reads `{type, value or expr}`. A bare value stands for a constant, as in older files' timeouts.
func (p *parser) transform(node *Node, what string) *Transform {
	if node == nil {
		return nil
	}
	t := &Transform{Node: node}
	if node.Kind != Map && node.Kind != String {
		t.Static = node.JSON()
		return t
	}
	kind := node.Get("type")
	if kind.IsNull() {
		p.report(diag.Error, head(node), "wrong-type", "%s does not say how it is worked out", what).
			Hint = diag.Textf("write {type: static, value: …} or {type: javascript, expr: …}")
		return t
	}
	f := p.fields(node, what)
	switch f.text("type") {
	case "static":
		f.accept("value")
		t.Static = node.Get("value").JSON()
		if t.Static == nil {
			f.close(home{[]string{"expr"}, "with type: javascript"})
		}
	case "javascript":
		if t.Expr = expression(f, "expr"); node.Get("expr").IsNull() {
			f.need("expr")
		}
	case "ai":
		t.AI = true
	default:
		if d := p.report(diag.Error, kind.Span, "unknown-type", "%s has the unknown type %q", what, kind.Text); !d.suggest(kind.Text, []string{"static", "javascript", "ai"}) {
			d.Hint = diag.Textf("the types are static, javascript and ai")
		}
	}
	return t
}

// InlineFile returns the file that a value such as `!inline a.ts` names.
func InlineFile(value string) (name string, ok bool) {
	name, ok = strings.CutPrefix(value, inlinePrefix+" ")
	return strings.TrimSpace(name), ok
}

// inline returns the text at key, or that of the file which it names.
func (p *parser) inline(f *fields, key string, ifMissing diag.Severity) (text, file string) {
	text = f.text(key)
	file, ok := InlineFile(text)
	if !ok {
		return text, ""
	}
	text, found := p.files[file]
	if !found {
		p.report(ifMissing, f.node.Get(key).Span, "missing-file", "the workflow has no file %q", file)
	}
	return text, file
}
