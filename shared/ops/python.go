package ops

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"headrace/shared/diag"
	"headrace/shared/syntax"
)

// maxItems bounds the items of a list, and the bytes of a text, that one call of plain Python makes.
const maxItems = 1_000_000

// python defines a function or method of plain Python, which is worked out while checking.
func python(name, signature string, value func(*Call) any, doc, example string) Op {
	return Op{Name: name, Sig: signature, Value: value, Doc: doc, Example: example, Native: true, Uncommon: true}
}

var builtinOps = []Op{
	python("python.len", "items: any", func(c *Call) any { return int64(len(c.sequence("items"))) },
		"The number of items in a list or dict, or of characters in a text.", `len(["a", "b"])`),
	python("python.range", "start: int, stop: int = None, step: int = 1", pythonRange,
		"The integers from start up to stop, without stop. One argument is the stop.", `col("id").is_in(range(1, 3))`),
	python("python.list", "items: any = None", func(c *Call) any { return c.sequence("items") },
		"A list of the items, or of a dict's keys.", `list({"id": 1, "day": 2})`),
	python("python.tuple", "items: any = None", func(c *Call) any { return c.sequence("items") },
		"The same as list.", `tuple(["id", "day"])`),
	python("python.set", "items: any = None", distinctItems,
		"The items without repeats.", `len(set([1, 1, 2]))`),
	python("python.dict", "pairs: any = None, **named: any", dictOfPairs,
		"A dict from pairs, another dict or keywords.", `customers.rename(dict(city="town"))`),
	python("python.zip", "*lists: any, strict: bool = False", zipLists,
		"Pairs the items of lists, by position.", `col("id").replace(dict(zip([1, 2], [10, 20])))`),
	python("python.sorted", "items: any, *, reverse: bool = False", func(c *Call) any { return c.sorted(c.sequence("items"), c.Bool("reverse")) },
		"Numbers or texts in order.", `sorted(["id", "day"])`),
	python("python.min", "*values: any", func(c *Call) any { return c.extreme(false) },
		"The smallest of fixed numbers or texts.", `min(3, 2)`),
	python("python.max", "*values: any", func(c *Call) any { return c.extreme(true) },
		"The largest of fixed numbers or texts.", `max([3, 2])`),
	python("python.sum", "items: any, start: any = 0", sumItems,
		"Adds up a list of numbers or expressions with +.", `sum([col("id"), col("amount")])`),
	python("python.round", "number: any, ndigits: int = None", roundNumber,
		"Rounds a fixed number; halves go to the even neighbour.", `round(2 / 3, 2)`),
	python("python.abs", "number: any", absolute,
		"A number or an expression without its sign.", `abs(col("amount"))`),

	python("dict.keys", "", func(c *Call) any { return c.sequence(Self) },
		"Written d.keys(). A dict's keys.", `{"id": 1, "day": 2}.keys()`),
	python("dict.values", "", func(c *Call) any { return List(c.Dict(Self).values()) },
		"Written d.values(). A dict's values.", `sum({"a": 1, "b": 2}.values())`),
	python("dict.items", "", dictItems,
		"Written d.items(). A dict's pairs of key and value.", `len({"a": 1}.items())`),
	python("dict.get", "key: any, default: any = None", dictValue,
		"Written d.get(key). The value of a key, or the default.", `{"a": 1}.get("b", 0)`),
}

// IsPython reports whether the operation is plain Python on fixed values.
func (op *Op) IsPython() bool {
	return slices.Contains([]string{"python", "text", "dict"}, op.Receiver())
}

// sequence returns what Python finds when it goes through an argument.
func (c *Call) sequence(name string) List {
	if !c.Has(name) && !c.Given(name) { // left out
		return List{}
	}
	return c.iterate(c.Arg(name))
}

func (c *Call) iterate(value Value) List {
	switch data := value.Data.(type) {
	case List:
		return data
	case Dict:
		keys := make(List, len(data))
		for i, entry := range data {
			keys[i] = entry.Key
		}
		return keys
	case string:
		c.limit(len(data))
		return c.texts(strings.Split(data, ""))
	default:
		c.notFixed(value, "a list")
		return nil
	}
}

// notFixed ends a built-in function that was given the wrong thing, which mostly is meant to be a column.
func (c *Call) notFixed(value Value, want string) {
	problem := diag.Diagnostic{Code: "argument-type", Span: value.Span, Message: diag.Textf("Python's %s needs %s, not %s", c.Op.Title(), want, value.Describe())}
	switch method := c.Op.Method(); {
	case holds[*Frame](value):
		problem.Hint = diag.Textf("ff.len() counts the rows inside a step, as in df.select(ff.len())")
	case !value.IsExpr() && !holds[string](value):
	case method == "round":
		problem.Hint = diag.Textf(`for a column write ff.col("a").round(2)`)
	case method == "len":
		problem.Hint = diag.Textf("for a column write .len() for its rows, .str.len_chars() for text or .list.len() for lists")
	case method == "min" || method == "max" || method == "sum":
		problem.Hint = diag.Textf(`for a column write ff.col("a").%s(), and across columns ff.%s_horizontal("a", "b")`, method, method)
	case method == "join" || method == "format":
		problem.Hint = diag.Textf(`to build text from columns write ff.format("{} {}", "a", "b")`)
	}
	c.Abort(problem)
}

func (c *Call) limit(size int) {
	if size > maxItems {
		c.Fail(Self, "too-large", "%s would give more than %s items or bytes", c.Op.Title(), maxItems)
	}
}

func (c *Call) texts(texts []string) List {
	list := make(List, len(texts))
	for i, text := range texts {
		list[i] = Value{c.Span, text}
	}
	return list
}

func pythonRange(c *Call) any {
	start, stop, step := int64(0), c.Int("start"), c.Int("step")
	if c.Has("stop") {
		start, stop = stop, c.Int("stop")
	}
	if step == 0 {
		c.Fail("step", "argument-value", "range needs a step other than 0")
	}
	if (float64(stop)-float64(start))/float64(step) > maxItems {
		c.Fail(Self, "too-large", "a range has at most %s items; to test for one write is_between(low, high)", maxItems)
	}
	list := List{}
	for n := start; n != stop && (n < stop) == (step > 0); n += step {
		list = append(list, Value{c.Span, n})
		if (n+step > n) != (step > 0) {
			break // past 64 bits
		}
	}
	return list
}

// NewDict gives each plain key its first place and its last value, as Python does.
func NewDict(entries []Entry) Dict {
	var dict Dict
	positions := map[any]int{}
	for _, entry := range entries {
		if !entry.Key.IsPlain() {
			dict = append(dict, entry)
		} else if i, repeated := positions[entry.Key.Data]; repeated {
			dict[i].Value = entry.Value
		} else {
			positions[entry.Key.Data], dict = len(dict), append(dict, entry)
		}
	}
	return dict
}

// Get returns the value of a plain key.
func (d Dict) Get(key Value) (Value, bool) {
	for _, entry := range d {
		if key.IsPlain() && entry.Key.IsPlain() && entry.Key.Data == key.Data {
			return entry.Value, true
		}
	}
	return Value{}, false
}

func distinctItems(c *Call) any {
	var entries []Entry
	for _, item := range c.sequence("items") {
		entries = append(entries, Entry{Key: item})
	}
	return c.iterate(Value{Data: NewDict(entries)})
}

func dictOfPairs(c *Call) any {
	entries, isDict := c.Arg("pairs").Data.(Dict)
	if !isDict {
		for _, item := range c.sequence("pairs") {
			pair, _ := item.Data.(List)
			if len(pair) != 2 {
				c.FailAt(item.Span, "argument-value", "dict needs pairs of a key and a value, as zip(keys, values) gives")
			}
			entries = append(entries, Entry{pair[0], pair[1]})
		}
	}
	return NewDict(slices.Concat(entries, c.Dict("named")))
}

func dictItems(c *Call) any {
	pairs := List{}
	for _, entry := range c.Dict(Self) {
		pairs = append(pairs, Value{c.Span, List{entry.Key, entry.Value}})
	}
	return pairs
}

func dictValue(c *Call) any {
	if !c.Arg("key").IsPlain() {
		c.Fail("key", "argument-type", "get needs a fixed key; to look up a column's values write ff.col(\"a\").replace_strict(mapping, default=None)")
	}
	if value, found := c.Dict(Self).Get(c.Arg("key")); found {
		return value.Data
	}
	return c.Arg("default").Data
}

func zipLists(c *Call) any {
	var rows []List
	for i, list := range c.sequence("lists") {
		items := c.iterate(list)
		if i == 0 {
			rows = make([]List, len(items))
		} else if len(items) != len(rows) && c.Bool("strict") {
			c.FailAt(list.Span, "argument-value", "this list has %s items, but the first has %s", len(items), len(rows))
		}
		rows = rows[:min(len(rows), len(items))]
		for row := range rows {
			rows[row] = append(rows[row], items[row])
		}
	}
	zipped := make(List, len(rows))
	for i, row := range rows {
		zipped[i] = Value{c.Span, row}
	}
	return zipped
}

// number reads a fixed integer or float.
func (c *Call) number(value Value) float64 {
	if whole, ok := value.Data.(int64); ok {
		return float64(whole)
	}
	number, ok := value.Data.(float64)
	if !ok {
		c.notFixed(value, "a fixed number")
	}
	return number
}

func (c *Call) sorted(items List, reverse bool) List {
	if i := slices.IndexFunc(items, func(v Value) bool { return !v.IsPlain() }); i >= 0 {
		c.notFixed(items[i], "fixed numbers or texts")
	}
	return slices.SortedStableFunc(slices.Values(items), func(a, b Value) int {
		if reverse {
			a, b = b, a
		}
		switch {
		case holds[string](a) && holds[string](b):
			return cmp.Compare(a.Data.(string), b.Data.(string))
		case holds[int64](a) && holds[int64](b):
			return cmp.Compare(a.Data.(int64), b.Data.(int64))
		default:
			return cmp.Compare(c.number(a), c.number(b))
		}
	})
}

func (c *Call) extreme(largest bool) any {
	values := c.sequence("values")
	if len(values) == 1 {
		if holds[string](values[0]) { // Python would pick a letter of the column's name
			c.notFixed(values[0], "a list")
		}
		values = c.iterate(values[0])
	}
	if len(values) == 0 {
		c.Fail(Self, "argument-value", "%s needs at least one value", c.Op.Title())
	}
	return c.sorted(values, largest)[0].Data
}

func sumItems(c *Call) any {
	items, total := c.sequence("items"), c.Arg("start")
	for _, value := range append(List{total}, items...) {
		if !value.IsExpr() {
			c.number(value)
		} else if len(items) > syntax.MaxDepth {
			c.Fail(Self, "too-large", "sum adds at most %s expressions; use ff.sum_horizontal", syntax.MaxDepth)
		}
	}
	names := map[string]Value{}
	for _, item := range items {
		names["total"], names["item"] = total, item
		total = c.host.Expand("total + item", names, c.Span)
	}
	return total.Data
}

func roundNumber(c *Call) any {
	number, digits := c.number(c.Arg("number")), int(max(-300, min(c.Int("ndigits"), 400)))
	isWhole := holds[int64](c.Arg("number"))
	switch {
	case isWhole && digits >= 0:
		return c.Arg("number").Data
	case digits >= 0:
		number, _ = strconv.ParseFloat(strconv.FormatFloat(number, 'f', digits, 64), 64)
	default:
		number = math.RoundToEven(number/math.Pow10(-digits)) * math.Pow10(-digits)
	}
	if c.Has("ndigits") && !isWhole {
		return number
	}
	if !(math.Abs(number) < 1<<63) {
		c.Fail("number", "argument-value", "this number does not round to an integer of 64 bits")
	}
	return int64(number)
}

func absolute(c *Call) any {
	value := c.Arg("number")
	switch {
	case value.IsExpr():
		return c.expand("number.abs()", nil).Data
	case math.Signbit(c.number(value)):
		return c.expand("0 - number", nil).Data
	default:
		return value.Data
	}
}
