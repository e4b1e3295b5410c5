package change

import (
	"strings"
)

// FileDiff is what differs in one file.
type FileDiff struct {
	Name  string `json:"name"`
	Kind  Kind   `json:"kind" enum:"added,removed,changed"`
	Lines []Line `json:"lines" doc:"The changed lines with a little context."`
}

// CompareFiles compares two versions of any item line by line, in order of file name.
func CompareFiles(before, after Files) []FileDiff {
	diffs := []FileDiff{}
	for _, name := range keysOf(before, after) {
		was, is := before.file(name), after.file(name)
		if was == is {
			continue
		}
		diff := FileDiff{Name: name, Kind: Changed, Lines: compareLines(was.text, is.text)}
		if !was.exists {
			diff.Kind = Added
		} else if !is.exists {
			diff.Kind = Removed
		}
		diffs = append(diffs, diff)
	}
	return diffs
}

// DescribeFiles says in a few words which files differ.
func DescribeFiles(before, after Files) string {
	verbs := map[Kind]string{Added: "adds ", Removed: "removes ", Changed: "edits "}
	var parts []string
	for _, diff := range CompareFiles(before, after) {
		parts = append(parts, verbs[diff.Kind]+diff.Name)
	}
	if len(parts) == 0 {
		return "no changes"
	}
	return strings.Join(parts, ", ")
}

// MergeFiles merges three versions of any item line by line. If there are conflicts, the files
// have both sides of each between git's markers, and keep a file that only one side removed.
func MergeFiles(base, ours, theirs Files) (Files, []Conflict) {
	merged := Files{}
	var conflicts []Conflict
	for _, name := range keysOf(ours, theirs) {
		was, our, their := base.file(name), ours.file(name), theirs.file(name)
		chosen, agreed := Choose(was, our, their)
		switch {
		case agreed:
		case our.exists && their.exists:
			var clashes []Conflict
			chosen.text, clashes = TextMerger(func(base, ours, theirs string) (string, []Conflict) {
				return MergeLines(name, base, ours, theirs)
			}).Merge(was.text, our.text, their.text)
			conflicts = append(conflicts, clashes...)
		default:
			chosen = file{our.text + their.text, true}
			conflicts = append(conflicts, Conflict{
				File: name, Message: "one side removed " + name + ", which the other changed", Base: was.text, Ours: our.text, Theirs: their.text,
			})
		}
		if chosen.exists {
			merged[name] = chosen.text
		}
	}
	return merged, conflicts
}

// MarkPipeline returns a pipeline whose code has the conflicts of a merge between git's markers.
// It has no layout, so that one is carried over when it is saved.
func MarkPipeline(base, ours, theirs Files) Files {
	marked, _ := mergeFiles(base, ours, theirs, CodeFile, LayoutFile)
	marked[CodeFile], _ = MergeText(base[CodeFile], ours[CodeFile], theirs[CodeFile])
	return marked
}
