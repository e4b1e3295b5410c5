package check

import (
	"cmp"
	"maps"
	"slices"

	"headrace/shared/ops"
	"headrace/shared/syntax"
	"headrace/shared/types"
)

// Scope is a program just before one of its statements. It tells an editor what
// pieces of that statement stand for, even if the whole is unfinished.
type Scope struct{ c *checker }

// ScopeAt checks the statements before file.Stmts[stmt].
func ScopeAt(file *syntax.File, stmt int, options Options) Scope {
	c := newChecker(file, options)
	c.statements(file.Stmts[:stmt])
	return Scope{c}
}

// Meaning is what a piece of code stands for.
type Meaning struct {
	ops.Value
	// Op is set for a function or method that has not been called.
	Op *ops.Op
	// Self is the receiver of a method, or the expression before a part such as `.str`.
	Self ops.Value
	// Namespace names a module or a part such as `.str`, as the prefix of its operations.
	Namespace string
}

func meaningOf(value ops.Value) Meaning {
	switch data := value.Data.(type) {
	case function:
		return Meaning{Value: value, Op: data.op, Self: data.self}
	case namespace:
		return Meaning{Value: value, Namespace: data.receiver, Self: data.self}
	default:
		return Meaning{Value: value}
	}
}

// Eval returns what an expression stands for. Its mistakes are not reported.
func (s Scope) Eval(expr syntax.Expr) Meaning { return meaningOf(s.c.callee(expr)) }

// Variable is a name that is in scope.
type Variable struct {
	Name string
	Meaning
}

// Variables returns the names in scope, the latest assigned first and imports last.
func (s Scope) Variables() []Variable {
	assigned := func(name string) int {
		if binding := s.c.names[name].binding; binding != nil {
			return binding.Stmt
		}
		return -1
	}
	names := slices.Sorted(maps.Keys(s.c.names))
	slices.SortStableFunc(names, func(a, b string) int { return cmp.Compare(assigned(b), assigned(a)) })
	variables := make([]Variable, len(names))
	for i, name := range names {
		variables[i] = Variable{name, meaningOf(ops.Value{Data: s.c.names[name].value})}
	}
	return variables
}

// Members returns the operations that can follow a dot after a value, and the namespaces that can.
func (Scope) Members(of Meaning) (operations []*ops.Op, namespaces []string) {
	for _, op := range ops.All() {
		if op.Receiver() == memberReceiver(of.Value, op.Method()) {
			operations = append(operations, op)
		}
	}
	if receiverOf(of.Value, "") == "expr" {
		namespaces = exprNamespaces
	}
	return operations, namespaces
}

func memberReceiver(of ops.Value, method string) string {
	switch data := of.Data.(type) {
	case namespace:
		return data.receiver
	case *ops.Frame:
		return "frame"
	case function:
		return classReceiver(data, method)
	default:
		return receiverOf(of, method)
	}
}

// Select returns the columns that an expression makes of a frame, or nil if they are not known.
func (s Scope) Select(frame *ops.Frame, expr ops.Value) []types.Column {
	selected := s.c.Expand("frame.select(expr)", map[string]ops.Value{"frame": {Data: frame}, "expr": expr}, expr.Span)
	if made, ok := selected.Data.(*ops.Frame); ok && made.Node != nil {
		return made.Node.Columns
	}
	return nil
}
