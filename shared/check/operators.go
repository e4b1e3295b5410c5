package check

import (
	"math"
	"math/big"
	"slices"
	"strings"

	"headrace/shared/diag"
	"headrace/shared/ops"
	"headrace/shared/syntax"
)

// mirrored gives the comparison that holds with its sides swapped.
var mirrored = map[string]string{"==": "==", "!=": "!=", "<": ">", "<=": ">=", ">": "<", ">=": "<="}

// keywordAdvice is what to write for the operators that Python does not let an expression define.
var keywordAdvice = map[string]string{
	"and": "write (a) & (b), with each comparison in parentheses", "or": "write (a) | (b), with each comparison in parentheses",
	"not": "write ~(a)", "in": "write .is_in([...]), or .str.contains(...) for text", "not in": "write ~ff.col(...).is_in([...])",
	"is": "write .is_null()", "is not": "write .is_not_null()",
}

var selectorMethods = map[string]string{"|": "__or__", "&": "__and__", "-": "__sub__", "^": "__xor__", "~": "__invert__"}

func (c *checker) refuseKeyword(keyword string, span diag.Span) ops.Value {
	return c.refuse(span, "python-operator", diag.Textf("%q does not work on expressions", keyword), keywordAdvice[keyword])
}

func (c *checker) unary(expr *syntax.Unary) ops.Value {
	span, operand := c.span(expr), c.operand(expr.Operand)
	whole, isInteger := operand.Data.(int64)
	number, isFloat := operand.Data.(float64)
	truth, isBool := operand.Data.(bool)
	switch {
	case operand.IsBroken(), expr.Op == "+" && (isInteger || isFloat || operand.IsExpr()):
		return operand
	case expr.Op == "-" && isInteger:
		return ops.Value{Span: span, Data: -whole}
	case expr.Op == "-" && isFloat:
		return ops.Value{Span: span, Data: -number}
	case expr.Op == "not" && isBool:
		return ops.Value{Span: span, Data: !truth}
	case expr.Op == "not":
		return c.refuseKeyword(expr.Op, span)
	case expr.Op == "~" && isSelector(operand):
		return c.apply(ops.Lookup("selector", selectorMethods[expr.Op]), span, operand)
	case expr.Op == "~" && operand.IsExpr():
		return c.apply(ops.Lookup("expr", "not_"), span, operand)
	case expr.Op == "-" && operand.IsExpr():
		return c.apply(ops.Lookup("expr", "neg"), span, operand)
	default:
		return c.errorf(span, "type", "%s does not work on %s", expr.Op, operand.Describe())
	}
}

func isSelector(value ops.Value) bool {
	call, ok := value.Data.(*ops.Call)
	return ok && call.Op.Gives == "selector"
}

func isColumnName(value ops.Value) bool {
	call, ok := value.Data.(*ops.Call)
	return ok && call.Op.Name == "ff.col"
}

// isPythonMoment recognises date(...) and its like, which to Python are plain values.
func isPythonMoment(value ops.Value) bool {
	call, ok := value.Data.(*ops.Call)
	return ok && call.Op.Receiver() == "datetime"
}

func (c *checker) binary(expr *syntax.Binary) ops.Value {
	span, symbol := c.expanded.place(expr.OpSpan), expr.Op
	if inner, ok := expr.Left.(*syntax.Binary); ok && mirrored[symbol] != "" && mirrored[inner.Op] != "" && c.expanded == nil {
		return c.refuseChain(inner.Right, symbol, span)
	}
	left, right := c.operand(expr.Left), c.operand(expr.Right)
	op := ops.Operator(symbol)
	switch {
	case keywordAdvice[symbol] != "":
		return c.refuseKeyword(symbol, span)
	case left.Data == (ops.Broken{}) || right.Data == (ops.Broken{}):
		return broken(span)
	case op == nil:
		return c.errorf(span, "not-in-dialect", "the operator %s is not supported", symbol)
	case !left.IsExpr() && !right.IsExpr():
		return c.fold(symbol, span, left, right)
	case isSelector(left) && selectorMethods[symbol] != "" && (isSelector(right) || (symbol != "-" && isColumnName(right))):
		return c.apply(ops.Lookup("selector", selectorMethods[symbol]), span, left, right)
	case mirrored[symbol] != "" && (!left.IsExpr() || (isPythonMoment(left) && right.IsExpr())):
		return c.apply(ops.Operator(mirrored[symbol]), span, right, left)
	case left.IsExpr():
		return c.apply(op, span, left, right)
	default:
		return c.apply(op, span, c.apply(ops.Lookup("ff", "lit"), left.Span, ops.Value{}, left), right)
	}
}

// refuseChain explains `a < middle < b`.
func (c *checker) refuseChain(middle syntax.Expr, symbol string, span diag.Span) ops.Value {
	if joined, ok := middle.(*syntax.Binary); ok && (joined.Op == "&" || joined.Op == "|") {
		return c.refuse(span, "chained-comparison", diag.Textf("%s follows another comparison; & and | bind tighter than comparisons do", symbol),
			`put each comparison in parentheses: (ff.col("a") > 1) `+joined.Op+` (ff.col("b") < 2)`)
	}
	return c.refuse(span, "chained-comparison", diag.Textf("%s follows another comparison, and comparisons of expressions cannot be chained", symbol),
		`write ff.col("a").is_between(1, 5), which includes both ends unless closed="none", or (ff.col("a") > 1) & (ff.col("a") < 5)`)
}

// apply calls an expression's method.
func (c *checker) apply(op *ops.Op, span diag.Span, self ops.Value, args ...ops.Value) ops.Value {
	call := &ops.Call{Op: op, Span: span}
	arguments := make([]ops.Argument, len(args))
	for i, arg := range args {
		arguments[i].Value = arg
	}
	if !call.Bind(c, self, arguments) {
		return broken(span)
	}
	if op.Value != nil {
		return ops.Value{Span: span, Data: c.compute(call)}
	}
	return ops.Value{Span: span, Data: call}
}

// fold computes an operator on constants, as Python would.
func (c *checker) fold(symbol string, span diag.Span, left, right ops.Value) ops.Value {
	var result any
	switch a := left.Data.(type) {
	case int64, float64:
		result = arithmetic(symbol, a, right.Data)
	case string:
		if b, ok := right.Data.(string); ok && symbol == "+" {
			result = a + b
		} else if n, ok := c.repetitions(symbol, left, right); ok {
			result = strings.Repeat(a, n)
		}
	case ops.List:
		if b, ok := right.Data.(ops.List); ok && symbol == "+" {
			result = slices.Concat(a, b)
		} else if n, ok := c.repetitions(symbol, left, right); ok {
			result = slices.Repeat(a, n)
		}
	}
	if result != nil {
		return ops.Value{Span: span, Data: result}
	}
	if c.printing {
		return broken(span)
	}
	hint := ""
	if _, ok := left.Data.(string); ok {
		hint = "to use a column, write ff.col(" + left.Span.Of(c.File.Text) + ")"
	}
	return c.refuse(span, "type", diag.Textf("%s has no result for %s and %s", symbol, left.Describe(), right.Describe()), hint)
}

func (c *checker) repetitions(symbol string, repeated, count ops.Value) (int, bool) {
	n, ok := count.Data.(int64)
	if !ok || symbol != "*" || n > maxSize/int64(repeated.Size()) || c.size > maxSize {
		return 0, false
	}
	c.size += int(max(n, 0)) * repeated.Size()
	return int(max(n, 0)), true
}

// arithmetic returns nil where Python would fail, or give an integer past 64 bits.
func arithmetic(symbol string, left, right any) any {
	a, wholeA := left.(int64)
	b, wholeB := right.(int64)
	if wholeA && wholeB && symbol != "/" && (symbol != "**" || b >= 0) {
		return integerArithmetic(symbol, a, b)
	}
	x, _ := left.(float64)
	y, isNumber := right.(float64)
	x, y = x+float64(a), y+float64(b)
	if (!isNumber && !wholeB) || (y == 0 && strings.ContainsAny(symbol, "/%")) {
		return nil
	}
	results := map[string]any{
		"+": x + y, "-": x - y, "*": x * y, "/": x / y, "//": math.Floor(x / y), "%": x - y*math.Floor(x/y), "**": math.Pow(x, y),
	}
	return results[symbol]
}

func integerArithmetic(symbol string, a, b int64) any {
	x, y := big.NewInt(a), big.NewInt(b)
	switch {
	case symbol == "+":
		x.Add(x, y)
	case symbol == "-":
		x.Sub(x, y)
	case symbol == "*":
		x.Mul(x, y)
	case symbol == "**" && b <= 64:
		x.Exp(x, y, nil)
	case (symbol == "//" || symbol == "%") && b != 0:
		quotient, remainder := a/b, a%b
		if remainder != 0 && (a < 0) != (b < 0) {
			quotient, remainder = quotient-1, remainder+b
		}
		return map[string]int64{"//": quotient, "%": remainder}[symbol]
	default:
		return nil
	}
	if !x.IsInt64() {
		return nil
	}
	return x.Int64()
}
