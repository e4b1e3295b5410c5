package assist

import (
	"slices"
	"strconv"
	"strings"

	"headrace/shared/diag"
	"headrace/shared/ops"
	"headrace/shared/plan"
	"headrace/shared/syntax"
	"headrace/shared/types"
)

// Explanation says what a piece of code is.
type Explanation struct {
	Span diag.Span `json:"span"`
	// Title is a name, or an operation's signature.
	Title string `json:"title"`
	// Detail is the type of a column or an expression, or else what sort of thing this is.
	Detail string `json:"detail,omitempty"`
	Doc    string `json:"doc,omitempty"`
	// Columns are those of a frame, or of the frame that a step gives.
	Columns []types.Column `json:"columns,omitempty"`
}

// Explain says what the character at offset is part of, or returns nil if there is nothing to say.
func Explain(text string, offset int, facts plan.Facts) *Explanation {
	p, ok := locate(text, diag.Span{Start: offset, End: offset + 1}, facts)
	if !ok {
		return nil
	}
	found := Explanation{Span: p.node().Span()}
	switch node := p.node().(type) {
	case *syntax.Literal:
		p.explainColumn(&found, node)
	case *syntax.Binary:
		if node.OpSpan.Contains(diag.Span{Start: offset, End: offset + 1}) {
			found.Title = node.Op
			p.describe(&found, p.scope.Eval(node).Value)
		}
	case *syntax.Name:
		p.explainName(&found, node)
	}
	if found.Detail == "" && found.Doc == "" {
		return nil
	}
	return &found
}

func (p *place) explainColumn(found *Explanation, literal *syntax.Literal) {
	name, isText := literal.Value.(string)
	if arg, ok := p.argument(); !isText || !ok || !arg.namesColumn() {
		return
	}
	columns := p.columns()
	if i := slices.IndexFunc(columns, func(column types.Column) bool { return column.Name == name }); i >= 0 {
		found.Title, found.Detail, found.Columns = name, typeName(columns[i].Type), columns[i].Type.Fields
	}
}

func (p *place) explainName(found *Explanation, name *syntax.Name) {
	found.Title = name.Name
	var named syntax.Expr = name
	above := p.ancestor(1)
	switch parent := above.(type) {
	case *syntax.Assign:
		if parent.Target == name {
			named = parent.Value
		}
	case *syntax.Tuple:
		if assign, ok := p.ancestor(2).(*syntax.Assign); ok && assign.Target == parent {
			position := &syntax.Literal{Value: int64(slices.Index(parent.Items, named))}
			named = &syntax.Index{Of: assign.Value, Key: position}
		}
	case *syntax.Attr:
		if parent.Name == name {
			named, above = parent, p.ancestor(2)
		}
	case *syntax.Call:
		if parent.Func != name && slices.ContainsFunc(parent.Args, func(arg syntax.Arg) bool { return arg.Name == name }) {
			p.explainKeyword(found)
			return
		}
	case *syntax.Import:
		return
	}
	meaning := p.scope.Eval(named)
	if meaning.Op == nil {
		p.describe(found, meaning.Value)
		return
	}
	found.Title, found.Doc = meaning.Op.Usage(), meaning.Op.Doc
	if call, called := above.(*syntax.Call); called && call.Func == named {
		p.describe(found, p.scope.Eval(call).Value)
	}
}

func (p *place) explainKeyword(found *Explanation) {
	switch arg, ok := p.argument(); {
	case !ok || arg.param.Name == "":
	case arg.param.Keywords: // it names a column
		p.describe(found, p.scope.Eval(arg.Value).Value)
	default:
		found.Title, found.Doc = arg.callee.Op.Usage(), arg.callee.Op.Doc
		found.Detail = strings.Join(arg.param.Choices, " | ")
	}
}

func (p *place) describe(found *Explanation, value ops.Value) {
	switch frame, isFrame := value.Data.(*ops.Frame); {
	case isFrame:
		found.Detail, found.Columns = countColumns(schemaOf(frame)), schemaOf(frame).Columns
	case value.IsExpr():
		found.Detail = typeName(p.typeOf(value))
	case value.IsPlain():
		found.Detail = ops.PythonText(value.Data)
		if text, isText := value.Data.(string); isText {
			found.Detail = syntax.Quote(text)
		}
	case !value.IsBroken():
		if detail := value.Describe(); detail != found.Title {
			found.Detail = detail
		}
	}
}

func typeName(t types.Type) string {
	if t.Is(types.Unknown) {
		return ""
	}
	return t.String()
}

func countColumns(schema types.Schema) string {
	switch n := len(schema.Columns); {
	case n == 0 && schema.Open:
		return "columns not known"
	case n == 1:
		return "1 column"
	default:
		return strconv.Itoa(n) + " columns"
	}
}
