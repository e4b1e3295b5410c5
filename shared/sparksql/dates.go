package sparksql

import (
	"cmp"
	"regexp"
	"strings"
	"sync"
)

// formatPart matches a code of a date format, or the text between two.
var formatPart = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`%-?.|[^%]+`) })

// printedCodes gives Java's letters for the codes of the default SQL.
var printedCodes = map[string]string{
	"%Y": "yyyy", "%y": "yy", "%m": "MM", "%d": "dd", "%H": "HH", "%I": "hh", "%M": "mm", "%S": "ss", "%p": "a", "%j": "DDD",
	"%a": "EEE", "%A": "EEEE", "%b": "MMM", "%B": "MMMM", "%n": "SSSSSSSSS", "%f": "SSSSSS", "%g": "SSS",
	"%-d": "d", "%-m": "M", "%-H": "H", "%-I": "h", "%-M": "m", "%-S": "s", "%-j": "D",
}

// computedCodes have no letters in Spark.
var computedCodes = map[string]string{
	"%u": "string(weekday($0) + 1)", "%w": "string(dayofweek($0) - 1)",
	"%G": "string(extract(YEAROFWEEK FROM $0))", "%V": "lpad(weekofyear($0), 2, '0')",
	"%U": "lpad((dayofyear($0) + 7 - dayofweek($0)) div 7, 2, '0')", "%W": "lpad((dayofyear($0) + 6 - weekday($0)) div 7, 2, '0')",
}

// formatMoment names its value as seldom as it can: Spark writes out a constant wherever it is used.
func formatMoment(args []term) string {
	var parts []string
	letters := ""
	endLetters := func() {
		if letters != "" {
			parts, letters = append(parts, "date_format("+args[0].sql+", "+Quote(letters)+")"), ""
		}
	}
	for _, part := range formatPart().FindAllString(fixedText(args[1], "a date format"), -1) {
		next := printedCodes[part]
		if computedCodes[part] != "" {
			endLetters()
			parts = append(parts, fill(computedCodes[part], "", args[0].sql))
			continue
		} else if next == "" {
			next = quoted(plainPart(part))
		}
		if strings.HasSuffix(letters, next[:1]) { // they would run together
			endLetters()
		}
		letters += next
	}
	endLetters()
	return "concat(" + strings.Join(parts, ", ") + ")"
}

// quoted is plain text within a format of Java's.
func quoted(text string) string {
	if text = strings.ReplaceAll(text, "'", "''"); strings.Trim(text, "'") == "" {
		return text
	}
	return "'" + text + "'"
}

func plainPart(part string) string {
	if part[0] == '%' && part != "%%" {
		panic(unmatched("the date format code " + part))
	}
	return strings.ReplaceAll(part, "%%", "%")
}

// readCodes gives the letters that read a number of any width. They serve unless it touches another.
var readCodes = map[string]string{"%Y": "y", "%m": "M", "%d": "d", "%H": "H", "%I": "h", "%M": "m", "%S": "s"}

// parseMoment reads text by the first of some formats that fits.
func parseMoment(args []term) string {
	// Polars skips white space at the start, and takes any run of it for one space.
	text := `ltrim(regexp_replace(` + args[0].sql + `, '\\s+', ' '))`
	var readings []string
	for _, item := range args[1].items {
		format := fixedText(term{value: item}, "a date format")
		offsets := []string{""}
		if strings.Contains(format, "%z") {
			offsets = []string{"xxx", "xx", "x"}
		}
		for _, offset := range offsets {
			reading := "try_to_timestamp(el, " + Quote(javaFormat(format, offset)) + ")"
			if strings.Contains(format, "%y") { // Java's century starts in 2000
				reading = fill("if(year($0) >= 2070, $0 - INTERVAL 100 YEAR, $0)", "", reading)
			}
			readings = append(readings, reading)
		}
	}
	return "transform(array(" + text + "), el -> coalesce(" + strings.Join(readings, ", ") + "))[0]"
}

func javaFormat(format, offset string) string {
	parts := formatPart().FindAllString(strings.ReplaceAll(strings.Join(strings.Fields(format), " "), "%-", "%"), -1)
	isCode := func(i int) bool {
		return i >= 0 && i < len(parts) && parts[i][0] == '%' && !listed(" %z %p %b %B ", parts[i])
	}
	var out strings.Builder
	for i, part := range parts {
		switch {
		case part == "%z":
			out.WriteString(offset)
		case listed(" %a %A %j %% ", part) || computedCodes[part] != "":
			panic(unmatched("reading the date format code " + part))
		case part[0] != '%':
			out.WriteString(quoted(part))
		case isCode(i-1) || isCode(i+1):
			out.WriteString(printedCodes[part])
		default:
			out.WriteString(cmp.Or(readCodes[part], printedCodes[part]))
		}
	}
	return out.String()
}
