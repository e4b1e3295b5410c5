package agent

import "strings"

// gapBytes are shown around a cursor, three quarters of them before it.
const gapBytes = 6000

// CursorMark stands for the cursor in a gap's excerpt.
const CursorMark = "<CURSOR>"

// Gap is all that a model sees of code that is being typed, whether it fills in the middle or is asked in words.
type Gap struct{ Before, After string }

// GapAt returns as much of the code around a cursor as suits a window of so many tokens.
func GapAt(before, after string, window int) Gap {
	bytes := min(gapBytes, window*3/4) // in dense code a byte is nearly a token
	return Gap{
		Before: strings.ToValidUTF8(before[max(len(before)-bytes*3/4, 0):], ""),
		After:  strings.ToValidUTF8(after[:min(len(after), bytes/4)], ""),
	}
}

// Excerpt shows the gap to a model that cannot fill in the middle.
func (g Gap) Excerpt(language string) Excerpt {
	return Excerpt{Title: "The code", Language: language, Text: g.Before + CursorMark + g.After, Cut: KeepAll}
}
