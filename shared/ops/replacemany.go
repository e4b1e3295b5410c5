package ops

import (
	"regexp"
	"slices"
	"strings"

	"headrace/shared/plan"
	"headrace/shared/types"
)

const (
	asciiCapitals = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
	asciiSmalls   = "abcdefghijklmnopqrstuvwxyz"
)

// anyOf is a pattern that matches any of the texts, in either ASCII case if the call asks for that.
func (c *Call) anyOf(texts []string) *plan.Expr {
	choices := []string{`[^\s\S]`} // matches nothing, for an empty list
	for _, text := range texts {
		var choice strings.Builder
		for _, r := range text {
			if lower := r | 0x20; c.Bool("ascii_case_insensitive") && 'a' <= lower && lower <= 'z' {
				choice.WriteString(string([]rune{'[', lower, lower &^ 0x20, ']'}))
			} else {
				choice.WriteString(regexp.QuoteMeta(string(r)))
			}
		}
		choices = append(choices, choice.String())
	}
	return Literal(strings.Join(choices, "|"))
}

// textPairs returns the texts that replace_many looks for, and what it puts in the place of each.
func (c *Call) textPairs() (olds, news []string) {
	if dict, ok := c.Arg("patterns").Data.(Dict); ok {
		for _, entry := range dict {
			olds, news = append(olds, As[string](c, entry.Key, "text")), append(news, As[string](c, entry.Value, "text"))
		}
		return olds, news
	}
	for _, item := range c.Arg("patterns").Items() {
		olds = append(olds, As[string](c, item, "text"))
	}
	if news = c.Texts("replace_with"); len(news) == 1 {
		news = slices.Repeat(news, len(olds))
	}
	if len(news) != len(olds) {
		c.Fail("patterns", "argument-value", "str.replace_many has %s patterns and %s replacements", len(olds), len(news))
	}
	return olds, news
}

func replaceMany(c *Call) *plan.Expr {
	olds, news := c.textPairs()
	if slices.Contains(olds, "") {
		c.Unsupported("patterns", "an empty pattern in str.replace_many")
	}
	hit := "{2}[i]"
	if c.Bool("ascii_case_insensitive") {
		hit = "translate(" + hit + ", '" + asciiCapitals + "', '" + asciiSmalls + "')"
		for i := range olds {
			olds[i] = strings.Map(lowerASCII, olds[i])
		}
	}
	reachable := olds
	if !c.Bool("leftmost") {
		// The match that ends first wins, so a text that holds another before its own end never does.
		reachable = slices.DeleteFunc(slices.Clone(olds), func(old string) bool {
			return slices.ContainsFunc(olds, func(other string) bool { return strings.Contains(old[:len(old)-1], other) })
		})
	}
	self, pattern, texts := c.Expr(Self), c.anyOf(reachable), types.ListOf(textType)
	return c.SQL(textType, "array_to_string(list_transform(regexp_split_to_array({0}, {1}), lambda gap, i: gap || coalesce({4}[list_position({3}, "+hit+")], '')), '')",
		self, pattern, c.SQL(texts, "regexp_extract_all({0}, {1})", self, pattern), literalList(textType, olds), literalList(textType, news))
}

func lowerASCII(r rune) rune {
	if 'A' <= r && r <= 'Z' {
		return r | 0x20
	}
	return r
}
