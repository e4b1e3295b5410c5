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

	var merged Files
	var conflicts []Conflict
	if c.Before.file(CodeFile).exists && current.file(CodeFile).exists && c.After.file(CodeFile).exists {
		base := Open(c.Before, check.Options{Facts: facts})
		var pipeline *Pipeline
		if pipeline, conflicts = Merge(base, base.Edited(current), base.Edited(c.After)); conflicts == nil {
			merged = pipeline.Files()
		}
	} else if merged, conflicts = mergeFiles(c.Before, current, c.After); conflicts != nil {
		merged = nil
	}
	return merged, conflicts
}

// sameContent reports whether two versions differ at most in their layout.
func sameContent(a, b Files) bool { return len(differing(a, b)) == 0 }

// Choose is the three-way merge of one value. Where the sides disagree it gives ours.
func Choose[T comparable](base, ours, theirs T) (merged T, agreed bool) {
	if ours == base {
		return theirs, true
	}
	return ours, theirs == base || theirs == ours
}

// Merge returns a pipeline with the edits that ours and theirs made to base, or else their conflicts.
func Merge(base, ours, theirs *Pipeline) (*Pipeline, []Conflict) {
	files, clashes := mergeFiles(base.files, ours.files, theirs.files, CodeFile, LayoutFile)
	merged, conflicts := mergeSteps(base, ours, theirs)
	if conflicts = append(conflicts, clashes...); conflicts != nil {
		return nil, conflicts
	}
	merged = merged.placed(mergePositions(base, ours, theirs))
	merged.files = files
	return merged, nil
}

func mergeSteps(base, ours, theirs *Pipeline) (*Pipeline, []Conflict) {
	switch {
	case theirs.Text == base.Text || theirs.Text == ours.Text:
		return ours, nil
	case ours.Text == base.Text:
		return theirs, nil
	}
	doc, conflicts := mergeDocuments(base, ours, theirs)
	if conflicts != nil {
		return nil, conflicts
	}
	merged, _, err := ours.commit(doc)
	if err != nil {
		return nil, []Conflict{{File: CodeFile, Message: "with both edits, " + err.Error(), Base: base.Text, Ours: ours.Text, Theirs: theirs.Text}}
	}
	return merged, slices.Concat(lostComments(base, merged, ours, theirs), jointErrors(base, merged, ours, theirs))
}

func mergePositions(base, ours, theirs *Pipeline) map[string]graph.Position {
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
	return positions
}

// lostComments reports each comment that one side wrote and the merge has no place for.
func lostComments(base, merged, ours, theirs *Pipeline) []Conflict {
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
	for _, side := range []*Pipeline{ours, theirs} {
		for _, comment := range comments(side) {
			if accounted[comment] {
				continue
			}
			conflict := Conflict{File: CodeFile, Message: "both sides edited the place of the comment " + comment, Theirs: comment}
			if side == ours {
				conflict.Ours, conflict.Theirs = comment, ""
			}
			conflicts = append(conflicts, conflict)
		}
	}
	return conflicts
}

// jointErrors reports the errors that neither edit has on its own.
func jointErrors(base, merged, ours, theirs *Pipeline) []Conflict {
	newToTheirs := NewErrors(theirs, merged)
	var conflicts []Conflict
	for _, d := range NewErrors(ours, merged) {
		if slices.ContainsFunc(newToTheirs, func(other diag.Diagnostic) bool { return other.Span == d.Span }) {
			id := merged.finding(d).node
			conflicts = append(conflicts, Conflict{
				File: CodeFile, Node: id, Message: "with both edits: " + d.Message.String(),
				Base: base.codeOf(id), Ours: ours.codeOf(id), Theirs: theirs.codeOf(id),
			})
		}
	}
	return conflicts
}

// codeOf returns the code of a step or binding, or "" if the pipeline has none with that id.
// A step that is all of its statement comes with its name and input.
func (p *Pipeline) codeOf(id string) string {
	if step := p.Step(id); step != nil {
		if slices.ContainsFunc(p.Program.Steps, func(other *check.Step) bool { return other != step && other.Stmt == step.Stmt }) {
			return step.Span.Of(p.Text)
		}
		return p.Program.File.Stmts[step.Stmt].Span().Of(p.Text)
	}
	if node := nodesByID(p.Graph.Bindings)[id]; node != nil {
		return node.Span.Of(p.Text)
	}
	return ""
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
