package lang

import (
	"errors"
	"maps"

	"headrace/shared/change"
	"headrace/shared/check"
	"headrace/shared/graph"
	"headrace/shared/plan"
	"headrace/shared/suggest"
)

// EditRequest asks for one structured edit. Move may come alone or with any other.
type EditRequest struct {
	Files change.Files `json:"files"`
	Facts plan.Facts   `json:"facts,omitempty"`
	// Move places nodes on the canvas, by id. Unknown ids are ignored.
	Move map[string]graph.Position `json:"move,omitempty"`
	// Tidy forgets every position.
	Tidy         bool          `json:"tidy,omitempty"`
	SetArguments *SetArguments `json:"set_arguments,omitempty"`
	AddReader    *AddReader    `json:"add_reader,omitempty"`
	AddStep      *AddStep      `json:"add_step,omitempty"`
	Take         *Take         `json:"take,omitempty"`
	Connect      *Connect      `json:"connect,omitempty"`
	Disconnect   *change.Slot  `json:"disconnect,omitempty"`
	Delete       *Delete       `json:"delete,omitempty"`
	Paste        *Paste        `json:"paste,omitempty"`
	Rename       *Rename       `json:"rename,omitempty"`
	Describe     *SetCaption   `json:"describe,omitempty"`
	SetResult    *graph.Port   `json:"set_result,omitempty"`
	// SetEngine names the Spark resource that the pipeline runs on, or is empty for the server itself.
	SetEngine *string `json:"set_engine,omitempty"`
	// Reply is code in the form that a model writes.
	Reply string `json:"reply,omitempty"`
}

// SetArguments sets arguments of a step. Empty code removes one.
type SetArguments struct {
	Node      string        `json:"node"`
	Arguments []plan.Remedy `json:"arguments"`
}

// AddReader adds a step that reads a file, with any arguments that are to be pinned.
type AddReader struct {
	Path      string          `json:"path"`
	Format    string          `json:"format" enum:"csv,parquet,excel,json,ndjson"`
	Arguments []plan.Remedy   `json:"arguments,omitempty"`
	Position  *graph.Position `json:"position,omitempty"`
}

// AddStep adds a step. What it needs and is not given is written as `...`.
type AddStep struct {
	// Op is as the palette has it: "frame.filter", "ff.concat" or "group_by.agg".
	Op    string      `json:"op"`
	Input *graph.Port `json:"input,omitempty"`
	// Before puts the step on the edge that ends there, in place of Input.
	Before    *change.Slot    `json:"before,omitempty"`
	Arguments []plan.Remedy   `json:"arguments,omitempty"`
	Position  *graph.Position `json:"position,omitempty"`
}

// Take adds a step that was suggested, with the reader that it may need.
type Take struct {
	After graph.Port       `json:"after"`
	Step  suggest.NextStep `json:"step"`
}

// Connect makes an output one of a step's inputs.
type Connect struct {
	From graph.Port `json:"from"`
	Node string     `json:"node"`
	Slot int        `json:"slot"`
}

// Delete removes steps, and connects what read each to its first input.
type Delete struct {
	Nodes []string `json:"nodes"`
}

// Paste adds the steps of some code. Position places the first; the rest are left to the canvas.
type Paste struct {
	Code     string          `json:"code"`
	Position *graph.Position `json:"position,omitempty"`
}

// Rename names a step or a binding. Any text will do: it is made into a variable's name.
type Rename struct {
	Node string `json:"node"`
	Name string `json:"name"`
}

// SetCaption sets a step's description, or clears it with no text.
type SetCaption struct {
	Node string `json:"node"`
	Text string `json:"text"`
}

// EditResponse is a pipeline after an edit.
type EditResponse struct {
	Files change.Files `json:"files"`
	// Nodes are the ids of the steps that the edit added, and Node is the last of them.
	Nodes []string `json:"nodes"`
	Node  string   `json:"node,omitempty"`
}

// Edit makes a structured edit. An error says why the request cannot be met.
func Edit(request EditRequest) (EditResponse, error) {
	if n := request.edits(); n > 1 || n == 0 && request.Move == nil {
		return EditResponse{}, errors.New("a request needs exactly one edit, such as add_step or connect; only move may come with another")
	}
	files, added, err := request.apply(change.Open(request.Files, check.Options{Facts: request.Facts}))
	if err != nil {
		return EditResponse{}, err
	}
	response := EditResponse{Files: files, Nodes: append([]string{}, added...)}
	positions := map[string]graph.Position{}
	if !request.Tidy {
		maps.Copy(positions, request.Move)
	}
	if len(added) > 0 {
		response.Node = added[len(added)-1]
		if position := request.position(); position != nil {
			positions[added[0]] = *position
		}
	}
	if len(positions) > 0 {
		response.Files = files.Moved(positions)
	}
	return response, nil
}

// edits counts the edits that are asked for, besides Move.
func (r EditRequest) edits() (n int) {
	for _, asked := range []bool{
		r.Tidy, r.SetArguments != nil, r.AddReader != nil, r.AddStep != nil, r.Take != nil, r.Connect != nil, r.Disconnect != nil,
		r.Delete != nil, r.Paste != nil, r.Rename != nil, r.Describe != nil, r.SetResult != nil, r.SetEngine != nil, r.Reply != "",
	} {
		if asked {
			n++
		}
	}
	return n
}

func (r EditRequest) apply(p *change.Pipeline) (files change.Files, added []string, err error) {
	var id string
	switch {
	case r.AddReader != nil:
		files, id, err = p.AddReader(r.AddReader.Path, r.AddReader.Format, r.AddReader.Arguments)
		added = []string{id}
	case r.AddStep != nil:
		files, id, err = p.AddStep(change.NewStep{Op: r.AddStep.Op, Input: r.AddStep.Input, Before: r.AddStep.Before, Arguments: r.AddStep.Arguments})
		added = []string{id}
	case r.Take != nil:
		files, added, err = suggest.Take(p, r.Take.After, r.Take.Step)
	case r.Paste != nil:
		files, added, err = p.Paste(r.Paste.Code)
	case r.SetArguments != nil:
		files, err = p.SetArguments(r.SetArguments.Node, r.SetArguments.Arguments)
	case r.Connect != nil:
		files, err = p.Connect(r.Connect.From, change.Slot{Node: r.Connect.Node, Slot: r.Connect.Slot})
	case r.Disconnect != nil:
		files, err = p.Disconnect(*r.Disconnect)
	case r.Delete != nil:
		files, err = p.Delete(r.Delete.Nodes)
	case r.Rename != nil:
		files, err = p.Rename(r.Rename.Node, r.Rename.Name)
	case r.Describe != nil:
		files, err = p.Describe(r.Describe.Node, r.Describe.Text)
	case r.SetResult != nil:
		files, err = p.SetResult(*r.SetResult)
	case r.SetEngine != nil:
		files = p.SetEngine(*r.SetEngine)
	case r.Reply != "":
		var edit *change.Edit
		if edit, err = p.ApplyReply(r.Reply); err == nil {
			files = edit.Files
		}
	case r.Tidy:
		files = p.Tidy()
	default:
		files = p.Files()
	}
	return files, added, err
}

// position returns where the first step that is added should go, if that is said.
func (r EditRequest) position() *graph.Position {
	switch {
	case r.AddReader != nil:
		return r.AddReader.Position
	case r.AddStep != nil:
		return r.AddStep.Position
	case r.Paste != nil:
		return r.Paste.Position
	default:
		return nil
	}
}

// CopyRequest asks for some of a pipeline's steps as code.
type CopyRequest struct {
	Files change.Files `json:"files"`
	Nodes []string     `json:"nodes"`
}

// CopyResponse holds code that stands alone, and that Paste takes.
type CopyResponse struct {
	Code string `json:"code"`
}

// Copy writes steps with the imports and bindings that they use. Inputs from other steps become `...`.
func Copy(request CopyRequest) (CopyResponse, error) {
	code, err := change.Open(request.Files, check.Options{}).Copy(request.Nodes)
	return CopyResponse{Code: code}, err
}
