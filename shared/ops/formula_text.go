package ops

import "headrace/shared/plan"

var formulaTextOps = []Op{{
	Name: "formula.concat", Sig: "*values: any", Native: true,
	Doc:  "Joins the values as text. A null makes the result null.",
	Expr: onValues, Means: "ff.concat_str(values)", Example: `concat([customer], "-", [id])`,
}, {
	Name: "formula.length", Sig: "text: value text", Native: true,
	Doc:   "Counts the characters of the text.",
	Means: "text.str.len_chars()", Example: "length([customer])",
}, {
	Name: "formula.uppercase", Sig: "text: value text", Native: true,
	Doc:   "Converts the text to upper case.",
	Means: "text.str.to_uppercase()", Example: "uppercase([customer])",
}, {
	Name: "formula.lowercase", Sig: "text: value text", Native: true,
	Doc:   "Converts the text to lower case.",
	Means: "text.str.to_lowercase()", Example: "lowercase([customer])",
}, {
	Name: "formula.titlecase", Sig: "text: value text", Native: true,
	Doc:   "Starts each word with a capital letter.",
	Means: "text.str.to_titlecase()", Example: `titlecase("new YORK")`,
}, {
	Name: "formula.trim", Sig: "text: value text", Native: true,
	Doc:   "Removes white space from both ends.",
	Means: "text.str.strip_chars()", Example: `trim(" a b ")`,
}, {
	Name: "formula.left_trim", Sig: "text: value text", Native: true,
	Doc:   "Removes white space from the start.",
	Means: "text.str.strip_chars_start()", Example: `left_trim(" a b ")`,
}, {
	Name: "formula.right_trim", Sig: "text: value text", Native: true,
	Doc:   "Removes white space from the end.",
	Means: "text.str.strip_chars_end()", Example: `right_trim(" a b ")`,
}, {
	Name: "formula.reverse", Sig: "text: value text", Native: true,
	Doc:   "Reverses the text.",
	Means: "text.str.reverse()", Example: "reverse([customer])",
}, {
	Name: "formula.left", Sig: "text: value text, count: value int", Native: true,
	Doc:   "Gives the first count characters.",
	Means: "text.str.head(count)", Example: "left([customer], 2)",
}, {
	Name: "formula.right", Sig: "text: value text, count: value int", Native: true,
	Doc:   "Gives the last count characters.",
	Means: "text.str.tail(count)", Example: "right([customer], 2)",
}, {
	Name: "formula.substring", Aliases: "mid", Sig: "text: value text, start: value int, count: value int", Native: true,
	Doc:   "Gives count characters from start, which counts from 0.",
	Means: "text.str.slice(start, count)", Example: "substring([customer], 1, 2)",
}, {
	Name: "formula.starts_with", Sig: "text: value text, prefix: value text", Native: true,
	Doc:   "Reports whether the text begins with prefix.",
	Means: "text.str.starts_with(prefix)", Example: `starts_with([customer], "no")`,
}, {
	Name: "formula.ends_with", Sig: "text: value text, suffix: value text", Native: true,
	Doc:   "Reports whether the text ends with suffix.",
	Means: "text.str.ends_with(suffix)", Example: `ends_with([customer], "rth")`,
}, {
	Name: "formula.repeat", Sig: "text: value text, count: value int", Native: true,
	Doc: "Repeats the text count times.",
	SQL: "repeat({text}, {count}::BIGINT)", Result: always(textType), Example: `repeat("ab", [id])`,
}, {
	Name: "formula.split", Sig: "text: value text, delimiter: value text", Native: true,
	Doc:   "Splits the text into a list at each delimiter.",
	Means: "text.str.split(delimiter)", Example: `split("a,b", ",")`,
}, {
	Name: "formula.count_match", Sig: "text: value text, pattern: value text", Native: true,
	Doc:   "Counts the matches of a regular expression.",
	Means: "text.str.count_matches(pattern)", Example: `count_match("banana", "an")`,
}, {
	Name: "formula.find_position", Sig: "text: value text, part: value text", Native: true,
	Doc:   "Gives the byte offset of part in the text, from 0, or null if it is absent.",
	Means: "text.str.find(part, literal=True)", Example: `find_position("banana", "n")`,
}, {
	Name: "formula.replace", Sig: "text: value text, old: value text, new: value text", Native: true,
	Doc:   "Replaces every occurrence of old, which is plain text.",
	Means: "text.str.replace_all(old, new, literal=True)", Example: `replace("1.2.3", ".", "-")`,
}, {
	Name: "formula.pad_left", Sig: `text: value text, length: any, fill: str = " "`, Native: true,
	Doc:   "Pads the start of the text to a length.",
	Means: "text.str.pad_start(length, fill)", Example: `pad_left("7", 3, "0")`,
}, {
	Name: "formula.pad_right", Sig: `text: value text, length: any, fill: str = " "`, Native: true,
	Doc:   "Pads the end of the text to a length.",
	Means: "text.str.pad_end(length, fill)", Example: `pad_right("7", 3, ".")`,
}, {
	Name: "formula.string_similarity", Native: true,
	Sig:     "text: value text, other: value text, method: " + similarityMethods + `|fuzzy = "levenshtein"`,
	Doc:     "Scores how alike two texts are, from 0 to 1, by one of fuzzy_join's methods; fuzzy is another name for indel.",
	Expr:    func(c *Call) *plan.Expr { return c.similarity(c.Text("method"), c.Expr("text"), c.Expr("other")) },
	Example: `string_similarity("kitten", "sitting")`,
}}
