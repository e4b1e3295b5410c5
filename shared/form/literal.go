package form

import (
	"cmp"
	"strconv"
	"strings"
	"time"

	"headrace/shared/syntax"
	"headrace/shared/types"
)

// moment is one way to type a date or time, and the call that it stands for.
type moment struct {
	layout string
	call   pattern
	// The call takes these of the year, month, day, hour, minute and second.
	from, to int
}

var (
	dateForms     = []moment{{time.DateOnly, "ff.date(_0, _1, _2)", 0, 3}}
	datetimeForms = []moment{
		{time.DateOnly, "ff.datetime(_0, _1, _2)", 0, 3},
		{"2006-01-02 15:04", "ff.datetime(_0, _1, _2, _3, _4)", 0, 5},
		{time.DateTime, "ff.datetime(_0, _1, _2, _3, _4, _5)", 0, 6},
	}
	timeForms = []moment{{"15:04", "ff.time(_0, _1)", 3, 5}, {time.TimeOnly, "ff.time(_0, _1, _2)", 3, 6}}
)

// literal is for a value that goes with a column of some type.
func (s *step) literal(t types.Type) codec {
	switch familyOf(t) {
	case Numbers:
		return s.number()
	case Texts:
		return oneLine
	case Booleans:
		return s.boolean()
	case Dates:
		return s.moments(dateForms, "").asking("Enter a date, such as 2024-01-31")
	case Datetimes:
		return s.moments(datetimeForms, t.Zone).asking("Enter a date and time, such as 2024-01-31 09:30")
	case Times:
		return s.moments(timeForms, "").asking("Enter a time, such as 09:30")
	default:
		return s.guessed()
	}
}

// guessed takes text for the first thing that it looks like. Text that would be mistaken stays code.
func (s *step) guessed() codec {
	guesses := []codec{s.number(), s.boolean(), s.moments(dateForms, ""), oneLine}
	guess := func(text string) codec {
		for _, c := range guesses {
			if c.write(text) != "" {
				return c
			}
		}
		return oneLine
	}
	return codec{
		read: func(expr syntax.Expr) string {
			for _, c := range guesses {
				if text := c.read(expr); text != "" {
					return guess(text).read(expr)
				}
			}
			return ""
		},
		write: func(text string) string { return guess(text).write(text) },
		asks:  "Enter a value",
	}
}

func (s *step) moments(forms []moment, zone string) codec {
	zoned := func(m moment) pattern {
		if zone == "" {
			return m.call
		}
		return m.call[:len(m.call)-1] + ", time_zone=_6)"
	}
	return codec{
		read: func(expr syntax.Expr) (text string) {
			for _, m := range forms {
				if holes, ok := s.match(zoned(m), expr); ok && anyText.read(holes[6]) == zone {
					text = cmp.Or(text, m.format(holes))
				}
			}
			return text
		},
		write: func(text string) string {
			for _, m := range forms {
				if at, err := time.Parse(m.layout, strings.TrimSpace(text)); err == nil && at.Nanosecond() == 0 {
					parts, codes := partsOf(at), make([]string, maxHoles)
					copy(codes, each(parts[m.from:m.to], strconv.Itoa))
					codes[6] = quote(zone)
					return s.fill(zoned(m), codes...)
				}
			}
			return ""
		},
	}
}

// format spells the moment that the holes make, if they are numbers and it exists.
func (m moment) format(holes []syntax.Expr) string {
	parts := [6]int{2000, 1, 1}
	for i := m.from; i < m.to; i++ {
		literal, ok := holes[i-m.from].(*syntax.Literal)
		if !ok {
			return ""
		}
		n, ok := literal.Value.(int64)
		if !ok || n > 9999 {
			return ""
		}
		parts[i] = int(n)
	}
	at := time.Date(parts[0], time.Month(parts[1]), parts[2], parts[3], parts[4], parts[5], 0, time.UTC)
	return onlyIf(partsOf(at) == parts, at.Format(m.layout))
}

func partsOf(at time.Time) [6]int {
	return [6]int{at.Year(), int(at.Month()), at.Day(), at.Hour(), at.Minute(), at.Second()}
}
