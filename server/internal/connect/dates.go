package connect

import (
	"slices"
	"strings"
	"time"
)

const isoDate = "%Y-%m-%d"

// dateFormat is a way to write a day. Unless it spells out a time of day, one may follow in any usual way.
type dateFormat struct {
	format string // as strftime has it
	layout string // as package time has it
	timed  bool
	// allDigits marks a format such as %Y%m%d, whose dates are also numbers.
	allDigits bool
}

var layoutOf = strings.NewReplacer(
	"%Y", "2006", "%y", "06", "%m", "1", "%-m", "1", "%d", "2", "%-d", "2", "%e", "_2", "%j", "002",
	"%b", "Jan", "%B", "January", "%a", "Mon", "%A", "Monday", "%F", "2006-01-02", "%T", "15:04:05",
	"%H", "15", "%I", "3", "%M", "04", "%S", "05", "%.f", "", ".%f", "", "%p", "PM", "%z", "Z0700", "%:z", "Z07:00",
)

func newDateFormat(format string) dateFormat {
	layout := layoutOf.Replace(format)
	if format == isoDate {
		layout = time.DateOnly
	}
	return dateFormat{format: format, layout: layout, timed: strings.Contains(layout, "04"), allDigits: leadingDigits(layout) == len(layout)}
}

// dateFormats returns the ISO format followed by the others.
func dateFormats(others ...string) []dateFormat {
	formats := []dateFormat{newDateFormat(isoDate)}
	for _, format := range others {
		if format != isoDate {
			formats = append(formats, newDateFormat(format))
		}
	}
	return formats
}

// defaultDates are the formats that are recognised unasked. Dots always put the day before the month.
var defaultDates = dateFormats(
	"%d/%m/%Y", "%m/%d/%Y", "%d-%m-%Y", "%m-%d-%Y", "%d.%m.%Y", "%Y/%m/%d", "%Y.%m.%d", "%Y-%-m-%-d",
	"%d/%m/%y", "%m/%d/%y", "%y/%m/%d",
	"%d %b %Y", "%d %B %Y", "%d-%b-%Y", "%d-%b-%y", "%b %d, %Y", "%B %d, %Y", "%b %d %Y", "%B %d %Y",
)

var clockLayouts = []string{"15:04:05", "15:04", "3:04:05 PM", "3:04 PM", "3:04:05PM", "3:04PM"}

var zoneLayouts = []string{"Z07:00", "Z0700", "Z07"}

// moment is a date that was read from text.
type moment struct {
	time.Time
	timed, zoned bool
}

func (f dateFormat) read(text string) (moment, bool) {
	if f.timed {
		parsed, err := time.Parse(f.layout, text)
		return moment{Time: parsed, timed: true, zoned: strings.Contains(f.layout, "Z07")}, err == nil && fitsMicroseconds(parsed)
	}
	if f.layout == time.DateOnly {
		if m, ok := readUsualISO(text); ok {
			return m, true
		}
	}
	day, clock := text, ""
	if toHour, _, timed := strings.Cut(text, ":"); timed {
		at := strings.LastIndexAny(toHour, " T")
		if at < 0 {
			return moment{}, false
		}
		day, clock = strings.TrimSuffix(text[:at], ","), text[at+1:]
	}
	parsed, err := time.Parse(f.layout, day)
	if err != nil || clock == "" {
		return moment{Time: parsed}, err == nil
	}
	clock, offset, zoned := cutZone(clock)
	sinceMidnight, ok := readClock(clock)
	return moment{Time: parsed.Add(sinceMidnight - offset), timed: true, zoned: zoned}, ok
}

// readUsualISO takes the commonest spellings through the only layout that package time parses quickly.
func readUsualISO(text string) (moment, bool) {
	const day = len(time.DateOnly)
	timed := len(text) == len(time.DateTime) && (text[day] == ' ' || text[day] == 'T')
	clock := "00:00:00"
	if timed {
		clock = text[day+1:]
	} else if len(text) != day {
		return moment{}, false
	}
	parsed, err := time.Parse(time.RFC3339, text[:day]+"T"+clock+"Z")
	return moment{Time: parsed, timed: timed}, err == nil
}

func cutZone(clock string) (rest string, offset time.Duration, zoned bool) {
	if rest, ok := strings.CutSuffix(clock, " UTC"); ok {
		return rest, 0, true
	}
	if at := strings.IndexAny(clock, "Z+-"); at >= 0 {
		for _, layout := range zoneLayouts {
			if zone, err := time.Parse(layout, clock[at:]); err == nil {
				_, seconds := zone.Zone()
				return strings.TrimSpace(clock[:at]), time.Duration(seconds) * time.Second, true
			}
		}
	}
	return clock, 0, false
}

// readClock returns a time of day as the time since midnight.
func readClock(text string) (time.Duration, bool) {
	for _, layout := range clockLayouts {
		if parsed, err := time.Parse(layout, strings.ToUpper(text)); err == nil {
			return parsed.Sub(time.Date(0, 1, 1, 0, 0, 0, 0, time.UTC)), fitsMicroseconds(parsed)
		}
	}
	return 0, false
}

func fitsMicroseconds(t time.Time) bool { return t.Nanosecond()%1000 == 0 }

// isPlainMoment reports whether an ISO date or datetime is one that the engine reads alike.
func isPlainMoment(text string, m moment) bool {
	text = strings.TrimSuffix(text, "Z")
	return !m.timed || len(text) >= len(time.DateTime) && text[13] == ':' && text[16] == ':' &&
		(len(text) == len(time.DateTime) || text[19] == '.' && leadingDigits(text[20:]) == len(text)-20)
}

// checkDateFormats refuses the directives that have no layout.
func checkDateFormats(formats []string) error {
	const most = 16
	if len(formats) > most {
		return fail("bad-argument", "date_format takes at most %s formats", most).blame("date_format")
	}
	if at := slices.IndexFunc(formats, func(f string) bool { return strings.Contains(layoutOf.Replace(f), "%") }); at >= 0 {
		return fail("bad-argument", "date_format %q has a directive that readers do not know", formats[at]).
			hint("read the column as text and use str.to_date or str.to_datetime").blame("date_format")
	}
	return nil
}
