package flowfile

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"headrace/server/internal/pycode"
	"headrace/shared/syntax"
	"headrace/shared/types"
)

// parameter is one of a flow's, which a setting refers to as ${name}.
type parameter struct {
	variable string
	kind     types.Kind
}

var reference = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\$\{([^{}]+)\}`) })

func (p *program) declareParameters() {
	kinds := map[string]types.Kind{"integer": types.Int64, "float": types.Float64, "boolean": types.Boolean}
	for _, s := range p.parameters {
		name, kind := s.text("name"), cmp.Or(kinds[s.text("type")], types.String)
		p.params[name] = parameter{p.claim(name), kind}
		about := s.text("description")
		if choices := s.texts("enum_values"); len(choices) > 0 {
			about += "\nOne of: " + strings.Join(choices, ", ")
		}
		value, fits := constant(s.text("default_value"), kind)
		declaration := pycode.Call("ff.param", syntax.Quote(name), "ff."+string(kind), pycode.If(fits, value))
		p.body.WriteString(pycode.Comment(about) + p.params[name].variable + " = " + declaration + "\n")
	}
	p.body.WriteString(pycode.If(len(p.parameters) > 0, "\n"))
}

// constant writes text as a value of a kind, if it is one.
func constant(text string, kind types.Kind) (string, bool) {
	trimmed := strings.TrimSpace(text)
	whole, notWhole := strconv.ParseInt(trimmed, 10, 64)
	number, notNumber := strconv.ParseFloat(trimmed, 64)
	switch t := types.Of(kind); {
	case t.IsInteger():
		return strconv.FormatInt(whole, 10), notWhole == nil
	case t.IsNumeric():
		return pycode.Value(number, nil), notNumber == nil
	case t.Is(types.Boolean):
		yes := slices.Contains([]string{"true", "1", "yes", "on"}, strings.ToLower(trimmed))
		return pycode.Value(yes, nil), yes || slices.Contains([]string{"false", "0", "no", "off"}, strings.ToLower(trimmed))
	default:
		return syntax.Quote(text), true
	}
}

// parameterIn returns the parameter that is the whole of a text.
func (p *program) parameterIn(text string) (parameter, bool) {
	name, starts := strings.CutPrefix(text, "${")
	name, ends := strings.CutSuffix(name, "}")
	param, known := p.params[name]
	return param, starts && ends && known
}

func (p *program) hasParameters(text string) bool {
	return slices.ContainsFunc(reference().FindAllStringSubmatch(text, -1), func(match []string) bool { return p.params[match[1]].variable != "" })
}

// text writes text that may refer to parameters.
func (p *program) text(text string) string {
	if param, whole := p.parameterIn(text); whole && param.kind == types.String {
		return param.variable
	} else if !p.hasParameters(text) {
		return syntax.Quote(text)
	}
	escape := func(plain string) string {
		quoted := syntax.Quote(strings.NewReplacer("{", "{{", "}", "}}").Replace(plain))
		return quoted[1 : len(quoted)-1]
	}
	code, done := `f"`, 0
	for _, at := range reference().FindAllStringSubmatchIndex(text, -1) {
		if param, known := p.params[text[at[2]:at[3]]]; known {
			if param.kind == types.Boolean { // Flowfile writes true, and Python True
				param.variable = "str(" + param.variable + ").lower()"
			}
			code, done = code+escape(text[done:at[0]])+"{"+param.variable+"}", at[1]
		}
	}
	return code + escape(text[done:]) + `"`
}

// block is text for a query or a script.
func (p *program) block(text string) string {
	if p.hasParameters(text) {
		return p.text(text)
	}
	return pycode.Block(text)
}

// bareMark starts the text that stands for a reference outside quotes, which means the parameter's typed value.
const bareMark = "\x00"

// These match a reference, and the parts of a language within which one is only text.
var (
	quotedInFormula = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`"[^"]*"|'[^']*'|\[[^\]]*\]|//.*|` + reference().String())
	})
	quotedInPython = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`"(\\.|[^"\\])*"|'(\\.|[^'\\])*'|#.*|` + reference().String())
	})
)

// replaceBare replaces the references that stand outside quotes.
func (p *program) replaceBare(parts *regexp.Regexp, text string, replace func(reference string, param parameter) string) string {
	return parts.ReplaceAllStringFunc(text, func(part string) string {
		if param, bare := p.parameterIn(part); bare {
			return replace(part, param)
		}
		return part
	})
}

// formulaAsExpression is for a formula with parameters, whose values must not be read as part of it.
func (s *step) formulaAsExpression(formula string) string {
	formula = s.program.replaceBare(quotedInFormula(), formula, func(reference string, _ parameter) string { return `"` + bareMark + reference + `"` })
	code, err := pycode.Formulas{Module: "ff", Imports: s.program.imports, Text: func(text string) string {
		if param, whole := s.program.parameterIn(strings.TrimPrefix(text, bareMark)); whole && strings.HasPrefix(text, bareMark) {
			return param.variable
		}
		return s.text(text)
	}}.Expression(formula)
	if err != nil {
		s.refuse("%v", err)
	}
	return code
}
