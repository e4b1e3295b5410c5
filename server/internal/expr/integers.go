package expr

import (
	"iter"
	"strconv"
	"strings"
)

// safeDigits is how many digits a JavaScript number always holds exactly.
const safeDigits = 15

// wideIntegers lets integers beyond 2^53, such as ids, pass through JavaScript unchanged. It maps
// how JavaScript prints each one to its true digits, or to "" if two of them print the same.
type wideIntegers map[string]string

// note takes in the integers of a value that JavaScript is about to read.
func (w *wideIntegers) note(json string) {
	inString, scanned := false, 0
	for start, end := range longDigitRuns(json) {
		for ; scanned < start; scanned++ {
			switch json[scanned] {
			case '\\':
				scanned++
			case '"':
				inString = !inString
			}
		}
		if inString {
			continue
		}
		digits := json[start:end]
		rounded, _ := strconv.ParseFloat(digits, 64)
		printed := strconv.FormatFloat(rounded, 'f', -1, 64)
		if *w == nil {
			*w = wideIntegers{}
		}
		if earlier, seen := (*w)[printed]; seen && earlier != digits {
			digits = ""
		}
		(*w)[printed] = digits
	}
}

// restore puts the true digits back into a result, in its numbers and its texts.
func (w wideIntegers) restore(json string) (string, error) {
	if len(w) == 0 {
		return json, nil
	}
	var out strings.Builder
	done := 0
	for start, end := range longDigitRuns(json) {
		digits, known := w[json[start:end]]
		if known && digits == "" {
			return "", &Error{"RangeError", "JavaScript cannot tell apart two of the integers above 2^53 that this reads; pass them by a plain path, or as text"}
		}
		if known {
			out.WriteString(json[done:start])
			out.WriteString(digits)
			done = end
		}
	}
	return out.String() + json[done:], nil
}

// longDigitRuns yields the start and end of each integer that has more than safeDigits.
func longDigitRuns(text string) iter.Seq2[int, int] {
	return func(yield func(int, int) bool) {
		start := 0
		for at := range len(text) + 1 {
			if at < len(text) && '0' <= text[at] && text[at] <= '9' {
				continue
			}
			if at-start > safeDigits && !strings.HasSuffix(text[:start], ".") && !yield(start, at) {
				return
			}
			start = at + 1
		}
	}
}
