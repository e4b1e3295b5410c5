package ops

import (
	"slices"
	"strings"
)

// Param is one parameter of an operation. A signature lists them as Python does:
//
//	self: text, pattern: value text, *more: exprs, how: left|right = "left", **named: exprs
//
// After the colon come a ParamKind, or choices between bars, and for an expression the
// class of types that it takes. `self` gives only the class. A lone `*` makes the later
// parameters keyword-only. `old/new` gives a parameter a second name.
// None is allowed where it is the default.
type Param struct {
	Name     string
	Alias    string
	Kind     ParamKind
	Class    string   // of types that an expression may have; empty for all
	Choices  []string // of a Choice
	Default  string   // as code; empty if the parameter is required
	Rest     bool     // takes the remaining positional arguments
	Keywords bool     // takes the remaining keyword arguments
	ByName   bool     // cannot be given by position
}

// ParamKind is what a parameter takes.
type ParamKind string

// The kinds of parameter.
const (
	ExprParam    ParamKind = "expr"    // an expression, where text names a column
	ValueParam   ParamKind = "value"   // an expression, where text is text
	ExprsParam   ParamKind = "exprs"   // expressions, alone or in lists
	ColumnsParam ParamKind = "columns" // column names or selectors, alone or in lists
	FrameParam   ParamKind = "frame"
	FramesParam  ParamKind = "frames"
	IntParam     ParamKind = "int"
	FloatParam   ParamKind = "float"
	BoolParam    ParamKind = "bool"
	BoolsParam   ParamKind = "bools" // one for all keys, or a list with one for each
	TextParam    ParamKind = "str"
	TextsParam   ParamKind = "strs" // text, alone or in a list
	TypeParam    ParamKind = "dtype"
	ChoiceParam  ParamKind = "choice"
	AnyParam     ParamKind = "any"     // left to the operation
	IgnoredParam ParamKind = "ignored" // accepted from pasted Polars; cannot change the result
)

// Self is the name of a method's receiver.
const Self = "self"

// Params returns the parameters, starting with `self` if the signature constrains it.
// They are parsed on first use, which keeps start-up quick.
func (op *Op) Params() []Param {
	op.parse.Do(func() {
		byName := false
		for _, text := range splitParams(op.Sig) {
			if text == "*" {
				byName = true
				continue
			}
			param := parseParam(text)
			param.ByName = byName
			byName = byName || param.Rest
			op.params = append(op.params, param)
		}
	})
	return op.params
}

// Param returns the index of the parameter that a keyword names, or -1.
func (op *Op) Param(keyword string) int {
	return slices.IndexFunc(op.Params(), func(p Param) bool { return p.Name == keyword || p.Alias == keyword })
}

// splitParams splits at the commas that are outside quotes.
func splitParams(signature string) []string {
	var params []string
	start, quote := 0, rune(0)
	for i, r := range signature + "," {
		switch {
		case r == quote:
			quote = 0
		case quote == 0 && (r == '"' || r == '\''):
			quote = r
		case quote == 0 && r == ',' && i > start:
			params = append(params, strings.TrimSpace(signature[start:i]))
			start = i + 1
		}
	}
	return params
}

func parseParam(text string) Param {
	var param Param
	text, param.Default, _ = strings.Cut(text, " = ")
	name, annotation, _ := strings.Cut(text, ": ")
	if name, param.Keywords = strings.CutPrefix(name, "**"); !param.Keywords {
		name, param.Rest = strings.CutPrefix(name, "*")
	}
	param.Name, param.Alias, _ = strings.Cut(name, "/")
	kind, class, _ := strings.Cut(annotation, " ")
	switch {
	case param.Name == Self:
		param.Kind, param.Class = ExprParam, kind
	case strings.Contains(kind, "|"):
		param.Kind, param.Choices = ChoiceParam, strings.Split(strings.Trim(kind, "|"), "|")
	default:
		param.Kind, param.Class = ParamKind(kind), class
	}
	if param.Kind == IgnoredParam {
		param.Default = "None"
	}
	return param
}
