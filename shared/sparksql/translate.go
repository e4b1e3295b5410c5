package sparksql

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"headrace/shared/plan"
	"headrace/shared/types"
)

// unmatched ends a translation. It completes "Spark lacks ...", and is empty if there is no more to say than the operation's name.
type unmatched string

var token = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`'(?:[^']|'')*'|\{[^}]*\}|\d+(?:\.\d+)?(?:e[+-]?\d+)?|\w+|::|//|\|\||<>|<=|>=|\S`)
})

// term is a part of a template, as Spark has it.
type term struct {
	sql string
	// t is its type, where that is plain to see, and value that of a constant.
	t      types.Type
	value  any
	items  []any // of a constant list
	lambda bool
}

// translator reads the default template of a call. It parses no more than the overrides need:
// what binds tighter than + is taken apart, and the rest is passed on word by word.
type translator struct {
	call   *plan.Expr
	tokens []string
	index  string // the second parameter of the lambda being read, which Spark counts from 0
}

// translate returns a call's template for Spark, or why it has none.
func translate(call *plan.Expr) (template string, lacks *unmatched) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case unmatched:
			lacks = &cause
		default:
			panic(cause)
		}
	}()
	t := &translator{call: call, tokens: token().FindAllString(call.SQL, -1)}
	if template = t.whole(); template == "" {
		template = t.sequence().sql
		t.expect("")
	}
	template = strings.ReplaceAll(template, "{type}", TypeName(call.Type))
	switch {
	case call.Type.Is(types.Time) && call.Form == plan.RowCall:
		return "timestamp_micros(pmod(unix_micros(timestamp(" + template + ")), 86400000000))", nil
	case call.Type.IsUnsigned() && call.Form == plan.RowCall && strings.ContainsAny(call.SQL, "+-*~"):
		return unsigned("CAST", template, call.Type), nil
	default:
		return template, nil
	}
}

// whole returns the override for the template as a whole, or "".
func (t *translator) whole() string {
	if t.call.SQL == "{0} + {1}" && t.call.Args[1].Type.Is(types.Time) {
		return "timestamp_micros(unix_micros(timestamp({0})) + unix_micros({1}))"
	}
	if search, ok := searchTemplates[t.call.SQL]; ok {
		return search(t.argument(1), t.argument(len(t.call.Args)-1))
	}
	return templates[t.call.SQL]
}

// unsigned holds a number to an unsigned type's range, by way of the signed type that is as wide.
func unsigned(cast, sql string, t types.Type) string {
	signed := types.Of(types.Kind(strings.TrimPrefix(string(t.Kind), "U")))
	return fmt.Sprintf("(%s(%[1]s(%s AS BIGINT) - %d AS %s) + %[3]dL)", cast, sql, 1<<(t.Bits()-1), TypeName(signed))
}

func (t *translator) peek() string {
	if len(t.tokens) == 0 {
		return ""
	}
	return t.tokens[0]
}

func (t *translator) next() string {
	next := t.peek()
	if next == "" {
		panic(unmatched(""))
	}
	t.tokens = t.tokens[1:]
	return next
}

// take consumes these tokens if they come next.
func (t *translator) take(tokens ...string) bool {
	found := len(t.tokens) >= len(tokens) && slices.Equal(t.tokens[:len(tokens)], tokens)
	if found {
		t.tokens = t.tokens[len(tokens):]
	}
	return found
}

func (t *translator) expect(token string) {
	if t.peek() != token {
		panic(unmatched(""))
	}
	t.take(token)
}

// sequence = (product | operator | keyword)*, up to what closes it.
func (t *translator) sequence(more ...string) term {
	var parts []string
	var last term
	for !slices.Contains(append(more, "", ")", "]", ",", ":", "END", "AS", "IGNORE"), t.peek()) {
		if word := t.peek(); listed(sameWords, word) || strings.Trim(word, "+-<>=|&~") == "" {
			last = term{sql: t.next()}
		} else {
			last = t.product()
		}
		parts = append(parts, last.sql)
	}
	if len(parts) == 1 {
		return last
	}
	return term{sql: strings.Join(parts, " ")}
}

// list = sequence ("," sequence)* end
func (t *translator) list(end string) (terms []term) {
	for !t.take(end) {
		if terms != nil {
			t.expect(",")
		}
		terms = append(terms, t.sequence())
	}
	return terms
}

// product = postfix (("*" | "/" | "//" | "%") postfix)*
func (t *translator) product() term {
	left := t.postfix()
	for slices.Contains([]string{"*", "/", "//", "%"}, t.peek()) {
		operator, right := t.next(), t.postfix()
		switch fixed := right.value != nil && right.value != 0.0 && right.value != int64(0); {
		case operator == "//" && isDecimal(t.call.Type): // div gives 64 bits
			left = term{sql: fill("(($0 - $0 % $1) / $1)", "", left.sql, right.sql)}
		case operator == "//":
			left = term{sql: left.sql + " div " + right.sql}
		case operator == "/" && !fixed:
			left = term{sql: fill(quotient, "", left.sql, right.sql)}
		default:
			left = term{sql: left.sql + " " + operator + " " + right.sql}
		}
	}
	return left
}

// postfix = primary ("::" type | "[" subscript "]")*
func (t *translator) postfix() term {
	operand := t.primary()
	for {
		switch {
		case t.take("::"):
			operand = t.convert("CAST", operand)
		case t.take("["):
			operand = t.subscript(operand)
		default:
			return operand
		}
	}
}

// convert reads a type, and casts to it.
func (t *translator) convert(cast string, from term) term {
	name := t.next()
	to := sqlTypes[name]
	switch goal := t.call.Type; {
	case name == "VARCHAR" && from.t.IsFloat():
		return term{sql: fill(floatText, "", from.sql)}
	case name == "{type}" && cast == "TRY_CAST" && goal.IsUnsigned():
		return term{sql: unsigned(cast, from.sql, goal)}
	case name == "{type}" && from.t.IsText() && goal.IsFloat(): // Java also reads 1f and 0x1p3
		return term{sql: fill(`TRY_CAST(if($0 RLIKE '[\\d.][dDfF]$|[xX]', NULL, $0) AS {type})`, "", from.sql)}
	case name == "{type}" && from.t.IsText() && goal.Is(types.Date): // a year needs four digits
		return term{sql: `TRY_CAST(regexp_replace('000' || ` + from.sql + `, '^0*(?=\\d\\d\\d\\d-)', '') AS DATE)`}
	case name == "{type}":
		to = name
	case name == "DECIMAL" && t.take("("):
		to = "DECIMAL(" + joined(t.list(")")) + ")"
	case to == "":
		panic(unmatched(""))
	case t.take("[", "]"):
		to = "ARRAY<" + to + ">"
	}
	return term{sql: cast + "(" + from.sql + " AS " + to + ")"}
}

// subscript reads [index] or [first:last] of a list or a text. They count from 1, and an index from the end if negative.
func (t *translator) subscript(whole term) term {
	first, last := t.sequence().sql, ""
	ranged := t.take(":")
	if ranged {
		last = t.sequence().sql
	}
	t.expect("]")
	part, size := "slice", "size($0)"
	if whole.t.IsText() {
		part, size = "substring", "length($0)"
	}
	form := "try_element_at($0, nullif(try_cast($1 AS INT), 0))"
	switch {
	case ranged && last != "":
		form = part + "($0, least($1, " + size + " + 1), greatest(least($2, " + size + ") - ($1) + 1, 0))"
	case ranged:
		form = part + "($0, $1, " + size + ")"
	case whole.t.IsText():
		form = "substring($0, $1, 1)"
	}
	if first == "" {
		first = "1"
	}
	return term{sql: fill(form, "", whole.sql, first, last)}
}

func (t *translator) primary() term {
	switch word := t.next(); {
	case word[0] == '\'':
		text := strings.ReplaceAll(word[1:len(word)-1], "''", "'")
		return term{sql: Quote(text), value: text}
	case word[0] >= '0' && word[0] <= '9':
		number, _ := strconv.ParseFloat(word, 64)
		return term{sql: word, value: number}
	case word[0] == '{':
		if i, err := strconv.Atoi(strings.Trim(word, "{}")); err == nil {
			return t.argument(i)
		}
		return term{sql: word}
	case word == "(":
		return term{sql: "(" + joined(t.list(")")) + ")"}
	case word == "[":
		return term{sql: "array(" + joined(t.list("]")) + ")"}
	case word == "CASE":
		defer t.expect("END")
		return term{sql: "CASE " + t.sequence().sql + " END"}
	case word == "lambda":
		return t.lambda()
	case word == "TRY_CAST" && t.take("("):
		from := t.sequence()
		t.expect("AS")
		defer t.expect(")")
		return t.convert(word, from)
	case t.take("("):
		return t.function(word)
	case word == t.index:
		return term{sql: "(" + word + " + 1)"}
	case word[0] >= 'a' && word[0] <= 'z': // a lambda's parameter; only those that are text are subscripted
		return term{sql: word, t: types.Of(types.String)}
	case word == "RANGE":
		panic(unmatched("windows over a length of time"))
	default:
		panic(unmatched(""))
	}
}

func (t *translator) argument(i int) term {
	arg := t.call.Args[i]
	found := term{sql: "{" + strconv.Itoa(i) + "}", t: arg.Type}
	// The escaping of a replacement is done here, since only a constant one can be rewritten.
	if arg.SQL == `replace({0}, '\', '\\')` {
		if text, fixed := arg.Args[0].Value.(string); fixed {
			found.value = strings.ReplaceAll(text, `\`, `\\`)
		}
	} else if items, isList := arg.Value.([]*plan.Expr); isList {
		for _, item := range items {
			found.items = append(found.items, item.Value)
		}
	} else {
		found.value = arg.Value
	}
	return found
}

// lambda = name ("," name)? ":" sequence
func (t *translator) lambda() term {
	params, outer := t.next(), t.index
	if t.take(",") {
		second := t.next()
		if params = "(" + params + ", " + second + ")"; second == "i" {
			t.index = second
		}
	}
	t.expect(":")
	body := t.sequence()
	t.index = outer
	return term{sql: params + " -> " + body.sql, lambda: true}
}

func joined(terms []term) string { return strings.Join(texts(terms), ", ") }

func texts(terms []term) []string {
	all := make([]string, len(terms))
	for i, part := range terms {
		all[i] = part.sql
	}
	return all
}
