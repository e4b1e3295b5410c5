package pycode

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"headrace/shared/formula"
	"headrace/shared/ops"
	"headrace/shared/syntax"
)

// withoutMeans are the functions that the table defines in SQL or Go, in terms that Polars has too.
var withoutMeans = map[string]string{
	"formula.repeat":     `text.repeat_by(count).list.join("", ignore_nulls=False)`,
	"formula.to_decimal": "value.cast(ff.Float64).round(decimals)",
	"formula.now":        "ff.lit(clock.datetime.now())",
}

// Formulas writes Flowfile's formulas as expressions.
type Formulas struct {
	// Module is the name under which the code has imported FlowFrame or Polars.
	Module string
	// Text writes a string of the formula.
	Text func(string) string
	// Imports gains the statements that the code needs.
	Imports map[string]bool
}

// Expression returns code to which a method's call can be added.
func (f Formulas) Expression(text string) (string, error) {
	tree, problems := formula.Parse(text)
	if problems != nil {
		return "", errors.New(problems[0].Message.String())
	}
	w := &formulaWriter{Formulas: f}
	code := w.operand(tree, nil)
	return code, w.err
}

// longestFormula bounds the code, which doubles with each nested function that reads an argument twice.
const longestFormula = syntax.MaxSourceBytes

type formulaWriter struct {
	Formulas
	err error
}

// argument is a function's argument as it is passed on, and as the receiver of a method.
type argument struct{ plain, receiver string }

// operand writes an expression so that it binds tightly. Within a function's meaning, scope has its arguments.
func (w *formulaWriter) operand(expr syntax.Expr, scope map[string]argument) string {
	if name, ok := expr.(*syntax.Name); ok && scope[name.Name].receiver != "" {
		return scope[name.Name].receiver
	}
	code, loose := w.write(expr, scope)
	return enclosed(code, loose)
}

func enclosed(code string, loose bool) string { return If(loose, "(") + code + If(loose, ")") }

// write reports too whether the code ends in an operator.
func (w *formulaWriter) write(expr syntax.Expr, scope map[string]argument) (code string, loose bool) {
	plain := func(expr syntax.Expr) string {
		code, _ := w.write(expr, scope)
		return code
	}
	switch e := expr.(type) {
	case *syntax.Paren:
		return w.write(e.Inner, scope)
	case *syntax.Literal:
		return Value(e.Value, w.Text), false
	case *syntax.Name:
		if e.Name == "clock" {
			w.Imports["import datetime as clock"] = true
			return e.Name, false
		}
		return cmp.Or(scope[e.Name].plain, w.Module), false
	case *syntax.Attr:
		return w.operand(e.Of, scope) + "." + e.Name.Name, false
	case *syntax.Unary:
		return e.Op + w.operand(e.Operand, scope), true
	case *syntax.Binary:
		return w.operand(e.Left, scope) + " " + e.Op + " " + w.operand(e.Right, scope), true
	case *syntax.Index:
		return plain(e.Of) + "[" + plain(e.Key) + "]", false
	case *syntax.Dict:
		return "{" + strings.Join(Map(e.Entries, func(entry syntax.Entry) string { return plain(entry.Key) + ": " + plain(entry.Value) }), ", ") + "}", false
	case *syntax.Call:
		if function, ok := e.Func.(*syntax.Attr); ok {
			if module, ok := function.Of.(*syntax.Name); ok && module.Name == formula.Functions {
				return w.function(function.Name.Name, e.Args)
			}
		}
		return plain(e.Func) + "(" + strings.Join(Map(e.Args, func(arg syntax.Arg) string {
			if arg.Name != nil {
				return Named(arg.Name.Name, plain(arg.Value))
			}
			return plain(arg.Value)
		}), ", ") + ")", false
	}
	return w.fail("the formula cannot be written as an expression")
}

func (w *formulaWriter) fail(format string, args ...any) (string, bool) {
	w.err = cmp.Or(w.err, fmt.Errorf(format, args...))
	return "None", false
}

// function writes what the table says that a function means.
func (w *formulaWriter) function(name string, args []syntax.Arg) (string, bool) {
	op := ops.Lookup(formula.Functions, name)
	if op == nil {
		return w.fail("there is no formula function %s", name)
	}
	means := cmp.Or(op.Means, withoutMeans[op.Name])
	if op.Name == "formula.to_decimal" && len(args) == 1 {
		return w.function("to_float", args)
	} else if means == "" {
		return w.fail("the formula function %s has no equal among expressions", name)
	}
	scope := map[string]argument{}
	for i, param := range op.Params() {
		switch {
		case param.Rest:
			scope[param.Name] = argument{plain: "[" + strings.Join(Map(args, func(arg syntax.Arg) string { return w.argument(param, arg.Value).receiver }), ", ") + "]"}
			args = nil
		case i < len(args):
			scope[param.Name] = w.argument(param, args[i].Value)
		case param.Default != "":
			scope[param.Name] = argument{plain: param.Default}
		default:
			return w.fail("the formula function %s needs its %s", name, param.Name)
		}
	}
	if len(args) > len(op.Params()) {
		return w.fail("the formula function %s is given too many arguments", name)
	}
	meaning, _ := syntax.ParseExpr(means)
	code, loose := w.write(meaning, scope)
	if len(code) > longestFormula {
		return w.fail("the formula is too large to write as an expression")
	}
	return code, loose
}

func (w *formulaWriter) argument(param ops.Param, value syntax.Expr) argument {
	code, loose := w.write(value, nil)
	constant, isConstant := value.(*syntax.Literal)
	if !isConstant {
		return argument{code, enclosed(code, loose)}
	}
	literal := w.Module + ".lit(" + code + ")"
	if _, isText := constant.Value.(string); !isText || param.Kind != ops.ValueParam {
		return argument{code, literal}
	}
	if slices.Contains([]string{"date", "since"}, param.Name) {
		literal += ".str.to_datetime()"
	}
	return argument{literal, literal} // bare text would name a column
}
