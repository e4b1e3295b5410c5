package diag

import (
	"fmt"
	"strings"
)

// Text is a message that remembers which of its parts came from the user's
// data, so that they can be withheld from a model.
type Text []Part

// Part is a run of a Text.
type Part struct {
	Text     string `json:"text"`
	FromData bool   `json:"from_data,omitempty"`
}

// Data marks value as read from a cell.
func Data(value string) Text { return Text{{Text: value, FromData: true}} }

// Textf fills each %s or %q of format with the next argument. A Text argument
// keeps its marks; any other is printed as ordinary text. %q adds quotes.
func Textf(format string, args ...any) Text {
	var text Text
	for _, arg := range args {
		at := nextVerb(format)
		if at < 0 {
			break
		}
		quote := ""
		if format[at+1] == 'q' {
			quote = `"`
		}
		text = append(text, Part{Text: format[:at] + quote})
		if marked, ok := arg.(Text); ok {
			text = append(text, marked...)
		} else {
			text = append(text, Part{Text: fmt.Sprint(arg)})
		}
		format = quote + format[at+2:]
	}
	return append(text, Part{Text: format})
}

func nextVerb(format string) int {
	for i := 0; i+1 < len(format); i++ {
		if format[i] == '%' && (format[i+1] == 's' || format[i+1] == 'q') {
			return i
		}
	}
	return -1
}

// Join puts separator between the items.
func Join(items []Text, separator string) Text {
	var text Text
	for i, item := range items {
		if i > 0 {
			text = append(text, Part{Text: separator})
		}
		text = append(text, item...)
	}
	return text
}

// String returns the text as its owner sees it, data included.
func (t Text) String() string { return t.Masked(func(value string) string { return value }) }

// Masked returns the text with each part that came from data replaced by mask's result.
func (t Text) Masked(mask func(value string) string) string {
	var out strings.Builder
	for _, part := range t {
		if part.FromData {
			out.WriteString(mask(part.Text))
		} else {
			out.WriteString(part.Text)
		}
	}
	return out.String()
}
