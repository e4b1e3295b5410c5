package connect

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"headrace/shared/plan"
	"headrace/shared/sqlgen"
	"headrace/shared/types"
)

func (o *Output) prepareCSV() error {
	t := &o.target
	t.Separator, t.Quote, t.LineTerminator = cmp.Or(t.Separator, ","), cmp.Or(t.Quote, `"`), cmp.Or(t.LineTerminator, "\n")
	if slices.ContainsFunc(o.columns, func(c types.Column) bool { return c.Type.Is(types.Binary) }) {
		return errors.New("CSV cannot hold a Binary column")
	}
	charset, err := encodingNamed(t.Encoding)
	if err != nil {
		return err
	}
	if t.QuoteStyle == "never" {
		t.Quote = ""
	}
	t.BOM = t.BOM || strings.HasSuffix(t.Encoding, "sig") || strings.EqualFold(t.Encoding, "utf-16")
	header := o.csvHeader()
	direct := o.namesFitSQL() && header == strings.Join(o.sqlNames(true), t.Separator) && charset == encoding.Nop && !t.BOM
	if !direct {
		o.rewrite = func(_ context.Context, w io.Writer, rows io.Reader) error {
			return o.encodeCSV(w, header, rows, charset)
		}
	}
	names := o.sqlNames(direct)
	values := o.selectEach(o.csvValue)
	// The engine would leave a null bare, and quotes empty text only if that is also how it writes null.
	bareNull := t.NullValue
	if t.QuoteStyle == "always" || (t.NullValue != "" && t.QuoteStyle != "non_numeric") {
		bareNull = ""
		values = mapped(values, func(value string) string {
			return fmt.Sprintf("coalesce((%s)::VARCHAR, %s)", value, sqlgen.Quote(t.NullValue))
		})
	}
	o.selected = named(values, names)
	o.options = []string{
		"FORMAT csv", o.textCompression(), fmt.Sprint("HEADER ", direct && !t.NoHeader),
		"DELIMITER " + sqlgen.Quote(t.Separator), "QUOTE " + sqlgen.Quote(t.Quote), "ESCAPE " + sqlgen.Quote(t.Quote),
		"NULLSTR " + sqlgen.Quote(bareNull), "NEW_LINE " + sqlgen.Quote(t.LineTerminator),
	}
	var forced []string
	for i, column := range o.columns {
		if t.QuoteStyle == "always" || t.QuoteStyle == "non_numeric" && !column.Type.IsNumeric() {
			forced = append(forced, sqlgen.Ident(names[i]))
		}
	}
	if forced != nil {
		o.options = append(o.options, "FORCE_QUOTE ("+strings.Join(forced, ", ")+")")
	}
	return nil
}

func (o *Output) csvHeader() string {
	t := o.target
	isFormula, isHarmless := regexp.MustCompile(plan.FormulaStart), regexp.MustCompile(plan.Harmless)
	return strings.Join(mapped(o.columns, func(column types.Column) string {
		name := column.Name
		if !t.KeepFormulas && isFormula.MatchString(name) && !isHarmless.MatchString(name) {
			name = "'" + name
		}
		if name == "" || strings.ContainsAny(name, t.Separator+t.Quote+"\r\n") || t.QuoteStyle == "always" || t.QuoteStyle == "non_numeric" {
			return t.Quote + strings.ReplaceAll(name, t.Quote, t.Quote+t.Quote) + t.Quote
		}
		return name
	}), t.Separator)
}

func (o *Output) encodeCSV(w io.Writer, header string, rows io.Reader, charset encoding.Encoding) error {
	var start string
	if o.target.BOM {
		start = "\ufeff"
	}
	if !o.target.NoHeader {
		start += header + o.target.LineTerminator
	}
	if charset == unicode.UTF8 {
		charset = encoding.Nop
	}
	_, err := io.Copy(w, transform.NewReader(io.MultiReader(strings.NewReader(start), rows), charset.NewEncoder()))
	if _, unwritable := errors.AsType[repertoireError](err); unwritable {
		return fmt.Errorf("the table has characters that %s lacks; leave out encoding to write UTF-8", o.target.Encoding)
	}
	return err
}

// repertoireError is how package encoding reports a character that an encoding lacks.
type repertoireError interface {
	error
	Replacement() byte
}

var fractionCodes = map[string]string{milliseconds: "%g", nanoseconds: "%n"}

// csvValue spells a value as Polars does.
func (o *Output) csvValue(column string, t types.Type) string {
	text, format := column, o.target.Formats[t.Kind]
	switch {
	case t.Is(types.Time):
		return fmt.Sprintf("strftime(DATE '1970-01-01' + %s, %s)", column, sqlgen.Quote(cmp.Or(format, "%H:%M:%S.%n")))
	case format != "":
		return fmt.Sprintf("strftime(%s, %s)", localTime(column, t), sqlgen.Quote(format))
	case isText(t) && !o.target.KeepFormulas:
		// Most text is told apart by the comparisons, which cost far less than the patterns.
		return fmt.Sprintf("CASE WHEN %s >= 'A' OR %[1]s >= '.' AND %[1]s < '=' THEN %[1]s "+
			"WHEN regexp_matches(%[1]s, '%s') AND NOT regexp_matches(%[1]s, '%[3]s') THEN '''' || %[1]s ELSE %[1]s END", column, plan.FormulaStart, plan.Harmless)
	case t.IsFloat() && o.target.FloatPrecision != nil:
		text = fmt.Sprintf("CASE WHEN isnan(%s) THEN 'NaN' ELSE printf('%%.%df', %[1]s) END", column, *o.target.FloatPrecision)
	case t.IsFloat():
		text = fmt.Sprintf(`CASE WHEN isnan(%s) THEN 'NaN' WHEN abs(%[1]s) < 1e-4 THEN `+
			`replace(regexp_replace(%[1]s::VARCHAR, '(\d)\.?(\d*)e-05', '0.0000\1\2'), 'e-0', 'e-') ELSE %[1]s::VARCHAR END`, column)
	case t.Is(types.Datetime):
		return datetimeText(column, t, "'%Y-%m-%dT%H:%M:%S."+cmp.Or(fractionCodes[t.Unit], "%f")+"'", "")
	case t.Is(types.Duration):
		return durationText(column)
	case t.IsNested():
		return "to_json(" + jsonValue(column, t) + ")"
	}
	if o.target.DecimalComma && (t.IsFloat() || t.Is(types.Decimal)) {
		return fmt.Sprintf("replace((%s)::VARCHAR, '.', ',')", text)
	}
	return text
}

// datetimeText spells a datetime, in its own zone and with that zone's offset if it has one.
func datetimeText(column string, t types.Type, format, offsetSeparator string) string {
	if t.Zone == "" {
		return fmt.Sprintf("strftime(%s, %s)", column, format)
	}
	local := localTime(column, t)
	minutes := fmt.Sprintf("date_diff('minute', %s, %s)", column, local)
	return fmt.Sprintf("strftime(%s, %s) || CASE WHEN %s < 0 THEN '-' ELSE '+' END || printf('%%02d%s%%02d', abs(%[3]s) // 60, abs(%[3]s) %% 60)",
		local, format, minutes, offsetSeparator)
}

func localTime(column string, t types.Type) string {
	if t.Zone == "" {
		return column
	}
	return fmt.Sprintf("timezone(%s, %s::TIMESTAMPTZ)", sqlgen.Quote(t.Zone), column)
}

// durationText spells microseconds as ISO 8601 does.
func durationText(column string) string {
	return fmt.Sprintf("CASE WHEN %s = 0 THEN 'P0D' ELSE if(%[1]s < 0, '-PT', 'PT') || "+
		"rtrim(rtrim(printf('%%d.%%06d', abs(%[1]s) // 1000000, abs(%[1]s) %% 1000000), '0'), '.') || 'S' END", column)
}

// prepareJSON has each row made into text by one call, since the engine's own JSON writer would change names.
func (o *Output) prepareJSON() {
	members := o.selectEach(jsonValue)
	for i, column := range o.columns {
		members[i] = sqlgen.Quote(column.Name) + ", " + members[i]
	}
	o.selected = []string{"json_object(" + strings.Join(members, ", ") + ")"}
	o.options = []string{"FORMAT csv", o.textCompression(), "HEADER false", "QUOTE ''", "ESCAPE ''"}
	if o.target.Format == plan.JSON {
		o.options = append(o.options, "PREFIX '['", "SUFFIX ']'", "NEW_LINE ','")
	}
}

// shortFraction cuts the six digits after the seconds to three, or to none, where the rest are zeros.
func shortFraction(text string) string {
	return `regexp_replace(` + text + `, '(?:\.000000|(\.\d{3})000)', '\1')`
}

// jsonValue gives a value the form that Polars writes it in.
func jsonValue(value string, t types.Type) string {
	switch t.Kind {
	case types.Float32, types.Float64:
		return fmt.Sprintf("CASE WHEN isfinite(%s) THEN %[1]s END", value)
	case types.Decimal:
		return value + "::VARCHAR"
	case types.Duration:
		return durationText(value)
	case types.Datetime:
		format := "'%Y-%m-%d %H:%M:%S.%f'"
		if t.Zone != "" {
			format = "'%Y-%m-%dT%H:%M:%S.%f'"
		}
		return shortFraction(datetimeText(value, t, format, ":"))
	case types.Time:
		return shortFraction("strftime(DATE '1970-01-01' + " + value + ", '%H:%M:%S.%f')")
	case types.List:
		return fmt.Sprintf("list_transform(%s, lambda item: %s)", value, jsonValue("item", *t.Elem))
	case types.Struct:
		members := mapped(t.Fields, func(field types.Column) string {
			name := sqlgen.Quote(field.Name)
			return name + ", " + jsonValue("struct_extract("+value+", "+name+")", field.Type)
		})
		return fmt.Sprintf("CASE WHEN %s IS NOT NULL THEN json_object(%s) END", value, strings.Join(members, ", "))
	default:
		return value
	}
}
