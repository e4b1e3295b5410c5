package export

import (
	"strings"

	"headrace/server/internal/pycode"
	"headrace/shared/check"
	"headrace/shared/plan"
	"headrace/shared/syntax"
	"headrace/shared/types"
)

// texts returns the value of an argument that is text or a list of texts.
func (s *polarsScript) texts(c stepCall, param string) []string {
	if value := c.given(param); value != nil {
		return s.evaluate(value)
	}
	return nil
}

func (s *polarsScript) evaluate(value syntax.Expr) (texts []string) {
	switch value := value.(type) {
	case *syntax.Literal:
		if text, ok := value.Value.(string); ok {
			return []string{text}
		}
		return nil
	case *syntax.List:
		for _, item := range value.Items {
			texts = append(texts, s.evaluate(item)...)
		}
		return texts
	}
	// The checker works the rest out, as the column of a table after the statements so far.
	text := s.File.Text[:s.stmt.Span().Start] + "\nimport flowfile\nflowfile.from_dict({'texts': (" + strings.TrimPrefix(value.Span().Of(s.File.Text), "*") + ")})\n"
	if result := check.Check(text, check.Options{Facts: s.Facts, Inputs: s.Inputs}).Result; result != nil && result.Node != nil {
		if table, ok := result.Node.Op.(*plan.Values); ok {
			for _, cell := range table.Columns[0] {
				if text, ok := cell.Value.(string); ok {
					texts = append(texts, text)
				}
			}
			return texts
		}
	}
	s.refusal.Add(value.Span(), "this text cannot be worked out for the export; write it in the step")
	return nil
}

// parameter writes ff.param as the value that it has for this export.
func (s *polarsScript) parameter(call *syntax.Call) string {
	arguments := map[string]syntax.Expr{}
	for i, arg := range call.Args[:min(len(call.Args), 3)] {
		if name := []string{"name", "type", "default"}[i]; arg.Name == nil {
			arguments[name] = arg.Value
		} else {
			arguments[arg.Name.Name] = arg.Value
		}
	}
	for _, param := range s.Params {
		if arguments["name"] == nil || param.Name != strings.Join(s.evaluate(arguments["name"]), "") {
			continue
		}
		if given, ok := s.Inputs[param.Name]; ok {
			return typed(pycode.Value(given, syntax.Quote), param.Type)
		} else if arguments["default"] != nil {
			return typed(s.expr(arguments["default"]), param.Type)
		}
	}
	s.refusal.Add(call.Span(), "this parameter has no default; give it a value")
	return "None"
}

// typed converts a parameter's value, which may be written as text.
func typed(code string, t types.Type) string {
	isText := strings.HasPrefix(code, `"`) || strings.HasPrefix(code, "'")
	switch {
	case code == "None":
		return code
	case t.Is(types.Date, types.Datetime, types.Time) && isText:
		return "pl.lit(" + code + ").str.to_" + strings.ToLower(string(t.Kind)) + "()"
	case t.IsFloat() && (isText || !strings.Contains(code, ".")):
		return "float(" + code + ")"
	case t.IsInteger() && isText:
		return "int(" + code + ")"
	case t.Is(types.Boolean) && isText:
		return pycode.Value(strings.EqualFold(code[1:len(code)-1], "true"), nil)
	case t.Is(types.Decimal):
		return "pl.lit(" + code + ").cast(" + pycode.Type("pl", t) + ")"
	}
	return code
}
