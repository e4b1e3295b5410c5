package change

import (
	"maps"
	"slices"

	"headrace/shared/check"
	"headrace/shared/diag"
	"headrace/shared/graph"
)

// The files of a pipeline.
const (
	CodeFile   = "pipeline.py"
	LayoutFile = "layout.json" // step ids and canvas positions; may be missing or stale
	ChartsFile = "charts.json" // an object with a member for each chart; may be missing
)

// Pipeline is a pipeline's files, checked and projected onto a graph.
type Pipeline struct {
	Text    string
	Program *check.Program
	// Graph.Nodes[i] is Program.Steps[i].
	Graph *graph.Graph

	files   Files
	options check.Options
	sidecar graph.Sidecar
	layout  string // the text of sidecar
}

// Open checks a pipeline. If its text has been edited since its layout was written,
// ids and positions are carried over by matching steps.
func Open(files Files, options check.Options) *Pipeline {
	return project(check.Check(files[CodeFile], options), files[LayoutFile], graph.ReadSidecar).pipeline(files, options)
}

func (p *projection) pipeline(files Files, options check.Options) *Pipeline {
	return &Pipeline{
		Text: p.program.File.Text, Program: p.program, Graph: p.graph,
		files: files, options: options, sidecar: p.sidecar, layout: p.layout,
	}
}

// Edited opens another version of the pipeline with the same options. If that
// version has no layout, its ids are carried over from this one.
func (p *Pipeline) Edited(files Files) *Pipeline {
	program, layout, read := p.Program, files[LayoutFile], graph.ReadSidecar
	if files[CodeFile] != p.Text {
		program = check.Check(files[CodeFile], p.options)
	}
	if layout == "" || layout == p.layout {
		layout, read = p.layout, func(string) graph.Sidecar { return p.sidecar }
	}
	return project(program, layout, read).pipeline(files, p.options)
}

// Files returns the pipeline's files, with the layout brought up to date.
func (p *Pipeline) Files() Files {
	files := Files{}
	maps.Copy(files, p.files)
	files[CodeFile], files[LayoutFile] = p.Text, p.layout
	return files
}

// Step returns the step that has an id, or nil.
func (p *Pipeline) Step(id string) *check.Step {
	if i := slices.IndexFunc(p.Graph.Nodes, func(node graph.Node) bool { return node.ID == id }); i >= 0 {
		return p.Program.Steps[i]
	}
	return nil
}

// NameOf returns the variable that a frame of the pipeline is assigned to, if there is one.
func (p *Pipeline) NameOf(frame *check.Frame) string {
	if outputs := p.Graph.Nodes[frame.Step.Index].Outputs; frame.Port < len(outputs) {
		return outputs[frame.Port].Name
	}
	return ""
}

// node returns the node of a step that the pipeline is known to have.
func (p *Pipeline) node(id string) *graph.Node { return &p.Graph.Nodes[p.Step(id).Index] }

// Move returns the files with the given nodes placed on the canvas.
func (p *Pipeline) Move(positions map[string]graph.Position) Files { return p.Files().Moved(positions) }

// Moved returns a pipeline's files, whose layout is up to date, with the given nodes placed. Unknown ids are ignored.
func (f Files) Moved(positions map[string]graph.Position) Files {
	sidecar, moved := graph.ReadSidecar(f[LayoutFile]), maps.Clone(f)
	all := sidecar.Positions()
	maps.Copy(all, positions)
	moved[LayoutFile] = sidecar.Placed(all).String()
	return moved
}

// Tidy returns the files with every position forgotten, which leaves the layout to the canvas.
func (p *Pipeline) Tidy() Files { return p.placed(nil).Files() }

// placed returns the pipeline with these positions, and no others, in its files.
func (p *Pipeline) placed(positions map[string]graph.Position) *Pipeline {
	placed := *p
	if !maps.Equal(positions, p.sidecar.Positions()) {
		placed.sidecar = p.sidecar.Placed(positions)
		placed.layout = placed.sidecar.String()
	}
	return &placed
}

// NewErrors returns the errors that after has and before did not. A change that
// adds none may be accepted. Both should have been opened with the same options.
func NewErrors(before, after *Pipeline) []diag.Diagnostic {
	return slices.DeleteFunc(newFindings(before, after), func(d diag.Diagnostic) bool { return d.Severity != diag.Error })
}

// finding identifies a diagnostic across edits. Its message would not: it may
// name variables or list columns, which change while the mistake stays.
type finding struct{ node, code, subject string }

func (p *Pipeline) finding(d diag.Diagnostic) finding {
	found := finding{code: d.Code, subject: d.Span.Of(p.Text)}
	if node := p.Graph.At(d.Span); node != nil {
		found.node = node.ID
	}
	return found
}

func newFindings(before, after *Pipeline) []diag.Diagnostic {
	known := map[finding]int{}
	for _, d := range before.Program.Diagnostics {
		known[before.finding(d)]++
	}
	var added []diag.Diagnostic
	for _, d := range after.Program.Diagnostics {
		if found := after.finding(d); known[found] > 0 {
			known[found]--
		} else {
			added = append(added, d)
		}
	}
	return added
}
