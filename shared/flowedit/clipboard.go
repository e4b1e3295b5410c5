package flowedit

import (
	"errors"
	"slices"

	"headrace/shared/yamltext"
)

// Copy writes steps as a YAML list that stands alone: code that was kept in files is in it.
func (w *Workflow) Copy(ids []string) (string, error) {
	root := w.root
	for _, s := range w.steps {
		for _, key := range textKeys {
			if value := s.get("value", key); value != nil {
				root = root.Set(under(s.path, "value", key), yamltext.Text(w.text(value)))
			}
		}
	}
	var copied []*step
	var entries []*yamltext.Entry
	for _, s := range outlineOf(root).steps {
		if !slices.Contains(ids, s.id) || slices.ContainsFunc(copied, func(outer *step) bool { return outer.holds(s.in) }) {
			continue
		}
		entry := s.entry
		if s.in.isHandler() {
			entry = &yamltext.Entry{Value: entry.Value}
		}
		copied, entries = append(copied, s), append(entries, entry)
	}
	if entries == nil {
		return "", errors.New("there is no step to copy")
	}
	blank, _ := yamltext.Parse("") // an empty text always reads
	return blank.Write(&yamltext.Node{Kind: yamltext.Sequence, Entries: entries})
}

// Paste adds the steps in some YAML: a list of them, one, or a whole workflow. Those whose ids are
// taken get others, and read each other by these. It returns the ids of the outermost.
func (w *Workflow) Paste(text string, at StepPlace) (*Workflow, []string, error) {
	doc, err := yamltext.Parse(text)
	if err != nil {
		return nil, nil, errors.New("what was pasted is not YAML")
	}
	list := doc.Root
	if modules := list.Get("value", "modules"); modules != nil && list.Get("id") == nil {
		list = modules
	} else if list.Is(yamltext.Mapping) {
		list = yamltext.List(list)
	}
	if len(list.Items()) == 0 || slices.ContainsFunc(list.Entries, func(e *yamltext.Entry) bool { return e.Value.Get("id") == nil || e.Value.Get("value") == nil }) {
		return nil, nil, errors.New("what was pasted holds no steps; each needs an id and a value")
	}
	pasted := outlineOf((*yamltext.Node)(nil).Set([]string{"value", "modules"}, list))
	taken, fresh := w.takenIDs(), map[string]string{}
	for id := range pasted.takenIDs() {
		taken[id] = true
	}
	for _, s := range pasted.steps {
		if w.byID[s.id] != nil {
			fresh[s.id] = freeID(taken)
		}
	}
	steps := pasted.renamed(fresh).bodies[Top].steps
	for i, s := range steps {
		b, err := w.bodyAt(StepPlace{at.Parent, at.Index + i})
		if err != nil {
			return nil, nil, err
		}
		if w, err = w.insert(b, at.Index+i, s.entry); err != nil {
			return nil, nil, err
		}
	}
	return w, idsOf(steps), nil
}

// Duplicate puts a copy of a step after it.
func (w *Workflow) Duplicate(id string) (*Workflow, []string, error) {
	text, err := w.Copy([]string{id})
	if err != nil {
		return nil, nil, err
	}
	s := w.byID[id]
	return w.Paste(text, StepPlace{s.in.id, s.index + 1})
}
