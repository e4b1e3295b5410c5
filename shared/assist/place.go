// Package assist answers an editor's questions about a place in a pipeline's text:
// what can be typed there, and what stands there. The text may be half-typed.
package assist

import (
	"slices"

	"headrace/shared/check"
	"headrace/shared/diag"
	"headrace/shared/ops"
	"headrace/shared/plan"
	"headrace/shared/syntax"
	"headrace/shared/types"
)

// place is a piece of a statement, with what surrounds it.
type place struct {
	scope check.Scope
	// path runs from the statement down to the piece.
	path []syntax.Node
	// arguments are those that the piece is in, outermost first.
	arguments []argument
	// frames are those whose columns can be named here.
	frames []*ops.Frame
}

// argument is one argument of a call to a known operation.
type argument struct {
	syntax.Arg
	call   *syntax.Call
	callee check.Meaning
	param  ops.Param // the zero value if the argument fits none
}

// locate finds the innermost piece of the text that holds span.
func locate(text string, span diag.Span, facts plan.Facts) (*place, bool) {
	file, _ := syntax.Parse(text)
	stmt := slices.IndexFunc(file.Stmts, func(stmt syntax.Stmt) bool { return stmt.Span().Contains(span) })
	if stmt < 0 {
		return nil, false
	}
	p := &place{scope: check.ScopeAt(file, stmt, check.Options{Facts: facts})}
	syntax.Walk(file.Stmts[stmt], func(node syntax.Node) bool {
		holds := node.Span().Contains(span)
		if holds {
			p.path = append(p.path, node)
		}
		return holds
	})
	// Outside any step, as in `total = ff.col("a") * 2`, the frame is not known yet.
	for _, variable := range p.scope.Variables() {
		if frame, ok := variable.Data.(*ops.Frame); ok {
			p.frames = append(p.frames, frame)
		}
	}
	for i, node := range p.path[:len(p.path)-1] {
		if call, ok := node.(*syntax.Call); ok {
			p.enter(call, p.path[i+1])
		}
	}
	return p, true
}

// enter notes that the place is within part, if that is one of the call's arguments.
func (p *place) enter(call *syntax.Call, part syntax.Node) {
	at := slices.IndexFunc(call.Args, func(arg syntax.Arg) bool { return arg.Value == part || arg.Name == part })
	if at < 0 {
		return
	}
	callee := p.scope.Eval(call.Func)
	if callee.Op == nil {
		return
	}
	arg := argument{call.Args[at], call, callee, paramOf(callee.Op, call.Args, at)}
	if callee.Op.IsStep() || callee.Op.Gives == "group_by" {
		p.frames = receiverFrames(callee.Self)
	}
	switch step, _ := p.step(arg); {
	case slices.Contains(rightParams, arg.param.Name):
		p.frames = p.otherFrames(step)
	case callee.Op.Name == "frame.join_where":
		p.frames = append(p.frames, p.otherFrames(step)...)
	}
	p.arguments = append(p.arguments, arg)
}

// rightParams name columns of a step's second frame.
var rightParams = []string{"right_on", "by_right", "right_col"}

// step returns the innermost argument of a step, among those entered and then last.
func (p *place) step(last argument) (argument, bool) {
	for _, arg := range slices.Backward(append(slices.Clip(p.arguments), last)) {
		if arg.callee.Op.IsStep() {
			return arg, true
		}
	}
	return argument{}, false
}

func receiverFrames(self ops.Value) []*ops.Frame {
	switch self := self.Data.(type) {
	case *ops.Frame:
		return []*ops.Frame{self}
	case *ops.Call: // a grouping
		return slices.DeleteFunc(self.Frames(), func(frame *ops.Frame) bool { return frame == nil })
	default:
		return nil
	}
}

// otherFrames returns the frames among the arguments of a step.
func (p *place) otherFrames(step argument) (frames []*ops.Frame) {
	if step.call == nil {
		return nil
	}
	for i, arg := range step.call.Args {
		if paramOf(step.callee.Op, step.call.Args, i).Kind == ops.FrameParam {
			frames = append(frames, receiverFrames(p.scope.Eval(arg.Value).Value)...)
		}
	}
	return frames
}

// paramOf returns the parameter that args[at] goes to, whatever is wrong with the other arguments.
func paramOf(op *ops.Op, args []syntax.Arg, at int) ops.Param {
	params := slices.DeleteFunc(slices.Clone(op.Params()), func(param ops.Param) bool { return param.Name == ops.Self })
	name := args[at].Name
	if name != nil && op.Param(name.Name) >= 0 {
		return op.Params()[op.Param(name.Name)]
	}
	for i, param := range params {
		byPosition := !param.ByName && !param.Keywords && (i == at || param.Rest && i < at)
		if name == nil && byPosition || name != nil && param.Keywords {
			return param
		}
	}
	return ops.Param{}
}

func (p *place) node() syntax.Node { return p.path[len(p.path)-1] }

// ancestor returns the node that many levels above the piece, or nil.
func (p *place) ancestor(levels int) syntax.Node {
	if levels >= len(p.path) {
		return nil
	}
	return p.path[len(p.path)-1-levels]
}

// argument returns the argument that the piece is, or is an item or a key of.
func (p *place) argument() (argument, bool) {
	if len(p.arguments) == 0 {
		return argument{}, false
	}
	arg := p.arguments[len(p.arguments)-1]
	for levels := 1; ; levels++ {
		switch node := p.ancestor(levels).(type) {
		case *syntax.List, *syntax.Tuple, *syntax.Paren:
		case *syntax.Dict:
			if !slices.ContainsFunc(node.Entries, func(entry syntax.Entry) bool { return entry.Key == p.ancestor(levels-1) }) {
				return argument{}, false
			}
		default:
			return arg, node == arg.call
		}
	}
}

// namesColumn reports whether text in this argument is the name of a column.
func (a argument) namesColumn() bool {
	switch a.param.Kind {
	case ops.ExprParam, ops.ExprsParam, ops.ColumnsParam:
		return true
	default:
		return a.param.Name == "names" && a.param.Kind == ops.AnyParam || // ff.col and its like
			slices.Contains([]string{"frame.rename mapping", "frame.cast dtypes", "frame.merge_sorted key"}, a.callee.Op.Name+" "+a.param.Name)
	}
}

func (a argument) isFormula() bool {
	return slices.Contains([]string{"flowfile_formula", "flowfile_formulas", "formula"}, a.param.Name)
}

// columns returns the columns that can be named here. Of two with one name, the first frame's counts.
func (p *place) columns() (columns []types.Column) {
	seen := map[string]bool{}
	for _, frame := range p.frames {
		for _, column := range schemaOf(frame).Columns {
			if !seen[column.Name] {
				seen[column.Name], columns = true, append(columns, column)
			}
		}
	}
	return columns
}

func schemaOf(frame *ops.Frame) types.Schema {
	if frame.Node == nil {
		return types.Schema{Open: true}
	}
	return frame.Node.Schema()
}

// typeOf returns the type that an expression has here, which is unknown if its columns differ in type.
func (p *place) typeOf(expr ops.Value) types.Type {
	if !expr.IsExpr() {
		return types.Type{}
	}
	for _, frame := range p.frames {
		made := p.scope.Select(frame, expr)
		if len(made) > 0 && !made[0].Type.Is(types.Unknown) &&
			!slices.ContainsFunc(made, func(column types.Column) bool { return !column.Type.Equal(made[0].Type) }) {
			return made[0].Type
		}
	}
	return types.Type{}
}

// fits reports whether a value of a type can go to a parameter.
func fits(t types.Type, param ops.Param) bool {
	return t.Is(types.Unknown, types.Null) || ops.InClass(param.Class, t)
}
