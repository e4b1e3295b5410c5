package openflow

import (
	"encoding/json"
	"slices"
	"strings"

	"headrace/shared/diag"
)

// Facts are what the text cannot tell. Whatever they leave out is not checked.
type Facts struct {
	// Signatures describes what each step runs, by the step's id.
	Signatures map[string]Signature `json:"signatures,omitempty"`
	// SyntaxErrors holds the message for each expression that is not JavaScript, by its code.
	SyntaxErrors map[string]string `json:"syntax_errors,omitempty"`
}

// Signature describes a step's script, subflow, pipeline or tool.
type Signature struct {
	Schema json.RawMessage `json:"schema,omitempty" doc:"The JSON Schema of its arguments."`
	Error  string          `json:"error,omitempty" doc:"Why it cannot run: it is missing, or its code is broken."`
}

const longestID = 128

// checker visits the steps in the order in which they run.
type checker struct {
	reporter
	flow   *Flow
	facts  Facts
	ids    []string
	steps  map[string]*Step
	inputs []string // the workflow's; nil if they are not known
}

// Check finds the mistakes that are not about a workflow's shape.
func Check(flow *Flow, facts Facts) []Diagnostic {
	c := &checker{flow: flow, facts: facts, steps: map[string]*Step{}}
	if parameters, _ := Parameters(flow.Schema); len(parameters) > 0 && flow.Preprocessor == nil {
		c.inputs = append(parameterNames(parameters), "iter", "iter_parent")
	}
	for step := range flow.All() {
		c.step = step.ID
		c.identify(step)
	}
	c.step = ""
	if flow.SkipIf != nil {
		c.expression(site{expr: flow.SkipIf, option: "skip_expr"}, nil, place{})
	}
	if node := flow.Root.Get("value", "early_return"); flow.EarlyReturn != "" && c.steps[flow.EarlyReturn] == nil {
		c.report(diag.Error, node.Span, "unknown-step", "early_return must be a step's id, and there is no step %q", flow.EarlyReturn).
			suggest(flow.EarlyReturn, c.ids)
	}
	at := place{finished: map[string]bool{}}
	for _, steps := range [][]*Step{{flow.Preprocessor}, flow.Steps, {flow.Failure}} {
		c.sequence(steps, at)
	}
	return c.diagnostics
}

// Merge returns the diagnostics of Parse and Check as one list, in the order of the text.
func Merge(parsed, checked []Diagnostic) []Diagnostic {
	all := slices.Concat(parsed, checked)
	slices.SortStableFunc(all, func(a, b Diagnostic) int { return a.Span.Start - b.Span.Start })
	return all
}

func idSpan(step *Step) diag.Span {
	if id := step.Node.Get("id"); id != nil {
		return id.Span
	}
	return head(step.Node)
}

func (c *checker) identify(step *Step) {
	switch first := c.steps[step.ID]; {
	case step.ID == "":
	case first != nil:
		line, _ := diag.Position(c.flow.Text, idSpan(first).Start)
		c.report(diag.Error, idSpan(step), "duplicate-id", "another step has the id %q, on line %s", step.ID, line)
	case len(step.ID) > longestID || strings.ContainsFunc(step.ID, func(r rune) bool { return r < ' ' || r == '/' }):
		c.report(diag.Error, idSpan(step), "invalid-id", "an id has at most %s bytes, and no slash or control character", longestID)
	default:
		c.ids, c.steps[step.ID] = append(c.ids, step.ID), step
	}
}

// place is what is known where a step stands.
type place struct {
	finished map[string]bool // the steps that may have a result by then
	inLoop   bool
	inAgent  bool
}

func (c *checker) sequence(steps []*Step, at place) {
	for _, step := range steps {
		if step != nil {
			c.visit(step, at)
		}
	}
}

func (c *checker) visit(step *Step, at place) {
	c.step = step.ID
	c.options(step, at)
	c.arguments(step, at)
	sites := step.sites()
	for _, s := range sites {
		if !s.after {
			c.expression(s, step, at)
		}
	}
	c.bodies(step, at)
	c.step, at.finished[step.ID] = step.ID, true
	for _, s := range sites {
		if s.after {
			c.expression(s, step, at)
		}
	}
}

func (c *checker) bodies(step *Step, at place) {
	at.inLoop, at.inAgent = at.inLoop || step.IsLoop(), step.Type == Agent
	mark := func(steps []*Step, finished bool) {
		for inner := range Walk(steps...) {
			at.finished[inner.ID] = finished
		}
	}
	if step.Type == WhileLoop {
		mark(step.Steps, true) // by the round before
	}
	for _, body := range step.Bodies() {
		c.sequence(body, at)
		mark(body, step.Type == BranchAll && !step.Parallel)
	}
	mark(slices.Concat(step.Bodies()...), true)
}

func (c *checker) options(step *Step, at place) {
	noEffect := func(option, reason string) {
		c.report(diag.Warning, step.Node.Entry(option).Key.Span, "no-effect", "%s has no effect %s", option, reason)
	}
	if step.StopAfterAll != nil && !step.IsLoop() && step.Type != BranchAll {
		noEffect("stop_after_all_iters_if", "on a step that is not a loop or a branchall")
	}
	if step.StopAfter != nil && (step.Type == BranchAll || step.Type == ForLoop && step.Parallel) {
		noEffect("stop_after_if", "on a branchall or a parallel loop; stop_after_all_iters_if has")
	}
	isLong := func(body []*Step) bool { return len(body) > 1 }
	if step.Timeout != nil && (step.Type == Subflow || step.Type != Agent && slices.ContainsFunc(step.Bodies(), isLong)) {
		noEffect("timeout", "on a subflow, or on a body of several steps; give it to the steps inside")
	}
	for _, t := range []*Transform{step.Sleep, step.Timeout, step.Parallelism} {
		if t != nil && t.Static != nil && json.Unmarshal(t.Static, new(json.Number)) != nil {
			c.report(diag.Error, head(t.Node), "wrong-type", "this must be a number, not %s", string(t.Static))
		}
	}
	if t := step.Iterator; t != nil && t.Static != nil && t.Static[0] != '[' {
		c.report(diag.Error, head(t.Node), "wrong-type", "a static iterator must be a list")
	}
	switch isModule := step.Type != MCPTools && step.Type != WebSearch; {
	case !at.inAgent && !isModule:
		c.report(diag.Error, idSpan(step), "misplaced-option", "a tool of type %s belongs among an aiagent step's tools", step.Type)
	case at.inAgent && isModule && (step.Summary == "" || strings.ContainsFunc(step.Summary, func(r rune) bool { return r > 'z' || r == '$' || !isNameByte(byte(r)) })):
		c.report(diag.Error, idSpan(step), "invalid-name", "a tool's summary is the name that the model calls, so it must be letters, digits and underscores")
	}
}

// arguments compares a step's inputs with the parameters of what it runs.
func (c *checker) arguments(step *Step, at place) {
	given := map[string]bool{}
	for _, input := range step.Inputs {
		given[input.Name] = input.Static != nil || input.Expr != nil || input.AI
		if input.AI && !at.inAgent {
			c.report(diag.Error, input.Key.Span, "misplaced-option", "only an agent's tool may have an input of type ai")
		}
	}
	signature := c.facts.Signatures[step.ID]
	if step.Mock != nil || !step.Complete() || c.steps[step.ID] != step {
		return
	}
	if signature.Error != "" {
		span := idSpan(step)
		if path := step.Node.Get("value", "path"); step.Type != RawScript && path != nil {
			span = path.Span
		}
		c.report(diag.Error, span, "cannot-run", "%s", signature.Error)
	}
	parameters, known := Parameters(signature.Schema)
	if !known || step == c.flow.Preprocessor {
		return
	}
	var unset []string
	for _, p := range parameters {
		if !given[p.Name] {
			unset = append(unset, p.Name)
		}
		// An agent fills in what its tool is not given, and a failure handler is handed the error.
		if p.Required && !given[p.Name] && !at.inAgent && (step != c.flow.Failure || !slices.Contains([]string{"error", "message", "name", "stack", "step_id"}, p.Name)) {
			c.report(diag.Error, idSpan(step), "missing-input", "step %q does not set the required input %q", step.ID, p.Name)
		}
	}
	names := parameterNames(parameters)
	for _, input := range step.Inputs {
		if len(names) > 0 && !slices.Contains(names, input.Name) && input.Name != "database" {
			c.report(diag.Warning, input.Key.Span, "unknown-input", "what step %q runs has no parameter %q", step.ID, input.Name).suggest(input.Name, unset)
		}
	}
}
