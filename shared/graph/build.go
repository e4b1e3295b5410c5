package graph

import (
	"slices"
	"strconv"
	"strings"

	"headrace/shared/check"
	"headrace/shared/diag"
	"headrace/shared/ops"
	"headrace/shared/syntax"
	"headrace/shared/types"
)

// Build projects a checked pipeline onto a graph, and returns the sidecar that goes with its text.
//
// After a structured edit, exact gives the id of each node that was kept, by the offset at
// which it is anchored: the end of a step, or the start of a binding's name. After any other
// edit exact is nil, and nodes take the ids of those that they match in previous.
func Build(program *check.Program, previous Sidecar, exact map[int]string) (*Graph, Sidecar) {
	b := &builder{
		program:  program,
		shapes:   NewShapes(program),
		steps:    make(map[*check.Step]*draft, len(program.Steps)),
		bindings: map[*check.Binding]*draft{},
		graph:    &Graph{Nodes: make([]Node, len(program.Steps)), Bindings: []Node{}},
	}
	b.sketch()
	if exact == nil {
		match(previous.entries, b.drafts)
	} else {
		for _, d := range b.drafts {
			d.node.ID = exact[d.anchor]
		}
		matchRewritten(previous.entries, b.drafts)
	}
	sidecar := previous.carry(b.drafts, b.halfTyped())
	b.connect()
	b.setStatuses()
	return b.graph, sidecar
}

type builder struct {
	program  *check.Program
	shapes   *Shapes
	graph    *Graph
	drafts   []*draft // each after those that it refers to
	steps    map[*check.Step]*draft
	bindings map[*check.Binding]*draft
}

// draft is a node whose id, and those of the nodes that it refers to, are not settled yet.
type draft struct {
	node   *Node
	step   *check.Step // nil for a binding
	anchor int
	op     string // empty if there is no such operation
	hash   string
	inputs []*draft // nil where one is missing
	uses   []*draft
	// reads lists, for each setting, the nodes whose ids are part of its meaning.
	reads [][]*draft
}

func (b *builder) sketch() {
	values := slices.DeleteFunc(slices.Clone(b.program.Bindings), func(binding *check.Binding) bool { return binding.Frame != nil })
	b.graph.Bindings = make([]Node, len(values))
	next := 0
	addBindingsBefore := func(stmt int) {
		for ; next < len(values) && values[next].Stmt < stmt; next++ {
			b.addBinding(&b.graph.Bindings[next], values[next])
		}
	}
	for i, step := range b.program.Steps {
		addBindingsBefore(step.Stmt)
		b.addStep(&b.graph.Nodes[i], step)
	}
	addBindingsBefore(len(b.program.File.Stmts))

	b.nameSteps()
}

// nameSteps names steps after their variables. A name that is assigned again, as in
// `df = df.head()`, is its last step's alone: the earlier ones are like links of a chain.
func (b *builder) nameSteps() {
	last := make(map[string]*check.Binding, len(b.program.Bindings))
	for _, binding := range b.program.Bindings {
		last[binding.Name.Name] = binding
	}
	for _, binding := range b.program.Bindings {
		if frame := binding.Frame; frame != nil {
			node := b.steps[frame.Step].node
			if output := &node.Outputs[frame.Port]; output.Name == "" {
				output.Name = binding.Name.Name
			}
			if frame.Port == 0 && node.Name == "" && last[binding.Name.Name].Frame == frame {
				node.Name = binding.Name.Name
			}
		}
	}
}

func (b *builder) addStep(node *Node, step *check.Step) {
	*node = Node{
		Op: step.Op, Description: step.Description, Span: step.Span, extent: LastCall(step).Span(),
		Settings: []Setting{}, Inputs: make([]Port, len(step.Inputs)), Outputs: make([]Output, len(step.Outputs)),
	}
	d := &draft{node: node, step: step, anchor: step.Span.End, op: step.Op, inputs: make([]*draft, len(step.Inputs))}
	for i, input := range step.Inputs {
		if input != nil {
			d.inputs[i] = b.steps[input.Step]
		}
	}
	for _, slot := range step.Slots() {
		node.Slots = append(node.Slots, slot.Label)
	}
	param, _ := step.FrameParam()
	node.Variadic = param.Kind == ops.FramesParam
	for i, output := range step.Outputs {
		node.Outputs[i] = Output{Columns: output.Schema.Columns, Open: output.Schema.Open}
		if output.Schema.Columns == nil {
			node.Outputs[i].Columns = []types.Column{}
		}
	}
	var gist []syntax.Arg
	for n, call := range step.Calls {
		if call.Op == nil {
			d.op = ""
		}
		for _, argument := range Arguments(step, n) {
			if argument.Input || strings.HasSuffix("."+argument.Param, "."+ops.Description) {
				continue
			}
			b.addSetting(d, argument.Param, argument.Value())
			gist = append(gist, argument.Args...)
		}
	}
	b.steps[step] = d
	b.finish(d, gist)
}

func (b *builder) addBinding(node *Node, binding *check.Binding) {
	span := binding.Name.Span().To(binding.Value.Span())
	*node = Node{Op: BindingOp, Name: binding.Name.Name, Span: span, extent: span, Inputs: []Port{}, Outputs: []Output{}}
	d := &draft{node: node, anchor: span.Start, op: BindingOp}
	value := []syntax.Arg{{Value: binding.Value}}
	b.addSetting(d, "value", value)
	// The names of `a, b = pair` share a value, and differ in their place.
	if assign, ok := b.program.File.Stmts[binding.Stmt].(*syntax.Assign); ok {
		if targets, ok := assign.Target.(*syntax.Tuple); ok {
			node.Settings[0].Meaning += "#" + strconv.Itoa(slices.Index(targets.Items, syntax.Expr(binding.Name)))
		}
	}
	b.bindings[binding] = d
	b.finish(d, value)
}

func (b *builder) addSetting(d *draft, param string, value []syntax.Arg) {
	printer := Printer{Source: b.program.File.Text, Override: b.elideSteps}
	printer.Args(value)
	shape := b.shapes.Of(value...)
	var reads []*draft
	for _, ref := range shape.Refs {
		// Which frames a step reads is told by its inputs.
		if read := b.target(ref); read != nil && (read.step == nil || d.step == nil) {
			reads = append(reads, read)
		}
	}
	d.reads, d.uses = append(d.reads, reads), append(d.uses, reads...)
	d.node.Settings = append(d.node.Settings, Setting{Param: param, Code: printer.String(), Meaning: shape.Text})
}

// elideSteps keeps a step that is written inside a setting, and is a node of its own, out of that setting.
func (b *builder) elideSteps(p *Printer, expr syntax.Expr, _ bool) bool {
	step := b.shapes.Step(expr)
	if step != nil {
		p.Text(step.Op + "(…)")
	}
	return step != nil
}

func (b *builder) target(ref Ref) *draft {
	switch {
	case ref.Step != nil:
		return b.steps[ref.Step]
	case ref.Binding.Frame != nil:
		return b.steps[ref.Binding.Frame.Step]
	default:
		return b.bindings[ref.Binding]
	}
}

func (b *builder) finish(d *draft, shown []syntax.Arg) {
	d.node.Gist = b.gist(shown)
	meanings := make([]string, len(d.node.Settings))
	for i, setting := range d.node.Settings {
		meanings[i] = setting.Param + "=" + setting.Meaning
	}
	slices.Sort(meanings)
	d.hash = digest(meanings...)
	b.drafts = append(b.drafts, d)
}

// Parses reports whether all of a program's text was understood as code of the dialect.
func Parses(program *check.Program) bool {
	return !slices.ContainsFunc(program.File.Stmts, func(stmt syntax.Stmt) bool {
		var value syntax.Expr
		switch stmt := stmt.(type) {
		case *syntax.BadStmt:
			return true
		case *syntax.Assign:
			value = stmt.Value
		case *syntax.ExprStmt:
			value = stmt.Value
		}
		_, bad := value.(*syntax.BadExpr)
		return bad
	}) && len(program.File.Text) <= syntax.MaxSourceBytes
}

// halfTyped reports whether steps may be missing only because their code does not read at the moment.
func (b *builder) halfTyped() bool {
	return !Parses(b.program) || slices.ContainsFunc(b.drafts, func(d *draft) bool { return d.op == "" })
}

// connect fills in all that needs ids.
func (b *builder) connect() {
	for _, d := range b.drafts {
		for i, input := range d.inputs {
			if input != nil {
				d.node.Inputs[i] = b.port(d.step.Inputs[i])
			}
		}
		for i, reads := range d.reads {
			d.node.Settings[i].Meaning += "\x00" + strings.Join(idsOf(reads), " ")
		}
		for _, used := range d.uses {
			if used.step == nil {
				d.node.Uses = append(d.node.Uses, used.node.ID)
			}
		}
		slices.Sort(d.node.Uses)
		d.node.Uses = slices.Compact(d.node.Uses)
	}
	if b.program.Result != nil {
		b.graph.Result = new(b.port(b.program.Result))
	}
}

func (b *builder) port(frame *check.Frame) Port {
	return Port{Node: b.steps[frame.Step].node.ID, Port: frame.Port}
}

func (b *builder) setStatuses() {
	for _, found := range b.program.Diagnostics {
		if found.Severity == diag.Warning {
			continue
		}
		if node := b.graph.At(found.Span); node != nil && found.Severity == diag.Error {
			node.Status = Failed
		} else if node != nil && node.Status == "" {
			node.Status = Incomplete
		}
	}
	stuck := func(d *draft) bool { return d == nil || d.node.Status != Ready && d.node.Status != Waiting }
	for _, d := range b.drafts {
		switch {
		case d.node.Status != "":
		case d.step != nil && d.step.Outputs[0].Node != nil:
			d.node.Status = Ready
		case slices.ContainsFunc(d.inputs, stuck) || slices.ContainsFunc(d.uses, stuck):
			d.node.Status = Blocked
		case d.step == nil:
			d.node.Status = Ready
		case len(b.program.Needs) > 0:
			d.node.Status = Waiting
		default:
			d.node.Status = Blocked
		}
	}
}
