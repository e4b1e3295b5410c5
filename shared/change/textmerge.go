package change

import (
	"slices"
	"strings"

	"headrace/shared/check"
	"headrace/shared/graph"
)

const byteOrderMark = "\ufeff"

// TextMerger merges three versions of one file. If there are conflicts, the text has both sides of
// each between git's markers.
type TextMerger func(base, ours, theirs string) (string, []Conflict)

// MergeText merges three versions of a pipeline's code, step by step, or line by line if one does not parse.
func MergeText(base, ours, theirs string) (string, []Conflict) {
	return TextMerger(mergeCode).Merge(base, ours, theirs)
}

// Merge calls merge with plain line ends and no byte-order marks, and puts those back.
func (merge TextMerger) Merge(base, ours, theirs string) (string, []Conflict) {
	// A side that only changed the line ends or the byte-order mark has not touched every line.
	texts, newlines, marks := [3]string{base, ours, theirs}, [3]string{}, [3]string{}
	for i, text := range texts {
		if newlines[i] = "\n"; strings.Contains(text, "\n") && strings.Count(text, "\r\n") == strings.Count(text, "\n") {
			text, newlines[i] = strings.ReplaceAll(text, "\r\n", "\n"), "\r\n"
		}
		texts[i] = strings.TrimPrefix(text, byteOrderMark)
		marks[i] = text[:len(text)-len(texts[i])]
	}
	merged, conflicts := merge(texts[0], texts[1], texts[2])
	if newline, _ := Choose(newlines[0], newlines[1], newlines[2]); newline != "\n" {
		merged = (&document{newline: newline}).withNewlines(merged)
	}
	mark, _ := Choose(marks[0], marks[1], marks[2])
	return mark + merged, conflicts
}

func mergeCode(base, ours, theirs string) (string, []Conflict) {
	if merged, agreed := Choose(base, ours, theirs); agreed {
		return merged, nil
	}
	was := Open(Files{CodeFile: base}, check.Options{})
	our, their := was.Edited(Files{CodeFile: ours}), was.Edited(Files{CodeFile: theirs})
	if !graph.Parses(was.Program) || !graph.Parses(our.Program) || !graph.Parses(their.Program) {
		return MergeLines(CodeFile, base, ours, theirs)
	}
	merged, conflicts := Merge(was, our, their)
	if conflicts == nil {
		return merged.Text, nil
	}
	return MarkConflicts(base, ours, theirs), conflicts
}

// MarkConflicts returns the text to show for edits that are known to conflict.
func MarkConflicts(base, ours, theirs string) string {
	text, clashes := MergeLines("", base, ours, theirs)
	if clashes == nil {
		// The edits are on different lines, but do not go together, so a person has to look at each.
		return markDifferences(ours, theirs)
	}
	return text
}

// A hunk replaces the lines from start up to end of an earlier text.
type hunk struct {
	start, end int
	text       string
	theirs     bool
}

func hunksOf(before, after string, theirs bool) []hunk {
	var hunks []hunk
	lines, shift := slices.Collect(strings.Lines(after)), 0 // by which line numbers have grown so far
	for _, line := range compareLines(before, after) {
		at := line.Before - 1
		switch line.Kind {
		case Added:
			at = line.After - 1 - shift
		case Removed:
		default:
			continue
		}
		if len(hunks) == 0 || hunks[len(hunks)-1].end != at {
			hunks = append(hunks, hunk{start: at, end: at, theirs: theirs})
		}
		if last := &hunks[len(hunks)-1]; line.Kind == Added {
			last.text, shift = last.text+lines[line.After-1], shift+1
		} else {
			last.end, shift = last.end+1, shift-1
		}
	}
	return hunks
}

// MergeLines is the classic three-way merge, in which edits to the same or neighbouring lines conflict.
func MergeLines(file, base, ours, theirs string) (string, []Conflict) {
	return mergeLines(file, base, ours, theirs, markDifferences)
}

// MergePreferringTheirs is MergeLines with their side of each conflict in place of markers.
func MergePreferringTheirs(base, ours, theirs string) (string, []Conflict) {
	return mergeLines("", base, ours, theirs, func(_, their string) string { return their })
}

func mergeLines(file, base, ours, theirs string, settle func(our, their string) string) (string, []Conflict) {
	lines := slices.Collect(strings.Lines(base))
	hunks := slices.Concat(hunksOf(base, ours, false), hunksOf(base, theirs, true))
	slices.SortStableFunc(hunks, func(a, b hunk) int { return a.start - b.start })
	var out strings.Builder
	var conflicts []Conflict
	done := 0
	for len(hunks) > 0 {
		start, end, n := hunks[0].start, hunks[0].end, 1
		for ; n < len(hunks) && hunks[n].start <= end; n++ {
			end = max(end, hunks[n].end)
		}
		version := func(theirs bool) string {
			text, at := "", start
			for _, h := range hunks[:n] {
				if h.theirs == theirs {
					text, at = text+strings.Join(lines[at:h.start], "")+h.text, h.end
				}
			}
			return text + strings.Join(lines[at:end], "")
		}
		was, our, their := strings.Join(lines[start:end], ""), version(false), version(true)
		text, agreed := Choose(was, our, their)
		if !agreed {
			text = settle(our, their)
			conflicts = append(conflicts, Conflict{File: file, Message: "both sides changed the same lines", Base: was, Ours: our, Theirs: their})
		}
		out.WriteString(strings.Join(lines[done:start], "") + text)
		done, hunks = end, hunks[n:]
	}
	return out.String() + strings.Join(lines[done:], ""), conflicts
}

// markDifferences returns ours with markers around every place where theirs differs.
func markDifferences(ours, theirs string) string {
	var out strings.Builder
	lines, done := slices.Collect(strings.Lines(ours)), 0
	for _, h := range hunksOf(ours, theirs, true) {
		out.WriteString(strings.Join(lines[done:h.start], "") + marked(strings.Join(lines[h.start:h.end], ""), h.text))
		done = h.end
	}
	return out.String() + strings.Join(lines[done:], "")
}

func marked(ours, theirs string) string {
	ended := func(text string) string {
		if text != "" && !strings.HasSuffix(text, "\n") {
			return text + "\n"
		}
		return text
	}
	return "<<<<<<< ours\n" + ended(ours) + "=======\n" + ended(theirs) + ">>>>>>> theirs\n"
}
