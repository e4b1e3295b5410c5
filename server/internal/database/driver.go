package database

import (
	"context"
	"io"
	"iter"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"headrace/shared/types"
)

// Driver is a Conn that pipelines can read and write.
type Driver interface {
	Conn
	Dialect() *Dialect
	Exec(ctx context.Context, statement string) error
	// Rows yields a query's rows, each of which is valid until the next.
	Rows(ctx context.Context, query string, args ...any) iter.Seq2[[]any, error]
	// Fields returns a query's columns without running it. It refuses anything but one SELECT.
	Fields(ctx context.Context, query string, args ...any) ([]Field, error)
	// Find reports whether a table exists, and about how many rows it has if that is known.
	Find(ctx context.Context, table Name) (rows int64, found bool, err error)
	// Load adds rows to a table, whose name is quoted. A cell is text as Unload spells it, or nil.
	Load(ctx context.Context, table string, columns []Pairing, rows iter.Seq2[[]*string, error]) error
}

// Speller is a Driver whose database can itself spell values as Unload must, which is much quicker.
type Speller interface {
	Spell(ctx context.Context, query string, args []any, fields []Field, part Part, w io.Writer) error
}

// Autocommitter is a Driver whose database commits whenever a table is created or dropped.
type Autocommitter interface {
	// ExecApart runs a statement outside the session's transaction.
	ExecApart(ctx context.Context, statement string) error
	// CanRollBack refuses a table that takes no part in transactions.
	CanRollBack(ctx context.Context, table Name) error
}

// Name names a table. With no Schema it is in the login's default one.
type Name struct{ Schema, Table string }

func (n Name) String() string { return strings.TrimPrefix(n.Schema+"."+n.Table, ".") }

// Field is a column of a query's result.
type Field struct {
	Name string
	// Native is the database's name for the type, in lower case.
	Native string
	Type   types.Type
	// Loose means that the database's type holds more than Type does, so the values have a say.
	Loose bool
	// Comparable means that, compared with a constant, the database keeps every row that a pipeline would.
	// For text that is only asked of equality, where a collation can add matches but never lose one.
	Comparable bool
	// HidesNulls means that a value which the database does not call null is read as one.
	HidesNulls bool

	// wholeDigits is the most that a loose decimal's values have had before the point.
	wholeDigits int
}

// Pairing is a frame's column, and the table's that it goes into.
type Pairing struct {
	From types.Type
	To   Field
}

// Dialect is how one database's SQL and values differ from the others'.
type Dialect struct {
	// Quotes are the characters around a name, and LongestName its most bytes.
	Quotes      [2]string
	LongestName int
	// Placeholder spells the nth bound value, counting from 1.
	Placeholder func(n int, t types.Type) string
	// Top means that a limit is written as SELECT TOP n.
	Top bool
	// BeginRead starts a transaction that cannot write, and BeginWrite one that can.
	BeginRead, BeginWrite []string
	// ColumnType declares a column of a new table.
	ColumnType func(t types.Type, isKey bool) string
	// Claim and Followers are queries, if the database needs them, that are given a table's schema and name.
	// Claim waits for any other run that is replacing or upserting its rows. Followers names the tables that deleting them would change.
	Claim, Followers string
	// Overriding is the clause with which an INSERT may give an identity column its values.
	Overriding string
	// Stage returns the name of a temporary table, and the statement that creates it empty with some of a table's columns.
	Stage func(name, columns, table string, keys []Field) (quoted, create string)
	// Update sets columns of table, called t, from the rows of stage, called s, that match.
	Update func(table, stage string, columns []string, match string) string
	// Discard deletes the rows of stage that match. Only a database that joins slowly without an index on table has it.
	Discard func(table, stage, match string) string
	// Widen returns a type for a loose field that holds what its present type does, and value too.
	Widen func(field Field, value any) types.Type
	// Read may turn a value from the driver into a plainer one, or nil.
	Read func(field Field, value any) any
	// Bind may change or refuse a value on its way into a table. It is nil for a null.
	Bind func(column Pairing, value any) (any, error)
	// Prepares means that values come back whole only from a prepared statement.
	Prepares bool
	// MostBound is how many values one statement takes.
	MostBound int
}

// Quote returns a name as SQL.
func (d *Dialect) Quote(name string) string {
	return d.Quotes[0] + strings.ReplaceAll(name, d.Quotes[1], d.Quotes[1]+d.Quotes[1]) + d.Quotes[1]
}

// Table returns a table's name as SQL.
func (d *Dialect) Table(name Name) string {
	if name.Schema == "" {
		return d.Quote(name.Table)
	}
	return d.Quote(name.Schema) + "." + d.Quote(name.Table)
}

// UpdateFrom is the Update of the databases that have UPDATE ... FROM.
func UpdateFrom(table, stage string, columns []string, match string) string {
	return "UPDATE " + table + " AS t SET " + Each(columns, "{} = s.{}", ", ") + " FROM " + stage + " AS s WHERE " + match
}

// Each fills a template with each of the names, and joins the results.
func Each(names []string, template, separator string) string {
	filled := make([]string, len(names))
	for i, name := range names {
		filled[i] = strings.ReplaceAll(template, "{}", name)
	}
	return strings.Join(filled, separator)
}

// Zoned is the type of a moment in time.
func Zoned() types.Type { return types.Type{Kind: types.Datetime, Zone: "UTC"} }

// SplitType cuts a type such as "decimal(10, 2) unsigned" into "decimal unsigned" and its numbers.
func SplitType(native string) (name string, numbers []int) {
	before, rest, _ := strings.Cut(strings.ToLower(native), "(")
	inside, after, _ := strings.Cut(rest, ")")
	for text := range strings.SplitSeq(inside, ",") {
		if number, err := strconv.Atoi(strings.TrimSpace(text)); err == nil {
			numbers = append(numbers, number)
		}
	}
	return strings.TrimSpace(before) + after, numbers
}

// Decimal returns the field for a decimal type with these numbers. Where there are none, or
// they are more than a frame's decimal has, the values decide its scale.
func Decimal(numbers []int) Field {
	if numbers = append(numbers, 0, 0); numbers[0] > 0 && numbers[0] <= types.MaxPrecision && numbers[1] >= 0 && numbers[1] <= numbers[0] {
		return Field{Type: types.DecimalOf(numbers[0], numbers[1]), Comparable: true}
	}
	return Field{Type: types.DecimalOf(types.MaxPrecision, 0), Loose: true}
}

// WidenDecimal is Widen for a number given as text. What no decimal can hold exactly stays text.
func WidenDecimal(t types.Type, number string) types.Type {
	whole, fraction, _ := strings.Cut(strings.TrimPrefix(number, "-"), ".")
	scale := max(t.Scale, len(fraction))
	if !t.Is(types.Decimal) || strings.Trim(whole+fraction, "0123456789") != "" || len(strings.TrimLeft(whole, "0"))+scale > t.Precision {
		return types.Of(types.String)
	}
	return types.DecimalOf(t.Precision, scale)
}

// OneStatement takes off the semicolons that people end a query with, and any comments after them.
func OneStatement(query string) string {
	end := len(query)
	tokens := regexp.MustCompile("(?s)'[^']*'|\"[^\"]*\"|`[^`]*`|--[^\n]*|/\\*.*?\\*/|\\w+|\\S").FindAllStringIndex(query, -1)
	for _, span := range slices.Backward(tokens) {
		if token := query[span[0]:span[1]]; token == ";" {
			end = span[0]
		} else if !strings.HasPrefix(token, "--") && !strings.HasPrefix(token, "/*") {
			break
		}
	}
	return query[:end]
}
