package change

import (
	"maps"
	"slices"
	"strings"

	"headrace/shared/check"
	"headrace/shared/diag"
	"headrace/shared/graph"
	"headrace/shared/plan"
)

// Conflict is a place where two edits cannot both be kept.
type Conflict struct {
	File string `json:"file,omitempty"`
	// Node and Param say which step or binding, and which of its settings, where that is known.
	Node    string `json:"node,omitempty"`
	Param   string `json:"param,omitempty"`
	Message string `json:"message"`
	// Base, Ours and Theirs are the code in question in each version, and empty in one that lacks it.
	Base   string `json:"base,omitempty"`
	Ours   string `json:"ours,omitempty"`
	Theirs string `json:"theirs,omitempty"`
}

// Onto returns the files that the item has once c is applied to current. If current has drifted
// from c.Before, both edits are kept, or there are conflicts and no files: neither is ever dropped.
// Moving a node is never a conflict. Facts, if any, sharpen the check of the merged code.
func (c ItemChange) Onto(current Files, facts plan.Facts) (Files, []Conflict) {
	switch {
	case maps.Equal(current, c.Before):
		return c.After, nil
	case sameContent(c.Before, c.After) && len(current) == 0, len(c.After) == 0 && len(current) == 0:
		return nil, nil
	case len(current) == 0:
		return nil, []Conflict{{Message: "the item has been deleted in the meantime"}}
	case len(c.After) == 0 && sameContent(current, c.Before):
		return nil, nil
	case len(c.After) == 0:
		return nil, []Conflict{{Message: "the item is to be deleted, but has been edited in the meantime"}}
	}

	merged, conflicts := Files{}, []Conflict(nil)
	_, isPipeline := c.Before[CodeFile]
	_, stillPipeline := current[CodeFile]
	_, staysPipeline := c.After[CodeFile]
	if isPipeline && stillPipeline && staysPipeline {
		base := Open(c.Before, check.Options{Facts: facts})
		var pipeline Files
		pipeline, conflicts = mergePipelines(base, base.Edited(current), base.Edited(c.After))
		merged[CodeFile], merged[LayoutFile] = pipeline[CodeFile], pipeline[LayoutFile]
	}
	for _, name := range fileNames(current, c.After) {
		if _, done := merged[name]; done {
			continue
		}
		chosen, agreed := pick(c.Before.file(name), current.file(name), c.After.file(name))
		if !agreed && name != LayoutFile {
			conflicts = append(conflicts, Conflict{File: name, Message: "both sides changed " + name})
		}
		if chosen.exists {
			merged[name] = chosen.text
		}
	}
	if conflicts != nil {
		return nil, conflicts
	}
	return merged, nil
}

type file struct {
	text   string
	exists bool
}

func (f Files) file(name string) file {
	text, exists := f[name]
	return file{text, exists}
}

func fileNames(a, b Files) []string {
	return slices.Compact(slices.Sorted(slices.Values(slices.AppendSeq(slices.Collect(maps.Keys(a)), maps.Keys(b)))))
}

// sameContent reports whether two versions differ at most in their layout.
func sameContent(a, b Files) bool {
	return !slices.ContainsFunc(fileNames(a, b), func(name string) bool { return name != LayoutFile && a.file(name) != b.file(name) })
}

// pick is the three-way merge of one value. Where the sides disagree it gives ours.
func pick[T comparable](base, ours, theirs T) (merged T, agreed bool) {
	if ours == base {
		return theirs, true
	}
	return ours, theirs == base || theirs == ours
}

func mergePipelines(base, ours, theirs *Pipeline) (Files, []Conflict) {
	merged := ours
	switch {
	case theirs.Text == base.Text || theirs.Text == ours.Text:
	case ours.Text == base.Text:
		merged = theirs
	default:
		doc, conflicts := mergeDocuments(base, ours, theirs)
		if conflicts != nil {
			return nil, conflicts
		}
		var err error
		if merged, _, err = ours.commit(doc); err != nil {
			return nil, []Conflict{{File: CodeFile, Message: "with both edits, " + err.Error()}}
		}
		if conflicts = slices.Concat(lostComments(base, merged, ours, theirs), jointErrors(merged, ours, theirs)); conflicts != nil {
			return nil, conflicts
		}
	}
	positions, basePositions := theirs.sidecar.Positions(), base.sidecar.Positions()
	ourPositions := ours.sidecar.Positions()
	for id, was := range basePositions {
		// A node that we put back under automatic layout stays there, unless they moved it.
		if _, placed := ourPositions[id]; !placed && positions[id] == was {
			delete(positions, id)
		}
	}
	for id, position := range ourPositions {
		if was, placed := basePositions[id]; !placed || position != was {
			positions[id] = position
		}
	}
	return merged.placed(positions), nil
}

// lostComments reports each comment that one side wrote and the merge has no place for.
func lostComments(base, merged *Pipeline, sides ...*Pipeline) []Conflict {
	comments := func(p *Pipeline) []string {
		var all []string
		for _, span := range p.Program.File.Comments {
			all = append(all, strings.TrimSpace(span.Of(p.Text)))
		}
		return all
	}
	accounted := map[string]bool{}
	for _, comment := range slices.Concat(comments(base), comments(merged)) {
		accounted[comment] = true
	}
	var conflicts []Conflict
	for _, side := range sides {
		for _, comment := range comments(side) {
			if !accounted[comment] {
				conflicts = append(conflicts, Conflict{File: CodeFile, Message: "both sides edited the place of the comment " + comment})
			}
		}
	}
	return conflicts
}

// jointErrors reports the errors that neither edit has on its own.
func jointErrors(merged, ours, theirs *Pipeline) []Conflict {
	newToTheirs := NewErrors(theirs, merged)
	var conflicts []Conflict
	for _, d := range NewErrors(ours, merged) {
		if slices.ContainsFunc(newToTheirs, func(other diag.Diagnostic) bool { return other.Span == d.Span }) {
			conflicts = append(conflicts, Conflict{File: CodeFile, Node: merged.finding(d).node, Message: "with both edits: " + d.Message.String()})
		}
	}
	return conflicts
}

// title names a node in a message.
func title(node *graph.Node) string {
	switch {
	case node.Op == graph.BindingOp:
		return node.Name
	case node.Name != "":
		return "the " + node.Op + " step " + node.Name
	default:
		return "a " + node.Op + " step"
	}
}
