package change

import (
	"strconv"
	"strings"

	"github.com/rogpeppe/go-internal/diff"
)

// Line is a line of code, with its number from 1 on each side that has it.
type Line struct {
	Kind   Kind   `json:"kind" enum:"added,removed,kept"`
	Text   string `json:"text"`
	Before int    `json:"before,omitempty"`
	After  int    `json:"after,omitempty"`
}

// Unified returns the hunks of a unified diff, without its header.
func Unified(before, after string) string {
	const headerLines = 3
	parts := strings.SplitN(string(diff.Diff("before", []byte(before), "after", []byte(after))), "\n", headerLines+1)
	return parts[len(parts)-1]
}

// compareLines reads a unified diff into lines.
func compareLines(before, after string) []Line {
	lines, next := []Line{}, Line{}
	for text := range strings.Lines(Unified(before, after)) {
		line := Line{Text: strings.TrimRight(text[1:], "\r\n")}
		switch text[0] {
		case '@': // @@ -1,4 +1,5 @@
			fields := strings.FieldsFunc(text, func(r rune) bool { return r < '0' || r > '9' })
			next.Before, _ = strconv.Atoi(fields[0])
			next.After, _ = strconv.Atoi(fields[2])
			continue
		case '-':
			line.Kind, line.Before = Removed, next.Before
			next.Before++
		case '+':
			line.Kind, line.After = Added, next.After
			next.After++
		case ' ':
			line.Kind, line.Before, line.After = Kept, next.Before, next.After
			next.Before++
			next.After++
		default: // the note that a file has no final line end
			continue
		}
		lines = append(lines, line)
	}
	return lines
}
