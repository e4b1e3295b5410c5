package connect

import (
	"math/big"
	"strconv"
	"strings"
	"time"
	_ "time/tzdata" // a host may have no zone files

	"github.com/tidwall/gjson"

	"headrace/shared/plan"
	"headrace/shared/types"
)

// converter respells one field's cells as the engine reads them.
type converter struct {
	plan.Field
	style       numberStyle
	amounts     amountStyle
	dates       []dateFormat
	zone        *time.Location
	emptyIsText bool
	typedCells  bool // text is never taken for another type, as in JSON
}

func convertersOf(source plan.Source, layout *plan.Layout) []converter {
	converters := make([]converter, len(layout.Fields))
	for i, field := range layout.Fields {
		converters[i] = converter{
			Field: field, style: numberStyle{layout.Decimal, layout.Thousands}, amounts: amountStyleOf(source),
			dates: dateFormats(field.Spelling), zone: zoneOf(field.Type), emptyIsText: source.EmptyIsText, typedCells: isJSON(source.Format),
		}
	}
	return converters
}

// zoneOf returns a Datetime's zone, which the checker has vetted, or UTC.
func zoneOf(t types.Type) *time.Location {
	if zone, err := time.LoadLocation(t.Zone); err == nil {
		return zone
	}
	return time.UTC
}

// convert returns a cell in plain spelling, or false if that would not be the same value in the field's type.
func (v *converter) convert(c cell) (cell, bool) {
	switch {
	case c.isNull() && v.emptyIsText && isText(v.Type):
		return cell{kind: quoted}, true
	case c.isNull() || isListed(c, v.Nulls):
		return cell{}, true
	case v.Empty && !v.Declared:
		return cell{}, false
	case isText(v.Type):
		return cell{text: c.text, kind: quoted}, true
	case v.Type.IsNested():
		return cell{text: c.text, kind: quoted}, c.kind == nested && fitsJSON(gjson.Parse(c.text), v.Type, v.Declared)
	case v.typedCells && c.kind != native && !v.Declared:
		return cell{}, false
	case c.isBlank():
		return cell{}, true
	}
	text, ok := strings.TrimSpace(c.text), false
	switch {
	case v.Type.IsNumeric():
		text, ok = v.number(text, c.kind == native)
	case v.Type.Is(types.Boolean):
		ok = strings.EqualFold(text, "true") || strings.EqualFold(text, "false")
	case v.Type.Is(types.Time):
		var sinceMidnight time.Duration
		sinceMidnight, ok = readClock(text)
		text = time.Time{}.Add(sinceMidnight).Format("15:04:05.999999")
	case v.Type.Is(types.Date, types.Datetime):
		text, ok = v.date(text)
	}
	if !ok {
		return cell{}, false
	}
	return cell{text: text}, true
}

func (v *converter) number(text string, isNative bool) (string, bool) {
	style := v.style
	if isNative {
		style = plainNumbers
	}
	plain, form := style.read(v.amounts.bare(text), v.Declared)
	switch {
	case form == notNumber:
		return "", false
	case v.Type.IsFloat():
		return plain, v.Declared || form == fractional || fitsInteger(plain, types.Of(types.Int64))
	case v.Type.IsInteger():
		return plain, form == whole && fitsInteger(plain, v.Type)
	}
	integer, fraction, _ := strings.Cut(strings.TrimLeft(plain, "+-0"), ".")
	return plain, !strings.ContainsAny(plain, "eEiN") &&
		len(strings.TrimRight(fraction, "0")) <= v.Type.Scale && len(integer) <= v.Type.Precision-v.Type.Scale
}

func fitsInteger(digits string, t types.Type) bool {
	var err error
	switch {
	case t.Is(types.Int128):
		n, ok := new(big.Int).SetString(digits, 10)
		return ok && n.BitLen() < t.Bits()
	case t.IsUnsigned():
		_, err = strconv.ParseUint(digits, 10, t.Bits())
	default:
		_, err = strconv.ParseInt(digits, 10, t.Bits())
	}
	return err == nil
}

func (v *converter) date(text string) (string, bool) {
	for _, format := range v.dates {
		m, ok := format.read(text)
		switch {
		case !ok:
			continue
		case v.Type.Is(types.Date):
			return m.Format(time.DateOnly), !m.timed || v.Declared && !m.zoned && m.Equal(m.Truncate(24*time.Hour))
		case !m.zoned && v.Type.Zone != "":
			m.Time = time.Date(m.Year(), m.Month(), m.Day(), m.Hour(), m.Minute(), m.Second(), m.Nanosecond(), v.zone)
		}
		return m.UTC().Format("2006-01-02 15:04:05.999999"), v.Declared || m.zoned == (v.Type.Zone != "")
	}
	return "", false
}
