package cron

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
)

var named = map[string]string{
	"@yearly": "0 0 1 1 *", "@annually": "0 0 1 1 *", "@monthly": "0 0 1 * *", "@weekly": "0 0 * * 0",
	"@daily": "0 0 * * *", "@midnight": "0 0 * * *", "@hourly": "0 * * * *",
}

// explain puts into words an expression that the host has accepted.
func explain(expression string) string {
	if spelled, ok := named[strings.TrimSpace(expression)]; ok {
		expression = spelled
	}
	fields := strings.Fields(strings.ToUpper(strings.ReplaceAll(expression, "?", "*")))
	if len(fields) == 5 {
		fields = slices.Insert(fields, 0, "0")
	}
	if len(fields) != 6 {
		return expression
	}
	words := timeOfDay(fields[0], fields[1], fields[2])
	var days []string
	if fields[3] != "*" {
		days = append(days, "on "+field(fields[3], "day", dayOfMonth)+" of the month")
	}
	if fields[5] != "*" {
		days = append(days, "on "+field(fields[5], "day of the week", weekday))
	}
	if len(days) > 0 {
		words += ", " + strings.Join(days, " and also ")
	} else if isNumbers(fields[2]) {
		words += ", every day"
	}
	if fields[4] != "*" {
		words += ", in " + field(fields[4], "month", month)
	}
	return strings.ToUpper(words[:1]) + words[1:] + "."
}

func isNumbers(text string) bool { return strings.Trim(text, "0123456789,") == "" }

func number(text string) int {
	n, _ := strconv.Atoi(text) // zero for a name
	return n
}

func timeOfDay(second, minute, hour string) string {
	if isNumbers(second+minute+hour) && !strings.Contains(second+minute, ",") {
		var times []string
		for each := range strings.SplitSeq(hour, ",") {
			times = append(times, strings.TrimSuffix(fmt.Sprintf("%02d:%02d:%02d", number(each), number(minute), number(second)), ":00"))
		}
		return "at " + list(times)
	}
	var parts []string
	fixed := true // the unit before has certain values, so "every" must be said of this one
	for i, text := range []string{second, minute, hour} {
		unit := []string{"second", "minute", "hour"}[i]
		if (i > 0 || strings.Trim(text, "0") != "") && (text != "*" || fixed) {
			parts = append(parts, field(text, unit, func(value string) string { return unit + " " + value }))
		}
		fixed = !strings.ContainsAny(text, "*/")
	}
	words := strings.Join(parts, " of ")
	if strings.HasPrefix(words, "every") {
		return words
	}
	return "at " + words
}

// field spells a list of values, ranges and steps.
func field(text, unit string, name func(string) string) string {
	var parts []string
	for part := range strings.SplitSeq(text, ",") {
		span, step, stepped := strings.Cut(part, "/")
		first, last, ranged := strings.Cut(span, "-")
		words := name(span)
		if ranged && first != "L" {
			words = name(first) + " through " + strings.TrimPrefix(name(last), unit+" ")
		}
		switch every := "every " + ordinal(number(step)) + " " + unit; {
		case span == "*" && number(step) <= 1:
			words = "every " + unit
		case span == "*":
			words = every
		case stepped:
			words = every + " from " + words
		}
		parts = append(parts, words)
	}
	return list(parts)
}

func dayOfMonth(text string) string {
	switch before, isBefore := strings.CutPrefix(text, "L-"); {
	case text == "L":
		return "the last day"
	case text == "LW":
		return "the last weekday"
	case isBefore:
		return "the " + ordinal(number(before)+1) + "-last day"
	case strings.HasSuffix(text, "W"):
		return "the weekday nearest day " + strings.TrimSuffix(text, "W")
	}
	return "day " + text
}

func weekday(text string) string {
	if day, isLast := strings.CutSuffix(text, "L"); isLast {
		return "the month's last " + weekday(strings.TrimSuffix(day, "#"))
	}
	if day, nth, isNth := strings.Cut(text, "#"); isNth {
		return "the month's " + ordinal(number(nth)) + " " + weekday(day)
	}
	return nameOf(text, time.Sunday, time.Saturday, time.Weekday(number(text)%7))
}

func month(text string) string {
	return nameOf(text, time.January, time.December, time.Month(number(text)))
}

// nameOf spells out an abbreviation such as JAN, or else the value that the text has as a number.
func nameOf[T interface {
	~int
	fmt.Stringer
}](text string, first, last, numbered T) string {
	for value := first; value <= last; value++ {
		if strings.EqualFold(value.String()[:3], text) {
			return value.String()
		}
	}
	return numbered.String()
}

func ordinal(n int) string {
	if last := n % 10; last >= 1 && last <= 3 && n/10 != 1 {
		return strconv.Itoa(n) + []string{"st", "nd", "rd"}[last-1]
	}
	return strconv.Itoa(n) + "th"
}

func list(parts []string) string {
	if len(parts) == 1 {
		return parts[0]
	}
	return strings.Join(parts[:len(parts)-1], ", ") + " and " + parts[len(parts)-1]
}
