package ops

import (
	"regexp"
	"slices"
	"strings"

	"headrace/shared/diag"
	"headrace/shared/plan"
	"headrace/shared/types"
)

var columnOps = []Op{
	{Name: "ff.col", Aliases: "column", Sig: "*names: any", Fields: (*Call).namedColumns,
		Doc: `Refers to columns by name, by a "^pattern$" or by type.`, Example: `col("amount")`},
	{Name: "ff.lit", Sig: "value: value, dtype: dtype = None, allow_object: ignored", Expr: literalExpr, Rename: fixedName("literal"),
		Doc: "A fixed value.", Example: `ff.lit("EUR")`},
	{Name: "ff.all", Sig: "*names: exprs", Fields: allColumns,
		Doc: "Every column; or, given names, whether all of their values are true.", Example: `ff.all().first()`},
	{Name: "ff.exclude", Sig: "*names: any", Means: "ff.all().exclude(*names)",
		Doc: "Every column but these.", Example: `ff.exclude("day", "at", "tags")`},
	{Name: "ff.nth", Sig: "*indices: int", Fields: nthColumns,
		Doc: "Refers to columns by position, from 0.", Example: `ff.nth(1)`},
	{Name: "expr.exclude", Sig: "*names: any", Fields: excludeColumns,
		Doc: "Leaves columns out of a selection.", Example: `ff.numeric().exclude("id")`},
	{Name: "expr.alias", Sig: "name: str", Rename: func(c *Call) types.Column { return types.Column{Name: c.Text("name")} },
		Doc: "Names the result.", Example: `col("amount").alias("total")`},
	{Name: "expr.cast", Sig: "dtype: dtype, *, strict: bool = True",
		Expr: func(c *Call) *plan.Expr { return c.convert(c.Expr(Self), c.Type("dtype"), c.Bool("strict")) },
		Doc:  "Converts to a type. A value that does not fit fails the run, or with strict=False becomes null.", Example: `col("amount").cast(ff.Int64)`},
	{Name: "expr.to_physical", Expr: func(c *Call) *plan.Expr { return c.physical(c.Expr(Self)) },
		Doc: "The integer behind a date, time or duration.", Example: `col("day").to_physical()`},

	{Name: "name.keep", Rename: func(c *Call) types.Column { return c.Field(Self).root },
		Doc: "Names the result after the column that it started from.", Example: `col("id").alias("n").name.keep()`},
	{Name: "name.prefix", Sig: "prefix: str", Rename: renamed(func(c *Call, name string) string { return c.Text("prefix") + name }),
		Doc: "Puts text before the name.", Example: `col("id").name.prefix("order_")`},
	{Name: "name.suffix", Sig: "suffix: str", Rename: renamed(func(c *Call, name string) string { return name + c.Text("suffix") }),
		Doc: "Puts text after the name.", Example: `col("amount").name.suffix("_eur")`},
	{Name: "name.to_lowercase", Rename: renamed(func(_ *Call, name string) string { return strings.ToLower(name) }),
		Doc: "Writes the name in lower case.", Example: `col("id").alias("ID").name.to_lowercase()`},
	{Name: "name.to_uppercase", Rename: renamed(func(_ *Call, name string) string { return upper(name) }),
		Doc: "Writes the name in upper case.", Example: `col("id").name.to_uppercase()`},
	{Name: "name.replace", Sig: "pattern: str, value: str, *, literal: bool = False", Rename: renamed(replaceInName),
		Doc: "Replaces every match in the name.", Example: `col("amount").name.replace("amount", "sum")`},

	selector("all", "all_", "every column", func(types.Type) bool { return true }),
	selector("numeric", "", "numbers", types.Type.IsNumeric),
	selector("integer", "", "integers", types.Type.IsInteger),
	selector("signed_integer", "", "signed integers", types.Type.IsSigned),
	selector("unsigned_integer", "", "unsigned integers", types.Type.IsUnsigned),
	selector("float", "float_", "floats", types.Type.IsFloat),
	selector("decimal", "", "decimals", ofKind(types.Decimal)),
	selector("string", "", "text", ofKind(types.String)),
	selector("categorical", "", "categories", ofKind(types.Categorical)),
	selector("boolean", "", "Booleans", ofKind(types.Boolean)),
	selector("temporal", "", "dates, times and durations", types.Type.IsTemporal),
	selector("date", "", "dates", ofKind(types.Date)),
	selector("datetime", "", "datetimes", ofKind(types.Datetime)),
	selector("time", "", "times", ofKind(types.Time)),
	selector("duration", "", "durations", ofKind(types.Duration)),
	selector("list", "list_", "lists", ofKind(types.List)),
	nameSelector("starts_with", "start with", "a", strings.HasPrefix),
	nameSelector("ends_with", "end with", "t", strings.HasSuffix),
	nameSelector("contains", "contain", "mo", strings.Contains),
	{Name: "cs.matches", Sig: "pattern: str", Gives: "selector", Fields: matchingColumns,
		Doc: "Selects the columns whose names match a regular expression.", Example: `cs.matches("^(id|day)$")`},
	{Name: "cs.by_dtype", Sig: "*dtypes: dtype", Gives: "selector",
		Fields: func(c *Call) []Field { return c.columnsOfType(arguments[types.Type](c, "dtypes")) },
		Doc:    "Selects the columns of these types.", Example: `cs.by_dtype(ff.Int64, ff.Date)`},
	{Name: "cs.by_name", Sig: "*names: any", Gives: "selector", Fields: (*Call).namedColumns,
		Doc: "Selects columns by name.", Example: `cs.by_name("id")`},
	{Name: "cs.by_index", Sig: "*indices: int", Gives: "selector", Fields: nthColumns,
		Doc: "Selects columns by position.", Example: `cs.by_index(0, 2)`},
	{Name: "cs.first", Gives: "selector", Means: "ff.nth(0)", Doc: "Selects the first column.", Example: `cs.first()`},
	{Name: "cs.last", Gives: "selector", Means: "ff.nth(-1)", Doc: "Selects the last column.", Example: `cs.last()`},
	{Name: "cs.exclude", Sig: "*names: any", Gives: "selector", Means: "ff.exclude(*names)",
		Doc: "Selects every column but these.", Example: `cs.exclude(cs.temporal(), "tags")`},
	setOperator("__or__", "|", "either", func(a, b bool) bool { return a || b }),
	setOperator("__and__", "&", "both", func(a, b bool) bool { return a && b }),
	setOperator("__sub__", "-", "only the first", func(a, b bool) bool { return a && !b }),
	setOperator("__xor__", "^", "just one", func(a, b bool) bool { return a != b }),
	{Name: "selector.__invert__", Gives: "selector", Fields: func(c *Call) []Field { return c.columnsBut(c.Fields(Self)) },
		Doc: "Written ~a. Selects the other columns.", Example: `~cs.numeric()`},
}

func selector(name, alias, what string, has func(types.Type) bool) Op {
	return Op{
		Name: "cs." + name, Aliases: alias, Gives: "selector", Doc: "Selects " + what + ".", Example: "cs." + name + `() | cs.by_name("id")`,
		Fields: func(c *Call) []Field {
			return c.columnsWhere(func(column types.Column) bool { return has(column.Type) })
		},
	}
}

func nameSelector(name, verb, sample string, matches func(name, text string) bool) Op {
	return Op{
		Name: "cs." + name, Sig: "*texts: str", Gives: "selector",
		Doc: "Selects the columns whose names " + verb + " one of the texts.", Example: "cs." + name + `("` + sample + `")`,
		Fields: func(c *Call) []Field {
			return c.columnsWhere(func(column types.Column) bool {
				return slices.ContainsFunc(c.Texts("texts"), func(text string) bool { return matches(column.Name, text) })
			})
		},
	}
}

func setOperator(name, symbol, which string, keep func(inFirst, inSecond bool) bool) Op {
	return Op{
		Name: "selector." + name, Sig: "other: expr", Gives: "selector",
		Doc:     "Written a " + symbol + " b. Selects the columns that are in " + which + " of two selectors.",
		Example: "cs.numeric() " + symbol + ` cs.starts_with("a")`,
		Fields: func(c *Call) []Field {
			first, second := c.Fields(Self), c.Fields("other")
			return c.columnsWhere(func(column types.Column) bool {
				return keep(hasField(first, column.Name), hasField(second, column.Name))
			})
		},
	}
}

func hasField(fields []Field, name string) bool {
	return slices.ContainsFunc(fields, func(f Field) bool { return f.Name == name })
}

func (c *Call) columnsBut(fields []Field) []Field {
	return c.columnsWhere(func(column types.Column) bool { return !hasField(fields, column.Name) })
}

func (c *Call) namedColumns() []Field {
	var fields []Field
	var wanted []types.Type
	for _, item := range c.Arg("names").Items() {
		if t, ok := item.Data.(types.Type); ok {
			wanted = append(wanted, t)
		} else {
			fields = append(fields, c.columnsNamed(As[string](c, item, "a column's name"), item.Span)...)
		}
	}
	if wanted != nil {
		return append(fields, c.columnsOfType(wanted)...)
	}
	return fields
}

func (c *Call) columnsOfType(wanted []types.Type) []Field {
	return c.columnsWhere(func(column types.Column) bool {
		return slices.ContainsFunc(wanted, func(t types.Type) bool {
			bare, _ := TypeNamed(string(column.Type.Kind)) // such as ff.Decimal, which stands for any
			return t.Equal(column.Type) || t.Equal(bare)
		})
	})
}

func allColumns(c *Call) []Field {
	if c.Has("names") {
		return c.resolve(c.expand("ff.col(*names).all()", nil), false)
	}
	return c.columnsNamed("*", c.Span)
}

func nthColumns(c *Call) []Field {
	whole := *c
	whole.scope.keys = nil // a position counts the keys of a grouping too
	all := whole.columnsNamed("*", c.Span)
	var fields []Field
	for _, index := range arguments[int64](c, "indices") {
		if index >= int64(len(all)) || index < -int64(len(all)) {
			c.Fail("indices", "unknown-column", "no column at position %s, of %s", index, len(all))
		}
		fields = append(fields, all[(int(index)+len(all))%len(all)])
	}
	return fields
}

func matchingColumns(c *Call) []Field {
	pattern := c.compilePattern(c.Text("pattern"), c.spanOf("pattern"))
	return c.columnsWhere(func(column types.Column) bool { return pattern.MatchString(column.Name) })
}

func excludeColumns(c *Call) []Field {
	var excluded []Field
	for _, item := range c.Arg("names").Items() {
		switch data := item.Data.(type) {
		case types.Type:
			excluded = append(excluded, c.columnsOfType([]types.Type{data})...)
		case string:
			if strings.HasPrefix(data, "^") {
				excluded = append(excluded, c.resolve(item, true)...)
			}
			excluded = append(excluded, Field{Name: data}) // as in Polars, it need not exist
		default:
			excluded = append(excluded, c.resolve(item, true)...)
		}
	}
	return slices.DeleteFunc(c.Fields(Self), func(f Field) bool { return hasField(excluded, f.root.Name) })
}

func literalExpr(c *Call) *plan.Expr {
	value := c.Expr("value")
	if !c.Has("dtype") {
		return value
	}
	if value.Type.IsTemporal() && c.Type("dtype").IsNumeric() {
		c.mismatch("%s cannot mix %s with %s", value.Type, c.Type("dtype"))
	}
	return c.Cast(value, c.Type("dtype"))
}

func fixedName(name string) func(*Call) types.Column {
	return func(*Call) types.Column { return types.Column{Name: name} }
}

func renamed(rename func(c *Call, name string) string) func(*Call) types.Column {
	return func(c *Call) types.Column {
		column := c.Field(Self).Column()
		column.Name = rename(c, column.Name)
		return column
	}
}

func replaceInName(c *Call, name string) string {
	if c.Bool("literal") {
		return strings.ReplaceAll(name, c.Text("pattern"), c.Text("value"))
	}
	return c.compilePattern(c.Text("pattern"), c.spanOf("pattern")).ReplaceAllString(name, c.Text("value"))
}

// compilePattern checks a regular expression. Go reads the same syntax as DuckDB.
func (c *Call) compilePattern(pattern string, span diag.Span) *regexp.Regexp {
	compiled, err := regexp.Compile(translatePattern(pattern))
	if err != nil {
		c.Abort(diag.Diagnostic{
			Code: "bad-pattern", Span: span,
			Message: diag.Textf("%q is not a regular expression that %s can use: %s", pattern, c.Op.Title(), patternFault(err)),
			Hint:    diag.Textf("escape ( ) [ ] . * + ? with a backslash, or pass literal=True; there is no look-ahead or look-behind"),
		})
	}
	return compiled
}
