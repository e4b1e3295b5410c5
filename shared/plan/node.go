// Package plan is the typed form of a pipeline, between its syntax and its SQL.
// The many operations of FlowFrame all come down to the few nodes here.
package plan

import "headrace/shared/types"

// Node is a table computed from other tables. Nodes are immutable and may be shared.
type Node struct {
	Op      Op
	Inputs  []*Node
	Columns []types.Column
}

// NodeOver applies an operation that keeps the columns of its input.
func NodeOver(input *Node, op Op) *Node {
	return &Node{Op: op, Inputs: []*Node{input}, Columns: input.Columns}
}

// Schema returns the node's columns.
func (n *Node) Schema() types.Schema { return types.Schema{Columns: n.Columns} }

// Walk calls visit once for each node that n depends on, inputs first, and then for n.
func (n *Node) Walk(visit func(*Node)) {
	seen := map[*Node]bool{}
	var walk func(*Node)
	walk = func(node *Node) {
		if seen[node] {
			return
		}
		seen[node] = true
		for _, input := range node.Inputs {
			walk(input)
		}
		visit(node)
	}
	walk(n)
}

// Op is what a Node does with its inputs.
type Op interface{ op() }

// The operations. An expression refers to an input's columns by position.
type (
	// Scan reads files. Fact is what the host found out about them.
	Scan struct {
		Source Source
		Fact   Fact
	}
	// Values is a table written in the program, as one list of constants per column.
	Values struct{ Columns [][]*Expr }
	// Elements is the elements of the list that a PerList expression is given, as one column.
	Elements struct{}
	// Project computes one column per expression. Scalars are repeated on every row.
	Project struct {
		Exprs []*Expr
		Rows  *Rows // the rows that every series among Exprs has, or nil for all
	}
	// Filter keeps the rows where Keep is true.
	Filter struct{ Keep *Expr }
	// Aggregate gives one row per distinct Keys, or one row in all if there are none.
	Aggregate struct {
		Keys, Values []*Expr
		KeepOrder    bool
	}
	// Sort orders rows. Ties keep their order if Stable is set, or when that is cheap.
	Sort struct {
		Keys   []SortKey
		Stable bool
	}
	// Reverse turns the row order around.
	Reverse struct{}
	// Slice keeps Length rows, or all if it is negative, from Offset, which counts from the end if negative.
	Slice struct{ Offset, Length int64 }
	// Distinct keeps one row of each distinct Keys: "first", "last", "any", or "none" of the repeated.
	Distinct struct {
		Keys      []int
		Keep      string
		KeepOrder bool
	}
	// Join pairs the rows of two inputs. It gives the left columns, then the right
	// ones unless How is "semi" or "anti". On refers to both, in that order.
	Join struct {
		How   string // inner, left, right, full, semi, anti or cross
		On    []*Expr
		AsOf  bool   // the last of On is an inequality, and only the nearest match counts
		Order string // left, right, left_right, right_left, or "" for any
	}
	// Concat stacks inputs that have the same column types.
	Concat struct{}
	// Explode gives a row for each element of the list columns at these positions.
	Explode struct {
		Columns              []int
		DropEmpty, DropNulls bool // otherwise such a list leaves one row with a null
	}
	// Query is one SELECT over the inputs, under their own column names.
	Query struct {
		SQL     string
		Tables  []string // the name by which SQL refers to each input
		Trusted bool     // written by Headrace; otherwise the engine must vet it before running it
	}
	// Write passes its input on unchanged. A run, but never a preview, also saves it.
	Write struct{ Target Target }
)

// SortKey is one key of an order.
type SortKey struct {
	By                    *Expr
	Descending, NullsLast bool
}

func (*Scan) op()      {}
func (*Values) op()    {}
func (*Elements) op()  {}
func (*Project) op()   {}
func (*Filter) op()    {}
func (*Aggregate) op() {}
func (*Sort) op()      {}
func (*Reverse) op()   {}
func (*Slice) op()     {}
func (*Distinct) op()  {}
func (*Join) op()      {}
func (*Concat) op()    {}
func (*Explode) op()   {}
func (*Query) op()     {}
func (*Write) op()     {}
