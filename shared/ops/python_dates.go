package ops

import (
	"strings"
	"time"

	"headrace/shared/diag"
	"headrace/shared/types"
)

var libraryOps = []Op{
	python("date.fromisoformat", "text: str", dateFromISO,
		"Written date.fromisoformat(text). A date from year-month-day.", `col("day") >= date.fromisoformat("2024-02-01")`),
	python("clock.fromisoformat", "text: str", datetimeFromISO,
		"Written datetime.fromisoformat(text). With an offset, the result is in UTC.", `col("at") >= datetime.fromisoformat("2024-02-01T12:00")`),
	{Name: "clock.strptime", Sig: "text: str, format: str", Means: "ff.lit(text).str.to_datetime(format)", Native: true, Uncommon: true,
		Doc: "Written datetime.strptime(text, format). A datetime from fixed text.", Example: `datetime.strptime("31/01/2024", "%d/%m/%Y")`},
	{Name: "moment.date", Means: "self.dt.date()", Native: true, Uncommon: true,
		Doc: "The date of one of Python's datetimes.", Example: `datetime(2024, 1, 31, 9).date()`},
	momentPart("year"), momentPart("month"), momentPart("day"),
	python("decimal.Decimal", "value: any", decimalLiteral,
		"An exact number, after from decimal import Decimal.", `col("id") * Decimal("1.50")`),
}

// IsMoment reports whether v is a date or datetime made with Python's datetime module.
func (v Value) IsMoment() bool {
	call, ok := v.Data.(*Call)
	if !ok {
		return false
	}
	switch call.Op.Name {
	case "expr.add", "expr.sub":
		return call.self.IsMoment()
	case "datetime.date", "datetime.datetime", "moment.date":
		return true
	default:
		return call.Op.Receiver() == "clock"
	}
}

// momentPart gives a plain integer where the part is written out, and otherwise an expression.
func momentPart(part string) Op {
	return python("moment."+part, "", func(c *Call) any {
		if moment := argument[*Call](c, Self); moment.Op.Receiver() == "datetime" {
			return moment.Int(part)
		}
		return c.expand("self.dt."+part+"().cast(ff.Int32)", nil).Data
	}, "Written d."+part+", without brackets. The "+part+" of one of Python's dates.", "date(2024, 1, 31)."+part)
}

// fixedDate spells date(2024, 1, 31) as Python's str does.
func fixedDate(value Value) (string, bool) {
	call, ok := value.Data.(*Call)
	if !ok || call.Op.Name != "datetime.date" {
		return "", false
	}
	date := time.Date(int(call.Int("year")), time.Month(call.Int("month")), int(call.Int("day")), 0, 0, 0, 0, time.UTC)
	return date.Format(time.DateOnly), int64(date.Day()) == call.Int("day") && int64(date.Month()) == call.Int("month")
}

// fromISO evaluates code over the parts of the text argument, which has one of the layouts.
func (c *Call) fromISO(code string, layouts ...string) any {
	for _, layout := range layouts {
		t, err := time.Parse(layout, strings.Replace(c.Text("text"), " ", "T", 1))
		if err != nil {
			continue
		}
		t = t.UTC()
		parts := map[string]any{
			"year": int64(t.Year()), "month": int64(t.Month()), "day": int64(t.Day()), "zone": nil,
			"hour": int64(t.Hour()), "minute": int64(t.Minute()), "second": int64(t.Second()), "micros": int64(t.Nanosecond() / 1000),
		}
		if strings.Contains(layout, "Z") {
			parts["zone"] = "UTC"
		}
		return c.expand(code, parts).Data
	}
	c.Fail("text", "argument-value", "fromisoformat cannot read %q; write it like %q", diag.Data(c.Text("text")), layouts[0])
	return nil
}

func dateFromISO(c *Call) any {
	return c.fromISO("datetime.date(year, month, day)", time.DateOnly, "20060102")
}

func datetimeFromISO(c *Call) any {
	return c.fromISO("datetime.datetime(year, month, day, hour, minute, second, micros, zone)",
		"2006-01-02T15:04:05", "2006-01-02T15:04", time.DateOnly, time.RFC3339, "2006-01-02T15:04Z07:00")
}

func decimalLiteral(c *Call) any {
	text := PythonText(c.Arg("value").Data)
	whole, fraction, _ := strings.Cut(strings.TrimPrefix(text, "-"), ".")
	digits := whole + fraction
	if holds[float64](c.Arg("value")) || digits == "" || strings.Trim(digits, "0123456789") != "" || len(digits) > types.MaxPrecision {
		c.Fail("value", "argument-value", `Decimal needs at most %s digits in quotes, as in Decimal("1.50")`, types.MaxPrecision)
	}
	return c.expand("ff.lit(text).cast(exact)", map[string]any{"text": text, "exact": types.DecimalOf(types.MaxPrecision, len(fraction))}).Data
}
