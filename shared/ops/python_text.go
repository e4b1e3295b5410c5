package ops

import (
	"cmp"
	"math"
	"strconv"
	"strings"
	"unicode/utf8"

	"headrace/shared/diag"
)

var textMethodOps = []Op{
	python("text.join", "items: any", joinTexts,
		`Written "|".join(words). Joins fixed texts.`, `col("customer").str.contains("|".join(["nor", "east"]))`),
	python("text.lower", "", func(c *Call) any { return strings.ToLower(c.Text(Self)) },
		"A fixed text in lower case. rename takes str.lower too.", `"ID".lower()`),
	python("text.upper", "", func(c *Call) any { return upper(c.Text(Self)) },
		"A fixed text in upper case. rename takes str.upper too.", `customers.rename(str.upper)`),
	python("text.strip", "chars: str = None", stripText,
		"A fixed text without white space, or these characters, at its ends.", `" id ".strip()`),
	python("text.replace", "old: str, new: str, count: int = -1", replaceInConstant,
		"A fixed text with one part replaced by another.", `"i-d".replace("-", "")`),
	python("text.split", "sep: str = None, maxsplit: int = -1", splitParts,
		"The parts of a fixed text, between separators or white space.", `"id,day".split(",")`),
	python("text.format", "*values: any, **named: any", formatConstant,
		"Fills the braces of a fixed text, as an f-string does.", `col("id").alias("top {:.0%}".format(0.25))`),
}

// CaseChange is str.lower or str.upper, as the name of the method that does the same to a column's name.
type CaseChange string

func joinTexts(c *Call) any {
	var texts []string
	size := 0
	for _, item := range c.sequence("items") {
		text, ok := item.Data.(string)
		if !ok {
			c.notFixed(item, "fixed texts")
		}
		texts, size = append(texts, text), size+len(text)+len(c.Text(Self))
	}
	c.limit(size)
	return strings.Join(texts, c.Text(Self))
}

func stripText(c *Call) any {
	if c.Has("chars") {
		return strings.Trim(c.Text(Self), c.Text("chars"))
	}
	return strings.TrimSpace(c.Text(Self))
}

func replaceInConstant(c *Call) any {
	text, old := c.Text(Self), c.Text("old")
	c.limit(strings.Count(text, old) * (len(c.Text("new")) - len(old)))
	return strings.Replace(text, old, c.Text("new"), int(c.Int("count")))
}

func splitParts(c *Call) any {
	text, parts := c.Text(Self), -1
	c.limit(len(text))
	if c.Int("maxsplit") >= 0 {
		parts = int(min(c.Int("maxsplit"), maxItems)) + 1
	}
	switch {
	case c.Text("sep") != "":
		return c.texts(strings.SplitN(text, c.Text("sep"), parts))
	case c.Has("sep"):
		c.Fail("sep", "argument-value", "split needs a separator that is not empty")
	case parts > 0:
		c.Unsupported("maxsplit", "maxsplit without a separator")
	}
	return c.texts(strings.Fields(text))
}

var formatField = lazyPattern(`\{\{|\}\}|\{([^{}:!]*)([^{}]*)\}|[{}]`)

func formatConstant(c *Call) any {
	values, next, size := c.sequence("values"), 0, 0
	named := map[any]Value{}
	for _, entry := range c.Dict("named") {
		named[entry.Key.Data] = entry.Value
	}
	c.limit(len(c.Text(Self)))
	return formatField().ReplaceAllStringFunc(c.Text(Self), func(field string) string {
		if field == "{{" || field == "}}" {
			return field[:1]
		}
		parts := formatField().FindStringSubmatch(field)
		position, err := strconv.Atoi(cmp.Or(parts[1], strconv.Itoa(next)))
		if parts[1] == "" {
			next++
		}
		value, found := named[parts[1]]
		if err == nil && 0 <= position && position < len(values) {
			value, found = values[position], true
		}
		if !found || len(field) == 1 {
			c.Fail(Self, "argument-value", `format has no value for %q; write "{{" or "}}" for the brace itself`, diag.Data(field))
		}
		text, problem := Styled(value, parts[2])
		if problem != nil {
			c.Abort(*problem)
		}
		size += len(text)
		c.limit(size)
		return text
	})
}

// formatSpec is Python's [[fill]align][sign][0][width][grouping][.precision][type].
var formatSpec = lazyPattern(`^(?:!s)?(?::(?:(.)?([<>^]))?([-+ ])?(0)?(\d{1,3})?([,_])?(?:\.(\d{1,2}))?([sdfe%])?)?$`)

// Styled spells a value as an f-string does. The style is what follows the value in the braces, such as ":.2f".
func Styled(value Value, style string) (string, *diag.Diagnostic) {
	problem := &diag.Diagnostic{Code: "type", Severity: diag.Error, Span: value.Span}
	if day, ok := fixedDate(value); ok && style == "" {
		return day, nil
	}
	if !value.IsPlain() {
		problem.Message = diag.Textf("only a fixed number or text can be put in a text, not %s", value.Describe())
		problem.Hint = diag.Textf(`to build text from columns write ff.format("{} {}", "a", "b")`)
		return "", problem
	}
	if style == "" {
		return PythonText(value.Data), nil
	}
	if spec := formatSpec().FindStringSubmatch(style); spec != nil {
		if text, ok := applySpec(value, spec); ok {
			return text, nil
		}
	}
	problem.Message = diag.Textf("the format %q is not supported for %s", diag.Data(style), value.Describe())
	problem.Hint = diag.Textf("a number takes formats such as :.2f, :,.0f and :.1%, an integer also :03d, and text :>10")
	return "", problem
}

func applySpec(value Value, spec []string) (string, bool) {
	fill, align, plus, zero, grouping, precision, kind := spec[1], spec[2], spec[3], spec[4], spec[6], spec[7], spec[8]
	width, _ := strconv.Atoi(spec[5])
	fill = cmp.Or(fill, zero, " ")
	if !holds[int64](value) && !holds[float64](value) {
		ok := plus+grouping+precision == "" && (kind == "" || kind == "s") && holds[string](value)
		return padded(PythonText(value.Data), fill, cmp.Or(align, "<"), width), ok
	}
	text, ok := numberText(value, precision, kind)
	sign := strings.Trim(plus, "-")
	if unsigned, negative := strings.CutPrefix(text, "-"); negative {
		sign, text = "-", unsigned
	}
	for i := len(text) - len(strings.TrimLeft(text, "0123456789")) - 3; i > 0; i -= 3 {
		text = text[:i] + grouping + text[i:]
	}
	if zero != "" && align == "" {
		return sign + padded(text, fill, ">", width-len(sign)), ok && grouping == ""
	}
	return padded(sign+text, fill, cmp.Or(align, ">"), width), ok
}

func numberText(value Value, precision, kind string) (string, bool) {
	whole, isWhole := value.Data.(int64)
	number, _ := value.Data.(float64)
	if isWhole {
		number = float64(whole)
	}
	digits, _ := strconv.Atoi(cmp.Or(precision, "6"))
	switch {
	case math.IsNaN(number) || math.IsInf(number, 0):
		return "", false
	case kind == "f" || kind == "e":
		return strconv.FormatFloat(number, kind[0], digits, 64), true
	case kind == "%":
		return strconv.FormatFloat(number*100, 'f', digits, 64) + "%", true
	default:
		return PythonText(value.Data), precision == "" && (kind == "" || kind == "d" && isWhole)
	}
}

func padded(text, fill, align string, width int) string {
	missing := max(0, width-utf8.RuneCountInString(text))
	before := map[string]int{">": missing, "^": missing / 2}[align]
	return strings.Repeat(fill, before) + text + strings.Repeat(fill, missing-before)
}
