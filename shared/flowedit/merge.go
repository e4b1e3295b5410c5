package flowedit

import (
	"maps"
	"slices"

	"headrace/shared/change"
	"headrace/shared/diag"
	"headrace/shared/openflow"
	"headrace/shared/yamltext"
)

// Merge returns a workflow's files with the edits that ours and theirs made to base, or else their
// conflicts. Steps are merged field by field, and code line by line.
func Merge(base, ours, theirs change.Files) (change.Files, []change.Conflict) {
	files, conflicts := MergeMarking(base, ours, theirs)
	if conflicts != nil {
		return nil, conflicts
	}
	return files, nil
}

// MergeMarking is Merge for a person who will settle the conflicts, which flow.yaml then has between git's markers.
func MergeMarking(base, ours, theirs change.Files) (change.Files, []change.Conflict) {
	merged, clashes := change.MergeFiles(InlineFiles(base), InlineFiles(ours), InlineFiles(theirs))
	text, conflicts := MergeText(base[flowFile], ours[flowFile], theirs[flowFile])
	files := change.Files{flowFile: text}
	maps.Copy(files, merged)
	return files, append(conflicts, clashes...)
}

// InlineFiles returns a workflow's files but for flow.yaml.
func InlineFiles(files change.Files) change.Files {
	files = maps.Clone(files)
	delete(files, flowFile)
	return files
}

// MergeText merges three versions of flow.yaml, by line if one does not read. If there are conflicts,
// the text has both sides of each between git's markers.
func MergeText(base, ours, theirs string) (string, []change.Conflict) {
	return change.TextMerger(mergeText).Merge(base, ours, theirs)
}

func mergeText(base, ours, theirs string) (string, []change.Conflict) {
	if merged, agreed := change.Choose(base, ours, theirs); agreed {
		return merged, nil
	}
	texts := three[string]{base, ours, theirs}
	w := each(texts, func(text string) *Workflow {
		opened, _ := Open(change.Files{flowFile: text}) // one that does not read is nil
		return opened
	})
	if !hasDistinctSteps(w.base) || !hasDistinctSteps(w.ours) || !hasDistinctSteps(w.theirs) {
		return change.MergeLines(flowFile, base, ours, theirs)
	}
	m := &merger{placed: map[string]int{}}
	m.align(each(w, func(w *Workflow) *outline { return w.outline }))
	root := m.value(spot{}, each(m.three, func(o *outline) *yamltext.Entry { return &yamltext.Entry{Value: o.root} }))
	m.checkSteps(outlineOf(root))
	doc, agreed := yamltext.MergeMargins(w.base.doc, w.ours.doc, w.theirs.doc)
	if !agreed {
		m.conflict(spot{}, "both sides changed the comments around %s", three[*yamltext.Entry]{})
	}
	if m.conflicts != nil {
		return change.MarkConflicts(base, ours, theirs), m.conflicts
	}
	merged, err := doc.Write(root)
	if err != nil {
		if merged, m.conflicts = change.MergeLines(flowFile, base, ours, theirs); m.conflicts != nil {
			return merged, m.conflicts
		}
	}
	if conflicts := m.jointErrors(merged); conflicts != nil {
		return change.MarkConflicts(base, ours, theirs), conflicts
	}
	return merged, nil
}

func hasDistinctSteps(w *Workflow) bool {
	return w != nil && w.root.Is(yamltext.Mapping) && !slices.ContainsFunc(w.steps, func(s *step) bool { return s.id != s.get("id").Scalar() })
}

// align gives each step one id in all three versions. A renaming is made in those that lack it, and
// a step of theirs gets another id if we gave its own to a different step.
func (m *merger) align(o three[*outline]) {
	ours, theirs := renames(o.base, o.ours), renames(o.base, o.theirs)
	taken, apart := o.ours.takenIDs(), map[string]string{}
	maps.Copy(taken, o.theirs.takenIDs())
	maps.Copy(taken, o.base.takenIDs())
	origin := func(renamed map[string]string, id string) string {
		for from, to := range renamed {
			if to == id {
				return from
			}
		}
		return ""
	}
	for _, s := range o.theirs.steps {
		twin := o.ours.byID[s.id]
		if twin == nil || o.base.byID[s.id] != nil || s.in.isHandler() {
			continue
		}
		from := origin(theirs, s.id)
		if from != origin(ours, s.id) || from == "" && (!yamltext.Equal(s.entry.Value, twin.entry.Value) || s.in.id != twin.in.id) {
			apart[s.id] = freeID(taken)
			if from != "" {
				theirs[from] = apart[s.id]
			}
		}
	}
	both := maps.Clone(theirs)
	for _, from := range slices.Sorted(maps.Keys(ours)) {
		if both[from] = ours[from]; theirs[from] != "" && theirs[from] != ours[from] {
			m.conflicts = append(m.conflicts, change.Conflict{
				File: flowFile, Node: ours[from], Message: "each side gave the step " + from + " a different id", Base: from, Ours: ours[from], Theirs: theirs[from],
			})
		}
	}
	m.three = three[*outline]{o.base.renamed(both), o.ours.renamed(theirs), o.theirs.renamed(apart).renamed(ours)}
}

// jointErrors reports the errors that neither edit has on its own.
func (m *merger) jointErrors(merged string) []change.Conflict {
	type finding struct{ step, code string }
	errorsIn := func(text string) []openflow.Diagnostic {
		flow, parsed := openflow.Parse(change.Files{flowFile: text})
		return slices.DeleteFunc(append(parsed, openflow.Check(flow, openflow.Facts{})...), func(d openflow.Diagnostic) bool { return d.Severity != diag.Error })
	}
	found := errorsIn(merged)
	if len(found) == 0 {
		return nil
	}
	known := map[finding]bool{}
	for _, side := range []*outline{m.ours, m.theirs} {
		for _, d := range errorsIn(side.root.JSON()) {
			known[finding{d.Step, d.Code}] = true
		}
	}
	for _, d := range found {
		if !known[finding{d.Step, d.Code}] {
			m.conflict(spot{step: d.Step}, "with both edits, in %s: "+d.Message.String(), m.versions(d.Step))
		}
	}
	return m.conflicts
}
