// Package syntax scans and parses the subset of Python that FlowFrame uses.
//
// The tree is lossless: every node records the bytes it came from, and the file
// keeps its text and comments, so an edit can leave all else untouched. The
// parser recovers from mistakes, since half-typed code must still be checked.
package syntax

import "headrace/shared/diag"

// Input past these limits is refused at once.
const (
	MaxSourceBytes = 1 << 20
	MaxNesting     = 200  // brackets and prefix operators inside one another
	MaxDepth       = 1000 // of the tree, which long call chains and sums deepen too
)

// File is a parsed program.
type File struct {
	Text     string
	Stmts    []Stmt
	Comments []diag.Span
}

// Node is any part of the tree.
type Node interface{ Span() diag.Span }

// At is the span that every node embeds.
type At diag.Span

// Span returns the bytes that the node came from.
func (a At) Span() diag.Span { return diag.Span(a) }

// Stmt is a statement. Its span excludes the line end or semicolon after it.
type Stmt interface {
	Node
	stmt()
}

// The statements.
type (
	// Import is `import a.b as c` (From is nil) or `from a import b as c, d`.
	Import struct {
		At
		From  *Name // dotted
		Names []ImportName
	}
	// Assign is `Target = Value`. Target is a Name, a Tuple, or something that the checker refuses.
	// An annotation, as in `x: int = 1`, is skipped.
	Assign struct {
		At
		Target, Value Expr
		// Augmented is set for `x += y`. Value is then the Binary `x + y`, which spans the
		// statement. Its Left is a second Name in the Target's place: the one that is read.
		Augmented bool
	}
	// Del is `del a, b`.
	Del struct {
		At
		Names []*Name
	}
	// ExprStmt is an expression on its own, such as a writer or a docstring.
	ExprStmt struct {
		At
		Value Expr
	}
	// BadStmt is text that the parser has reported and skipped: a syntax error, or
	// Python outside the dialect such as `def` with its body. Defines lists the names
	// that it would have bound, so that their uses are not reported as well.
	BadStmt struct {
		At
		Defines []*Name
	}
)

// ImportName is one imported name: dotted in a plain import, and "*" for all.
type ImportName struct {
	Name *Name
	As   *Name // or nil
}

// Expr is an expression.
type Expr interface {
	Node
	expr()
}

// The expressions.
type (
	// Name is an identifier.
	Name struct {
		At
		Name string
	}
	// Literal holds nil (None), a bool, an int64, a float64 or a string.
	// Neighbouring strings are one Literal.
	Literal struct {
		At
		Value any
	}
	// Format is an f-string: string Literals and the expressions between them.
	Format struct {
		At
		Parts []Expr
	}
	// Styled is a part of a Format with more than a value in its braces. Style is the rest, as in ":.2f" or "!r".
	Styled struct {
		At
		Value Expr
		Style string
	}
	// Ellipsis is `...`, which stands for something not chosen yet.
	Ellipsis struct{ At }
	// List is `[a, *b]`.
	List struct {
		At
		Items []Expr
	}
	// Tuple is `(a, b)` or `a, b`.
	Tuple struct {
		At
		Items []Expr
	}
	// Dict is `{key: value}`; a set, `{a, b}`, parses as a List.
	Dict struct {
		At
		Entries []Entry
	}
	// Paren is `(Inner)`.
	Paren struct {
		At
		Inner Expr
	}
	// Attr is `Of.Name`.
	Attr struct {
		At
		Of   Expr
		Name *Name
	}
	// Call is `Func(Args)`. Open is the offset of its opening bracket.
	Call struct {
		At
		Func Expr
		Open int
		Args []Arg
	}
	// Index is `Of[Key]`.
	Index struct {
		At
		Of, Key Expr
	}
	// Slice is `From:To:Step` as the Key of an Index. Each part may be nil.
	Slice struct {
		At
		From, To, Step Expr
	}
	// Unary is `-x`, `+x`, `~x` or `not x`; in a call, list or dict also `*x` and `**x`.
	Unary struct {
		At
		Op      string
		Operand Expr
	}
	// Binary is `Left Op Right`, where Op is an arithmetic, bitwise or comparison operator,
	// "and", "or", "in", "not in", "is" or "is not". A chain such as `a < b < c`
	// nests to the left with no Paren, which is how the checker knows it.
	Binary struct {
		At
		Op          string
		OpSpan      diag.Span
		Left, Right Expr
	}
	// BadExpr is an expression that the parser has reported. The whole value of a
	// faulty statement is one, so that nothing in it is reported again. Partial is
	// then what could be read of it, for completion: `orders.` is an Attr with an
	// empty Name, an unclosed call is a Call, and a missing value is a bare BadExpr.
	BadExpr struct {
		At
		Partial Expr // or nil
	}
)

// Entry is one entry of a Dict. Key is nil for `**other`, whose Value is the Unary.
type Entry struct{ Key, Value Expr }

// Arg is one argument of a Call. Name is nil unless it is a keyword argument.
type Arg struct {
	Name  *Name
	Value Expr
}

func (*Import) stmt()   {}
func (*Assign) stmt()   {}
func (*Del) stmt()      {}
func (*ExprStmt) stmt() {}
func (*BadStmt) stmt()  {}

func (*Name) expr()     {}
func (*Literal) expr()  {}
func (*Format) expr()   {}
func (*Styled) expr()   {}
func (*Slice) expr()    {}
func (*Ellipsis) expr() {}
func (*List) expr()     {}
func (*Tuple) expr()    {}
func (*Dict) expr()     {}
func (*Paren) expr()    {}
func (*Attr) expr()     {}
func (*Call) expr()     {}
func (*Index) expr()    {}
func (*Unary) expr()    {}
func (*Binary) expr()   {}
func (*BadExpr) expr()  {}
