package author

import (
	"slices"
	"strings"
)

// Replacement swaps a text that occurs once for another.
type Replacement struct {
	Old string `json:"old"`
	New string `json:"new"`
}

// patched applies edits to the model's own latest text or, if they do not fit that, to the item as it is shown.
func patched(craft Craft, known *sighting, part string, edits []Replacement) (Writing, error) {
	var misfit error
	if known.wrote != nil && known.wrote.Part == part {
		text := *known.wrote
		if text.Code, misfit = Replace(text.Code, edits); misfit == nil {
			return text, nil
		}
	}
	if known.Files == nil && misfit == nil {
		misfit = mistake("there is no %s", known.Ref)
	}
	if known.Files == nil {
		return Writing{}, misfit
	}
	shown, err := craft.Text(known.Item, part)
	if err != nil {
		return Writing{}, err
	}
	code, err := Replace(shown.Text, edits)
	return Writing{Code: code, Part: part}, err
}

// Replace applies edits in order. An old text that is not found is looked for again as whole lines at any indent.
func Replace(text string, edits []Replacement) (string, error) {
	for i, edit := range edits {
		if strings.Contains(text, "\r\n") {
			toCRLF := strings.NewReplacer("\r\n", "\r\n", "\n", "\r\n")
			edit = Replacement{toCRLF.Replace(edit.Old), toCRLF.Replace(edit.New)}
		}
		if !strings.Contains(text, edit.Old) {
			edit = reindented(text, edit)
		}
		switch count := strings.Count(text, edit.Old); {
		case count == 0:
			return "", mistake("the old text of edit %d is not there; read the item, and copy the text exactly", i+1)
		case count > 1:
			return "", mistake("the old text of edit %d occurs %d times; quote more of what is around it", i+1, count)
		}
		text = strings.Replace(text, edit.Old, edit.New, 1)
	}
	return text, nil
}

// reindented returns the edit at the one deeper indent at which its old text is found, if there is one.
func reindented(text string, edit Replacement) Replacement {
	var found []Replacement
	tried := map[string]bool{}
	for line := range strings.Lines(text) {
		indent := line[:len(line)-len(strings.TrimLeft(line, " \t"))]
		for ; indent != "" && !tried[indent]; indent = indent[1:] {
			tried[indent] = true
			if old := indented(edit.Old, indent); strings.Contains("\n"+text, "\n"+old) {
				found = append(found, Replacement{old, indented(edit.New, indent)})
			}
		}
	}
	if len(found) == 1 {
		return found[0]
	}
	return edit
}

func indented(text, indent string) string {
	lines := slices.Collect(strings.Lines(text))
	for i, line := range lines {
		if strings.TrimSpace(line) != "" {
			lines[i] = indent + line
		}
	}
	return strings.Join(lines, "")
}
