package lang

import (
	"errors"

	"headrace/shared/change"
	"headrace/shared/check"
	"headrace/shared/graph"
	"headrace/shared/plan"
)

// EditRequest asks for one structured edit. Move may come alone or with any other.
type EditRequest struct {
	Files change.Files `json:"files"`
	Facts plan.Facts   `json:"facts,omitempty"`
	// Move places nodes on the canvas, by id, before the other edit is made. Unknown ids are ignored.
	Move map[string]graph.Position `json:"move,omitempty"`
	// Tidy forgets every position.
	Tidy         bool          `json:"tidy,omitempty"`
	SetArguments *SetArguments `json:"set_arguments,omitempty"`
	AddReader    *AddReader    `json:"add_reader,omitempty"`
	AddStep      *AddStep      `json:"add_step,omitempty"`
	Connect      *Connect      `json:"connect,omitempty"`
	Disconnect   *change.Slot  `json:"disconnect,omitempty"`
	Delete       *Delete       `json:"delete,omitempty"`
	Paste        *Paste        `json:"paste,omitempty"`
	Rename       *Rename       `json:"rename,omitempty"`
	Describe     *SetCaption   `json:"describe,omitempty"`
	SetResult    *graph.Port   `json:"set_result,omitempty"`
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

// Paste adds the steps of some code. Without a Position they are left for the canvas to place.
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
func Edit(request EditRequest) (response EditResponse, err error) {
	pipeline := change.Open(request.Files, check.Options{})
	response.Nodes = []string{}
	if request.Move != nil {
		response.Files = pipeline.Move(request.Move)
		pipeline = pipeline.Edited(response.Files)
	}
	switch {
	case request.Tidy:
		response.Files = pipeline.Tidy()
	case request.SetArguments != nil:
		response.Files, err = pipeline.SetArguments(request.SetArguments.Node, request.SetArguments.Arguments)
	case request.AddReader != nil:
		response.Files, response.Node, err = pipeline.AddReader(request.AddReader.Path, request.AddReader.Format, request.AddReader.Arguments)
	case request.Reply != "":
		var edit *change.Edit
		if edit, err = pipeline.ApplyReply(request.Reply); err == nil {
			response.Files = edit.Files
		}
	case request.Move == nil:
		err = errors.New("an edit needs exactly one of move, tidy, set_arguments, add_reader and reply")
	}
	return response, err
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
	return CopyResponse{}, errors.New("copying is not available")
}
