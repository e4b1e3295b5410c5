package ops

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"headrace/shared/plan"
	"headrace/shared/types"
)

var textOps = []Op{
	{Name: "str.len_chars", Sig: "self: text", SQL: "length({self})", Result: always(countType),
		Doc: "The number of characters.", Example: `col("customer").str.len_chars()`},
	{Name: "str.len_bytes", Sig: "self: text", SQL: "strlen({self})", Result: always(countType),
		Doc: "The number of bytes in UTF-8.", Example: `ff.lit("né").str.len_bytes()`},
	{Name: "str.to_uppercase", Sig: "self: text", SQL: upperSQL("{self}"), Result: always(textType),
		Doc: "The text in upper case.", Example: `col("customer").str.to_uppercase()`},
	{Name: "str.to_lowercase", Sig: "self: text", SQL: lowerSQL("{self}"), Result: always(textType),
		Doc: "The text in lower case.", Example: `ff.lit("EUR").str.to_lowercase()`},
	{Name: "str.to_titlecase", Sig: "self: text", Result: always(textType),
		SQL: `array_to_string(list_transform(regexp_extract_all(` + lowerSQL("{self}") + `, '\pL+|\PL+'), lambda w: ` + upperSQL("w[1]") + ` || w[2:]), '')`,
		Doc: "The text with each word capitalised.", Example: `col("customer").str.to_titlecase()`},
	{Name: "str.starts_with", Sig: "self: text, prefix: value text", SQL: "starts_with({self}, {prefix})", Result: always(boolType),
		Doc: "Whether the text begins with prefix.", Example: `col("customer").str.starts_with("no")`},
	{Name: "str.ends_with", Sig: "self: text, suffix: value text", SQL: "ends_with({self}, {suffix})", Result: always(boolType),
		Doc: "Whether the text ends with suffix.", Example: `col("customer").str.ends_with("th")`},
	{Name: "str.contains", Sig: "self: text, pattern: value text, *, literal: bool = False, strict: ignored", Expr: containsText,
		Doc: `Whether a regular expression matches anywhere. Start it with (?i) to ignore case.`, Example: `col("customer").str.contains("(?i)^N")`},
	{Name: "str.contains_any", Sig: "self: text, patterns: strs, *, ascii_case_insensitive: bool = False", Expr: containsAny,
		Doc: "Whether the text contains any of these texts.", Example: `col("customer").str.contains_any(["or", "xy"])`},
	{Name: "str.find", Sig: "self: text, pattern: value text, *, literal: bool = False, strict: ignored", Expr: findText,
		Doc: "The byte offset of the first match, or null.", Example: `col("customer").str.find("r")`},
	{Name: "str.count_matches", Sig: "self: text, pattern: value text, *, literal: bool = False",
		Expr: func(c *Call) *plan.Expr {
			search := c.search(c.Bool("literal"))
			return c.SQL(countType, "len(regexp_extract_all({0}, {1}))", search.text, search.pattern)
		},
		Doc: "The number of matches.", Example: `col("customer").str.count_matches("[aeiou]")`},
	{Name: "str.extract", Sig: "self: text, pattern: value text, group_index: int = 1", Expr: extractGroup,
		Doc: "A group of the first match, or null. Group 0 is the whole match.", Example: `col("customer").str.extract("o(.)")`},
	{Name: "str.extract_all", Sig: "self: text, pattern: value text",
		Expr: func(c *Call) *plan.Expr {
			search := c.search(false)
			return c.mapList(c.SQL(types.ListOf(textType), "regexp_extract_all({0}, {1})", search.text, search.pattern), search.restore)
		},
		Doc: "Every match, as a list.", Example: `col("customer").str.extract_all("[aeiou]")`},
	{Name: "str.replace", Sig: "self: text, pattern: value text, value/replacement: value text, *, literal: bool = False, n: int = 1", Expr: replaceFirst,
		Doc: "Replaces the first match, or the first n. ${1} in the replacement is the first group.", Example: `col("customer").str.replace("(.)o", "${1}0")`},
	{Name: "str.replace_all", Sig: "self: text, pattern: value text, value/replacement: value text, *, literal: bool = False", Expr: replaceText("g"),
		Doc: "Replaces every match.", Example: `col("customer").str.replace_all("[aeiou]", "")`},
	{Name: "str.replace_many", Expr: replaceMany, Uncommon: true,
		Sig: "self: text, patterns: any, replace_with: strs = None, *, ascii_case_insensitive: bool = False, leftmost: bool = False",
		Doc: "Replaces several plain texts at once, given as a dict or as two lists.", Example: `col("customer").str.replace_many({"or": "0", "th": "t"})`},
	{Name: "str.extract_groups", Sig: "self: text, pattern: value text", Expr: extractGroups, Uncommon: true,
		Doc: "The groups of the first match, as a struct.", Example: `col("customer").str.extract_groups("(?<first>.)(?<rest>.*)")`},
	{Name: "str.escape_regex", Sig: "self: text", Means: `self.str.replace_all(r"[\\.+*?()|\[\]{}^$#&~-]", r"\${0}")`, Uncommon: true,
		Doc: "A regular expression that matches just this text.", Example: `ff.lit("1+1").str.escape_regex()`},
	{Name: "str.normalize", Sig: `self: text, form: NFC|NFKC|NFD|NFKD = "NFC"`, Expr: normalize, Uncommon: true,
		Doc: "Composes letters with their accents, as Unicode's NFC. The other forms are refused.", Example: `ff.lit("e\u0301").str.normalize().str.len_chars()`},
	{Name: "str.strip_chars", Sig: "self: text, characters: value text = None", Expr: strip("trim"),
		Doc: "Removes white space, or any of the given characters, from both ends.", Example: `ff.lit("  a b ").str.strip_chars()`},
	{Name: "str.strip_chars_start", Sig: "self: text, characters: value text = None", Expr: strip("ltrim"),
		Doc: "Like strip_chars, at the start only.", Example: `ff.lit("007").str.strip_chars_start("0")`},
	{Name: "str.strip_chars_end", Sig: "self: text, characters: value text = None", Expr: strip("rtrim"),
		Doc: "Like strip_chars, at the end only.", Example: `ff.lit("yes!?").str.strip_chars_end("?!")`},
	{Name: "str.strip_prefix", Sig: "self: text, prefix: value text", Result: always(textType),
		SQL: "substring({self}, 1 + starts_with({self}, {prefix})::INTEGER * length({prefix}))",
		Doc: "Removes a prefix if it is there.", Example: `col("customer").str.strip_prefix("no")`},
	{Name: "str.strip_suffix", Sig: "self: text, suffix: value text", Result: always(textType),
		SQL: "left({self}, length({self}) - ends_with({self}, {suffix})::INTEGER * length({suffix}))",
		Doc: "Removes a suffix if it is there.", Example: `col("customer").str.strip_suffix("th")`},
	{Name: "str.pad_start", Sig: `self: text, length: expr int, fill_char: str = " "`, Result: always(textType),
		SQL: "repeat({fill_char}, {length}::BIGINT - length({self})) || {self}",
		Doc: "Fills the start up to a length.", Example: `col("customer").str.pad_start(7, ".")`},
	{Name: "str.pad_end", Sig: `self: text, length: expr int, fill_char: str = " "`, Result: always(textType),
		SQL: "{self} || repeat({fill_char}, {length}::BIGINT - length({self}))",
		Doc: "Fills the end up to a length.", Example: `col("customer").str.pad_end(7, ".")`},
	{Name: "str.zfill", Sig: "self: text, length: expr int", Result: always(textType),
		SQL: `regexp_replace({self}, '^[+-]?', '\0' || repeat('0', {length}::BIGINT - strlen({self})))`,
		Doc: "Fills the start with zeros, after any sign.", Example: `col("id").cast(ff.String).str.zfill(3)`},
	{Name: "str.slice", Sig: "self: text, offset: expr int, length: expr int = None",
		Expr: func(c *Call) *plan.Expr { return c.part(c.Expr(Self), c.Expr("offset"), c.Expr("length")) },
		Doc:  "The characters from an offset, which starts at 0 and counts from the end if negative.", Example: `col("customer").str.slice(1, 2)`},
	{Name: "str.head", Sig: "self: text, n: expr int", SQL: "left({self}, {n}::BIGINT)", Result: always(textType),
		Doc: "The first n characters, or all but the last -n.", Example: `col("customer").str.head(2)`},
	{Name: "str.tail", Sig: "self: text, n: expr int", SQL: "right({self}, {n}::BIGINT)", Result: always(textType),
		Doc: "The last n characters, or all but the first -n.", Example: `col("customer").str.tail(2)`},
	{Name: "str.reverse", Sig: "self: text", SQL: "reverse({self})", Result: always(textType),
		Doc: "The text backwards.", Example: `col("customer").str.reverse()`},
	{Name: "str.split", Sig: "self: text, by: value text, *, inclusive: bool = False", Expr: splitText,
		Doc: "Splits at a separator, into a list.", Example: `ff.lit("a,b").str.split(",")`},
	{Name: "str.split_exact", Sig: "self: text, by: value text, n: int", Expr: func(c *Call) *plan.Expr { return c.splitFields(c.count("n", 0)+1, false) },
		Doc: "Splits n times, into a struct of field_0, field_1...", Example: `ff.lit("a,b,c").str.split_exact(",", 1)`},
	{Name: "str.splitn", Sig: "self: text, by: value text, n: int", Expr: func(c *Call) *plan.Expr { return c.splitFields(c.count("n", 0), true) },
		Doc: "Splits into a struct of n fields, of which the last keeps the rest.", Example: `ff.lit("a,b,c").str.splitn(",", 2)`},
	{Name: "str.join", Sig: `self: ordered, delimiter: str = "", *, ignore_nulls: bool = True`, Expr: joinText,
		Doc: "Joins all the values of a column or group into one text.", Example: `col("customer").str.join(", ")`},
	{Name: "str.concat", Sig: `self: ordered, delimiter: str = "-", *, ignore_nulls: bool = True`, Expr: joinText,
		Doc: "The older spelling of join, with another default.", Example: `col("customer").str.concat()`},
	{Name: "str.to_integer", Sig: "self: text, *, strict: bool = True", Means: "self.cast(ff.Int64, strict=strict)",
		Doc: "Reads an integer.", Example: `ff.lit("42").str.to_integer()`},
	{Name: "str.to_decimal", Sig: "self: text, *, scale: int", Means: "self.cast(ff.Decimal(38, scale), strict=False)",
		Doc: "Reads a decimal with scale digits after the point.", Example: `ff.lit("1.5").str.to_decimal(scale=2)`},
	{Name: "str.json_path_match", Sig: "self: text, json_path: str", Result: always(textType),
		SQL: `CASE WHEN json_valid({self}) AND NOT regexp_matches({self}, '(?i)^\s*-?(nan|inf)') THEN json_extract_string({self}, {json_path}) END`,
		Doc: "The part of a JSON text at a path.", Example: `ff.lit('{"a": [1, 2]}').str.json_path_match("$.a[1]")`},
}

const splitSQL = "CASE WHEN {1} <> '' OR ({1} = '' AND {0} <> '') THEN string_split({0}, {1}) WHEN {0} = {1} THEN [] END"

// longCapitals pairs the letters whose capitals are several letters with those. Neither SQL nor Go knows them.
var longCapitals = []string{"ß", "SS", "ﬀ", "FF", "ﬁ", "FI", "ﬂ", "FL", "ﬃ", "FFI", "ﬄ", "FFL"}

func upper(text string) string {
	return strings.ToUpper(strings.NewReplacer(longCapitals...).Replace(text))
}

func upperSQL(text string) string {
	spelled := text
	for pair := range slices.Chunk(longCapitals, 2) {
		spelled = "replace(" + spelled + ", '" + pair[0] + "', '" + pair[1] + "')"
	}
	return "CASE WHEN strlen(" + text + ") = length(" + text + ") THEN upper(" + text + ") ELSE upper(" + spelled + ") END"
}

// lowerSQL also knows the final sigma and the dotted capital I, which SQL does not.
func lowerSQL(text string) string {
	spelled := `regexp_replace(replace(` + text + `, 'İ', 'i̇'), '(\pL)Σ(\PL|$)', '\1ς\2', 'g')`
	return "CASE WHEN strlen(" + text + ") = length(" + text + ") THEN lower(" + text + ") ELSE lower(" + spelled + ") END"
}

// pattern returns the "pattern" argument as a regular expression in SQL's syntax.
func (c *Call) pattern(literal bool) *plan.Expr {
	pattern := c.Expr("pattern")
	text, fixed := pattern.Value.(string)
	switch {
	case literal && fixed:
		return Literal(regexp.QuoteMeta(text))
	case literal:
		return c.SQL(textType, "regexp_escape({0})", pattern)
	case fixed:
		return Literal(c.compilePattern(text, c.spanOf("pattern")).String())
	default:
		return pattern
	}
}

// isPlain reports whether the "pattern" argument matches only itself.
func (c *Call) isPlain() bool {
	text, fixed := c.Expr("pattern").Value.(string)
	return c.Bool("literal") || (fixed && regexp.QuoteMeta(text) == text)
}

func containsText(c *Call) *plan.Expr {
	if c.isPlain() {
		return c.SQL(boolType, "contains({0}, {1})", c.Expr(Self), c.Expr("pattern"))
	}
	search := c.search(false)
	return c.SQL(boolType, "regexp_matches({0}, {1})", search.text, search.pattern)
}

func containsAny(c *Call) *plan.Expr {
	return c.SQL(boolType, "regexp_matches({0}, {1})", c.Expr(Self), c.anyOf(c.Texts("patterns")))
}

func findText(c *Call) *plan.Expr {
	search := c.search(c.Bool("literal"))
	before := c.SQL(textType, `CASE WHEN regexp_matches({0}, {1}) THEN regexp_extract({0}, '\A((?s:.*?))(?:' || {1} || ')', 1) END`, search.text, search.pattern)
	return c.SQL(countType, "strlen({0})", search.restore(before))
}

func extractGroup(c *Call) *plan.Expr {
	compiled, group := c.compilePattern(c.fixedPattern(), c.spanOf("pattern")), c.count("group_index", 0)
	if group > int64(compiled.NumSubexp()) {
		c.Fail("pattern", "bad-pattern", "this pattern has no group %s; put the part to keep in parentheses, or pass 0 for the whole match", group)
	}
	return c.group(c.search(false), group)
}

func (c *Call) group(search search, group int64) *plan.Expr {
	// Only the list form tells a group that took no part from one that matched nothing.
	return search.restore(c.SQL(textType, "coalesce(nullif(regexp_extract({0}, {1}, {2}), ''), regexp_extract_all({0}, {1}, {2})[1])",
		search.text, search.pattern, Literal(group)))
}

func extractGroups(c *Call) *plan.Expr {
	names, search := c.compilePattern(c.fixedPattern(), c.spanOf("pattern")).SubexpNames(), c.search(false)
	if len(names) > maxGroup+1 {
		c.Unsupported("pattern", "extracting more than nine groups")
	}
	var fields []Field
	for i := 1; i < len(names); i++ {
		fields = append(fields, Field{Name: cmp.Or(names[i], strconv.Itoa(i)), Expr: c.group(search, int64(i))})
	}
	return c.whereKnown(c.Expr(Self), c.structOf(fields))
}

const punctuation = "!\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~"

func replaceText(flags string) func(*Call) *plan.Expr {
	return func(c *Call) *plan.Expr {
		self, value := c.Expr(Self), c.Expr("value")
		pattern, _ := c.Expr("pattern").Value.(string)
		text, fixed := value.Value.(string)
		// As in Polars, a pattern without punctuation is plain text, and then so is the replacement.
		literal := c.Bool("literal") || (pattern != "" && !strings.ContainsAny(pattern, punctuation))
		if c.isPlain() && pattern != "" && fixed && (literal || !strings.Contains(text, "$")) {
			if flags == "g" {
				return c.SQL(textType, "replace({0}, {1}, {2})", self, Literal(pattern), value)
			}
			return c.SQL(textType, "CASE WHEN {3} > 0 THEN left({0}, {3} - 1) || {2} || substring({0}, {3} + length({1})) ELSE {0} END",
				self, Literal(pattern), value, c.SQL(intType, "instr({0}, {1})", self, Literal(pattern)))
		}
		replacement := c.SQL(textType, `replace({0}, '\', '\\')`, value)
		if fixed && !literal {
			translated, ok := translateReplacement(text, c.compilePattern(c.fixedPattern(), c.spanOf("pattern")))
			if !ok {
				c.Unsupported("value", "a replacement that uses a group after the ninth")
			}
			replacement = Literal(translated)
		}
		search := c.search(c.Bool("literal"))
		return search.restore(c.SQL(textType, "coalesce(regexp_replace({0}, {1}, {2}, '"+flags+"'), CASE WHEN {1} IS NOT NULL THEN {0} END)",
			search.text, search.pattern, replacement))
	}
}

// replaceFirst replaces the first n matches, or all if n is negative.
func replaceFirst(c *Call) *plan.Expr {
	switch n := c.Int("n"); {
	case n < 0:
		return replaceText("g")(c)
	case n == 0:
		c.Unsupported("n", "str.replace with n=0") // Polars then replaces one match of some patterns and none of others
	case n == 1:
		return replaceText("")(c)
	}
	if !c.isPlain() || c.fixedPattern() == "" {
		c.Unsupported("n", "replacing several, but not all, matches of a regular expression")
	}
	return c.SQL(textType, "list_reduce(list_transform(string_split({0}, {1}), lambda piece, i: CASE WHEN i = 1 THEN '' WHEN i - 1 <= {3} THEN coalesce({2}, {1}) ELSE {1} END || piece), lambda a, b: a || b)",
		c.Expr(Self), c.Expr("pattern"), c.Expr("value"), Literal(c.Int("n")))
}

func splitText(c *Call) *plan.Expr {
	parts := c.SQL(types.ListOf(textType), splitSQL, c.Expr(Self), c.Expr("by"))
	if !c.Bool("inclusive") {
		return parts
	}
	return c.SQL(parts.Type, "list_filter(list_transform({0}, lambda part, i: part || if(i < len({0}), {1}, '')), lambda part: part <> '')", parts, c.Expr("by"))
}

func normalize(c *Call) *plan.Expr {
	if c.Text("form") != "NFC" {
		c.Unsupported("form", "the normal form %s", c.Text("form"))
	}
	return c.SQL(textType, "nfc_normalize({0})", c.Expr(Self))
}

// whiteSpace is every character that Unicode counts as such.
const whiteSpace = " \t\n\v\f\r\u0085\u00a0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a\u2028\u2029\u202f\u205f\u3000"

func strip(function string) func(*Call) *plan.Expr {
	return func(c *Call) *plan.Expr {
		if c.Has("characters") {
			return c.SQL(textType, function+"({0}, coalesce({1}, {2}))", c.Expr(Self), c.Expr("characters"), Literal(whiteSpace))
		}
		// Trimming a set of characters is slow, and most text has nothing to trim but spaces.
		spaceless := c.SQL(textType, function+"({0})", c.Expr(Self))
		return c.SQL(textType, "CASE WHEN ascii({0}) BETWEEN 33 AND 126 AND ascii({0}[-1]) BETWEEN 33 AND 126 THEN {0} ELSE "+function+"({0}, {1}) END",
			spaceless, Literal(whiteSpace))
	}
}

// part slices text or a list. As in Polars, a start before the beginning shortens the part.
func (c *Call) part(whole, offset, length *plan.Expr) *plan.Expr {
	start := c.SQL(intType, "CASE WHEN {1} < 0 THEN length({0}) + {1} ELSE {1} END", whole, c.Cast(offset, intType))
	if n, fixed := offset.Value.(int64); fixed && n >= 0 {
		start = typedLiteral(intType, n)
	}
	return c.SQL(whole.Type, "CASE WHEN {1} IS NOT NULL THEN {0}[greatest({1}, 0) + 1:greatest(coalesce({1} + {2}, length({0})), 0)] END",
		whole, start, c.Cast(length, intType))
}

// maxFields bounds the fields that a count may ask for.
const maxFields = 1000

func (c *Call) splitFields(n int64, keepRest bool) *plan.Expr {
	if n > maxFields {
		c.Fail("n", "argument-value", "%s makes at most %s fields", c.Op.Title(), maxFields)
	}
	parts := c.ExprAs("self.str.split(by)", nil)
	fields := make([]Field, n)
	for i := range fields {
		fields[i] = Field{Name: numberedField(i), Expr: c.SQL(textType, "{0}[{1}]", parts, Literal(int64(i+1)))}
	}
	if keepRest && n > 0 {
		fields[n-1].Expr = c.SQL(textType, "CASE WHEN len({0}) >= {1} THEN list_reduce({0}[{1}:], lambda a, b: a || {2} || b) END", parts, Literal(n), c.Expr("by"))
	}
	return c.structOf(fields)
}

func joinText(c *Call) *plan.Expr {
	template := "coalesce(string_agg({0}, {1} ORDER BY {order}){each}, '')"
	if !c.Bool("ignore_nulls") {
		template = "CASE WHEN count({0}){each} = count(*){each} THEN " + template + " END"
	}
	return c.aggregate(textType, template, c.Cast(c.Expr(Self), textType), Literal(c.Text("delimiter")))
}
