package form

import (
	"fmt"
	"slices"
	"strings"

	"headrace/shared/change"
	"headrace/shared/check"
	"headrace/shared/graph"
	"headrace/shared/ops"
	"headrace/shared/plan"
	"headrace/shared/syntax"
	"headrace/shared/types"
)

// step is a step whose form is being read or written.
type step struct {
	*check.Step
	pipeline *change.Pipeline
	facts    plan.Facts
	shapes   *graph.Shapes
	module   string // the program's name for Flowfile
	patterns map[pattern]syntax.Expr
	tables   []FormTable
	refused  []FormProblem
}

func newStep(pipeline *change.Pipeline, facts plan.Facts, id string) (*step, error) {
	checked := pipeline.Step(id)
	if checked == nil {
		return nil, fmt.Errorf("the pipeline has no step with the id %q", id)
	}
	s := &step{
		Step: checked, pipeline: pipeline, facts: facts, shapes: graph.NewShapes(pipeline.Program),
		module: ModuleName(pipeline.Program.File), patterns: map[pattern]syntax.Expr{}, refused: []FormProblem{},
	}
	s.tables = []FormTable{tableOf(s.schema(0)), tableOf(s.schema(1))}
	if len(s.Inputs) == 0 { // a reader's settings name its own columns
		s.tables[0] = tableOf(types.Schema{Columns: s.Outputs[0].Schema.Columns, Open: true})
	}
	return s, nil
}

// ModuleName returns what a program calls Flowfile.
func ModuleName(file *syntax.File) string {
	for _, stmt := range file.Stmts {
		if imported, ok := stmt.(*syntax.Import); ok {
			for _, name := range imported.Names {
				if local, path := graph.Imported(imported, name); slices.Contains([]string{"flowfile", "flowfile_frame", "polars"}, path) {
					return local
				}
			}
		}
	}
	return "ff"
}

func (s *step) schema(slot int) types.Schema {
	if slot >= len(s.Inputs) || s.Inputs[slot] == nil {
		return types.Schema{Open: true}
	}
	return s.Inputs[slot].Schema
}

func (s *step) source(node syntax.Node) string { return node.Span().Of(s.pipeline.Text) }

func wordingOf(step *check.Step) (title, doc string) {
	var calls []*ops.Op
	for _, call := range step.Calls {
		if call.Op == nil {
			return step.Op, "There is no such step."
		}
		calls = append(calls, call.Op)
	}
	entry := paletteEntry(calls, "")
	return entry.Title, entry.Doc
}

// argument is a parameter of one of the step's calls, with what was written for it.
type argument struct {
	ops.Param
	step *step
	call check.Call
	key  string // names it to an edit
	rank int    // orders the arguments of a step
	at   []int  // indexes in the call's arguments
}

// arguments are the settings of one call.
type arguments []*argument

func (all arguments) named(name string) *argument {
	if i := slices.IndexFunc(all, func(a *argument) bool { return a.Name == name }); i >= 0 {
		return all[i]
	}
	return nil
}

// arguments returns the parameters of the nth call that are settings, then any that it does not have.
func (s *step) arguments(n int) arguments {
	call, prefix := s.Calls[n], ""
	if attr, ok := call.Syntax.Func.(*syntax.Attr); ok && n > 0 {
		prefix = attr.Name.Name + "."
	}
	var all arguments
	add := func(param ops.Param) *argument {
		all = append(all, &argument{Param: param, step: s, call: call, key: prefix + param.Name, rank: n<<16 + len(all)})
		return all[len(all)-1]
	}
	if call.Op != nil {
		for _, param := range call.Op.Params() {
			add(param)
		}
	}
	for i, arg := range call.Syntax.Args {
		name := call.Params[i]
		if name == "" && arg.Name != nil {
			name = arg.Name.Name
		}
		a := all.named(name)
		if a == nil && name != "" && name != ops.Description {
			a = add(ops.Param{Name: name, Kind: ops.IgnoredParam, Default: "None"})
		}
		if a != nil {
			a.at = append(a.at, i)
		}
	}
	return slices.DeleteFunc(all, func(a *argument) bool {
		return a.Name == ops.Self || takesFrames(a.Param) || a.Kind == ops.IgnoredParam && !a.given()
	})
}

func (a *argument) given() bool { return len(a.at) > 0 }

func (a *argument) required() bool { return a.Default == "" && !a.Rest && !a.Keywords }

// value returns the first expression given, or nil.
func (a *argument) value() syntax.Expr {
	if !a.given() {
		return nil
	}
	return a.call.Syntax.Args[a.at[0]].Value
}

// spread reports whether the parameter's items are arguments of the call itself.
func (a *argument) spread() bool {
	return a.Keywords || a.Rest && (!a.given() || a.call.Syntax.Args[a.at[0]].Name == nil)
}

// unfinished reports whether all that is given is `...`.
func (a *argument) unfinished() bool { return len(a.at) == 1 && !a.Keywords && isEllipsis(a.value()) }

// code returns the argument as written, in the form in which an edit sets it.
func (a *argument) code() string {
	switch {
	case !a.given():
		return ""
	case a.spread():
		return a.run().String()
	default:
		return a.step.source(a.value())
	}
}

// opName returns the name of the argument's operation in the table, if there is one.
func (a *argument) opName() string {
	if a.call.Op == nil {
		return ""
	}
	return a.call.Op.Name
}

// layout returns what is known about the file that the step reads.
func (s *step) layout() *plan.Layout {
	args := s.Calls[0].Syntax.Args
	if len(args) == 0 {
		return nil
	}
	path, _ := stringIn(args[0].Value)
	for _, need := range s.pipeline.Program.Used {
		if layout := s.facts[need.Key].Layout; need.Source != nil && need.Source.Path == path && layout != nil {
			return layout
		}
	}
	return nil
}

func joinCodes(codes []string) string { return strings.Join(codes, ", ") }
