package form

import (
	"slices"
	"strings"

	"headrace/shared/syntax"
	"headrace/shared/types"
)

const unfinished = "..."

// codec converts between code and the text of one control.
type codec struct {
	// read gives "" for code that the control cannot hold.
	read func(syntax.Expr) string
	// write gives "" for text that it cannot use.
	write func(text string) string
	// asks says what belongs in the control.
	asks string
}

// read returns code as the value of a control, or else as a formula.
func (s *step) read(c codec, expr syntax.Expr) FormValue {
	if expr == nil {
		return FormValue{}
	}
	if holes, ok := s.match("ff.col(_0)", expr); isEllipsis(expr) || ok && isEllipsis(holes[0]) {
		return FormValue{span: expr.Span(), lacks: c.asks}
	}
	if text := c.read(unparen(expr)); text != "" && !s.hasComment(expr) {
		return FormValue{Text: text, span: expr.Span()}
	}
	return s.formula(expr)
}

func (s *step) formula(expr syntax.Expr) FormValue {
	inner := unparen(expr)
	if _, tuple := inner.(*syntax.Tuple); !tuple && s.hasComment(inner) == s.hasComment(expr) {
		expr = inner
	}
	return FormValue{As: AsFormula, Text: s.source(expr), span: expr.Span()}
}

// hasComment reports whether there is a comment within node, which only a formula can keep.
func (s *step) hasComment(node syntax.Node) bool {
	return strings.Contains(s.source(node), "#") && slices.ContainsFunc(s.pipeline.Program.File.Comments, node.Span().Contains)
}

func (s *step) write(c codec, v FormValue) string {
	switch {
	case v.Text == "":
		return unfinished
	case v.As == AsFormula:
		return v.Text
	case v.As == AsColumn:
		c = s.columnExpr()
	}
	if code := c.write(v.Text); code != "" {
		return code
	}
	s.refuse(v, FormProblem{Message: c.asks})
	return unfinished
}

func (s *step) reader(c codec) func(syntax.Arg) FormValue {
	return func(arg syntax.Arg) FormValue { return s.read(c, arg.Value) }
}

func (s *step) writer(c codec) func(FormValue) string {
	return func(v FormValue) string { return s.write(c, v) }
}

func (c codec) asking(asks string) codec {
	c.asks = asks
	return c
}

// anyText is for choices and for controls of several lines.
var anyText = codec{
	read: func(expr syntax.Expr) string {
		text, _ := stringIn(expr)
		return text
	},
	write: quote, asks: "Choose one",
}

var oneLine = codec{
	read: func(expr syntax.Expr) string {
		if text := anyText.read(expr); !strings.ContainsAny(text, "\r\n") {
			return text
		}
		return ""
	},
	write: quote, asks: "Enter a text",
}

var columnName = anyText.asking("Choose a column")

// asCode has no plain form.
var asCode = codec{read: func(syntax.Expr) string { return "" }, write: func(string) string { return "" }, asks: "Enter a formula"}

// quote writes text as a literal, with as few escapes as it can.
func quote(text string) string {
	quoted := syntax.Quote(text)
	unescaped := strings.NewReplacer(`\"`, `"`, `\n`, "\n").Replace(quoted[1 : len(quoted)-1])
	switch {
	case unescaped != text:
		return quoted
	case strings.Contains(strings.TrimSpace(text), "\n") && !strings.Contains(text, `"""`) && !strings.HasSuffix(text, `"`):
		return `"""` + text + `"""`
	case strings.Contains(text, `"`) && !strings.ContainsAny(text, "'\n"):
		return "'" + text + "'"
	default:
		return quoted
	}
}

func (s *step) number() codec {
	return codec{
		read: func(expr syntax.Expr) string { return onlyIf(isNumber(expr), s.source(expr)) },
		write: func(text string) string {
			text = strings.TrimSpace(text)
			expr, mistakes := syntax.ParseExpr(text)
			return onlyIf(len(mistakes) == 0 && isNumber(expr) && expr.Span().Of(text) == text, text)
		},
		asks: "Enter a number, such as 12 or 0.5",
	}
}

func (s *step) boolean() codec {
	write := func(text string) string {
		return map[string]string{"true": "True", "false": "False"}[strings.ToLower(strings.TrimSpace(text))]
	}
	return codec{
		read: func(expr syntax.Expr) string {
			_, literal := expr.(*syntax.Literal)
			return onlyIf(literal, write(s.source(expr)))
		},
		write: write, asks: "Enter True or False",
	}
}

// columnExpr is for a column within an expression.
func (s *step) columnExpr() codec {
	return codec{
		read: func(expr syntax.Expr) string {
			if holes, ok := s.match("ff.col(_0)", expr); ok {
				return plainName(anyText.read(holes[0]))
			}
			if attr, ok := expr.(*syntax.Attr); ok && s.exported(attr.Of) == "col" {
				return attr.Name.Name
			}
			return ""
		},
		write: func(name string) string { return s.fill("ff.col(_0)", quote(name)) },
		asks:  columnName.asks,
	}
}

// column is for a place where text names a column.
func (s *step) column() codec {
	c := columnName
	c.read = func(expr syntax.Expr) string { return plainName(anyText.read(expr)) + s.columnExpr().read(expr) }
	return c
}

// plainName drops a name that selects several columns.
func plainName(name string) string {
	return onlyIf(name != "*" && (!strings.HasPrefix(name, "^") || !strings.HasSuffix(name, "$")), name)
}

var typeOptions = []FormOption{
	{ID: "String", Label: "Text"}, {ID: "Int64", Label: "Whole number"}, {ID: "Float64", Label: "Decimal number"},
	{ID: "Date", Label: "Date"}, {ID: "Datetime", Label: "Date and time"}, {ID: "Time", Label: "Time of day"},
	{ID: "Boolean", Label: "True or false"}, {ID: "Categorical", Label: "Category"},
	{ID: "Int8", Label: "Int8"}, {ID: "Int16", Label: "Int16"}, {ID: "Int32", Label: "Int32"},
	{ID: "UInt8", Label: "UInt8"}, {ID: "UInt16", Label: "UInt16"}, {ID: "UInt32", Label: "UInt32"}, {ID: "UInt64", Label: "UInt64"},
	{ID: "Float32", Label: "Float32"},
}

func (s *step) dataType() codec {
	known := func(name string) bool { return slices.Contains(types.Kinds, types.Kind(name)) }
	return codec{
		read:  func(expr syntax.Expr) string { return onlyIf(known(s.exported(expr)), s.exported(expr)) },
		write: func(name string) string { return onlyIf(known(name), s.module+"."+name) },
		asks:  "Choose a type",
	}
}

func onlyIf(holds bool, text string) string {
	if holds {
		return text
	}
	return ""
}
