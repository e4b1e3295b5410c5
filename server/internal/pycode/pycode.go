// Package pycode writes the Python of FlowFrame and Polars, for the importer and the exporter.
package pycode

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"headrace/shared/ops"
	"headrace/shared/syntax"
	"headrace/shared/types"
)

// Indent is one level of indentation.
const Indent = "    "

// The usual imports.
const (
	PolarsImport    = "import polars as pl"
	SelectorsImport = "import polars.selectors as cs"
)

// width is the longest that a call or a list may be on one line, not counting what stands before it.
const width = 88

// Call writes a call. Arguments that are empty are left out.
func Call(function string, arguments ...string) string { return enclose(function+"(", arguments, ")") }

// List writes a list.
func List(items ...string) string { return enclose("[", items, "]") }

// Dict writes a dict of entries such as `"a": 1`.
func Dict(entries ...string) string { return enclose("{", entries, "}") }

// Named writes a keyword argument, or nothing if there is no value.
func Named(name, value string) string {
	if value == "" {
		return ""
	}
	return name + "=" + value
}

// If returns code if it is wanted, and else nothing.
func If(wanted bool, code string) string {
	if wanted {
		return code
	}
	return ""
}

// enclose puts the items on one line, or else each on its own.
func enclose(open string, items []string, end string) string {
	items = slices.DeleteFunc(slices.Clone(items), func(item string) bool { return item == "" })
	line := open + strings.Join(items, ", ") + end
	if len(items) == 0 || len(line) <= width && !strings.Contains(line, "\n") {
		return line
	}
	return open + "\n" + Indented(strings.Join(items, ",\n")) + ",\n" + end
}

// Indented moves code one level in, but for the lines inside its strings.
func Indented(code string) string {
	parts := strings.Split(code, `"""`)
	for i := 0; i < len(parts); i += 2 {
		parts[i] = strings.ReplaceAll(parts[i], "\n", "\n"+Indent)
	}
	return Indent + strings.Join(parts, `"""`)
}

// Block quotes text so that its lines stay lines.
func Block(text string) string {
	lines := strings.Split(text, "\n")
	if len(lines) == 1 || strings.Contains(text, `"""`) || strings.HasSuffix(text, `"`) {
		return syntax.Quote(text)
	}
	for i, line := range lines {
		quoted := syntax.Quote(line)
		lines[i] = strings.ReplaceAll(quoted[1:len(quoted)-1], `\"`, `"`)
	}
	return `"""` + strings.Join(lines, "\n") + `"""`
}

// Comment writes text as comment lines, none of which can end early.
func Comment(text string) string {
	var comment strings.Builder
	for _, line := range strings.FieldsFunc(text, func(r rune) bool { return r < ' ' && r != '\t' }) {
		comment.WriteString("# " + strings.TrimSpace(line) + "\n")
	}
	return comment.String()
}

// Map returns the code of each item.
func Map[T any](items []T, write func(T) string) []string {
	code := make([]string, len(items))
	for i, item := range items {
		code[i] = write(item)
	}
	return code
}

// Value writes what JSON or YAML holds. Text writes its strings.
func Value(value any, text func(string) string) string {
	switch value := value.(type) {
	case string:
		return text(value)
	case float64:
		if math.IsNaN(value) || math.IsInf(value, 0) {
			return fmt.Sprintf(`float("%v")`, value)
		}
		return ops.PythonText(value)
	case nil, bool:
		return ops.PythonText(value)
	case []any:
		return List(Map(value, func(item any) string { return Value(item, text) })...)
	case map[string]any:
		return Dict(Map(slices.Sorted(maps.Keys(value)), func(key string) string { return text(key) + ": " + Value(value[key], text) })...)
	case int, int64, uint64, fmt.Stringer: // the last is a json.Number
		return fmt.Sprint(value)
	default:
		return text(fmt.Sprint(value))
	}
}

// Type writes a column's type as a member of module.
func Type(module string, t types.Type) string {
	switch {
	case t.Is(types.List):
		return module + ".List(" + Type(module, *t.Elem) + ")"
	case t.Is(types.Struct):
		return Call(module+".Struct", Schema(module, t.Fields))
	case t.Is(types.Enum):
		return Call(module+".Enum", List(Map(t.Categories, syntax.Quote)...))
	case t.Zone != "":
		return module + `.Datetime("us", ` + syntax.Quote(t.Zone) + ")"
	default:
		return module + "." + t.String()
	}
}

// Schema writes columns as a dict of names and types.
func Schema(module string, columns []types.Column) string {
	return Dict(Map(columns, func(column types.Column) string { return syntax.Quote(column.Name) + ": " + Type(module, column.Type) })...)
}

// Rewrite returns the text of node, in which replace may give other code for any part.
func Rewrite(text string, node syntax.Node, replace func(syntax.Node) (string, bool)) string {
	var out strings.Builder
	done := node.Span().Start
	syntax.Walk(node, func(part syntax.Node) bool {
		if part.Span().Start < done { // the x of `x += y` is visited twice
			return true
		}
		code, replaced := replace(part)
		if replaced {
			out.WriteString(text[done:part.Span().Start] + code)
			done = part.Span().End
		}
		return !replaced
	})
	return out.String() + text[done:node.Span().End]
}

// IsUTF8 reports whether an encoding is the default one, in any of its spellings.
func IsUTF8(encoding string) bool {
	return encoding == "" || strings.HasPrefix(strings.NewReplacer("-", "", "_", "").Replace(strings.ToLower(encoding)), "utf8")
}
