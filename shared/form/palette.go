package form

import (
	"slices"
	"strings"

	"headrace/shared/ops"
)

// PaletteEntry is a step that can be added to a pipeline.
type PaletteEntry struct {
	// Op names the step to the edit that adds it.
	Op string `json:"op"`
	// NodeOp is what the graph calls such a step.
	NodeOp   string `json:"node_op"`
	Title    string `json:"title"`
	Category string `json:"category"`
	Doc      string `json:"doc"`
	// Words are what else a person might search for, separated by spaces.
	Words string `json:"words"`
	// Inputs is the least number of frames that the step takes.
	Inputs int `json:"inputs"`
	// Common marks the steps that most pipelines are made of.
	Common bool `json:"common,omitempty"`
}

// categories rewords the sections of the reference that are not named for what an analyst does.
var categories = map[string]string{
	"Inline tables and parameters": "Reading files",
	"Flowfile's own steps":         "Reshaping",
}

// Palette lists every step, the common ones first.
func Palette() []PaletteEntry {
	var entries []PaletteEntry
	for _, section := range ops.Sections() {
		category := section.Title
		if reworded, ok := categories[category]; ok {
			category = reworded
		}
		for i := range section.Ops {
			if calls := callsOf(&section.Ops[i]); calls != nil {
				entries = append(entries, paletteEntry(calls, category))
			}
		}
	}
	rank := func(entry PaletteEntry) int {
		if entry.Common {
			return slices.Index(commonSteps, entry.Op)
		}
		return len(commonSteps)
	}
	slices.SortStableFunc(entries, func(a, b PaletteEntry) int { return rank(a) - rank(b) })
	return entries
}

// callsOf returns the calls that make up the step that an operation stands for, or nil if it stands for none.
func callsOf(op *ops.Op) []*ops.Op {
	groupBy, agg := ops.Lookup("frame", "group_by"), ops.Lookup("group_by", "agg")
	switch {
	case op.Receiver() == "group_by":
		return []*ops.Op{groupBy, op}
	case op.Gives == "group_by" && op != groupBy:
		return []*ops.Op{op, agg}
	case op.IsStep():
		return []*ops.Op{op}
	default:
		return nil
	}
}

func paletteEntry(calls []*ops.Op, category string) PaletteEntry {
	first := calls[0]
	entry := PaletteEntry{Op: first.Name, NodeOp: first.Method(), Category: category, Doc: first.Doc}
	words := first.Methods()
	if len(calls) > 1 {
		entry.NodeOp += "." + calls[1].Method()
		entry.Op, words = entry.NodeOp, append(words, calls[1].Methods()...)
		if first.Method() == "group_by" {
			entry.Doc = calls[1].Doc
		}
	}
	wording := stepWordings[entry.Op]
	entry.Title, entry.Common = wording.title, slices.Contains(commonSteps, entry.Op)
	if entry.Title == "" {
		entry.Title = sentence(strings.ReplaceAll(entry.NodeOp, ".", ", "))
	}
	if wording.doc != "" {
		entry.Doc = wording.doc
	}
	entry.Words = strings.Join(append(words, strings.Fields(wording.words)...), " ")
	if first.Receiver() == "frame" {
		entry.Inputs++
	}
	for _, param := range first.Params() {
		if takesFrames(param) {
			entry.Inputs++
		}
	}
	return entry
}

func takesFrames(param ops.Param) bool {
	return param.Kind == ops.FrameParam || param.Kind == ops.FramesParam
}

// sentence turns a name such as "skip_rows" into "Skip rows".
func sentence(name string) string {
	if name == "" {
		return ""
	}
	return strings.ToUpper(name[:1]) + strings.ReplaceAll(name[1:], "_", " ")
}
