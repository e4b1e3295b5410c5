package lang

import (
	"errors"

	"headrace/shared/change"
	"headrace/shared/diag"
	"headrace/shared/flowedit"
	"headrace/shared/graph"
	"headrace/shared/openflow"
)

func workflowRoutes() []Route {
	return []Route{
		route("workflow_check", "Check a workflow", sure(CheckWorkflow)),
		route("workflow_edit", "Make a structured edit to a workflow's files, without saving it", EditWorkflow),
		route("workflow_copy", "Write some of a workflow's steps as YAML that stands alone", CopyWorkflowSteps),
		route("workflow_diff", "Compare two versions of a workflow", sure(DiffWorkflows)),
		route("workflow_merge", "Merge two edits of one workflow", sure(MergeWorkflows)),
	}
}

// WorkflowCheckRequest asks for a workflow's graph and diagnostics.
type WorkflowCheckRequest struct {
	Files change.Files   `json:"files"`
	Facts openflow.Facts `json:"facts,omitzero"`
	// Form names a step or a branch whose form is wanted too. Empty, it names the workflow.
	Form *string `json:"form,omitempty"`
}

// WorkflowCheckResponse describes a workflow.
type WorkflowCheckResponse struct {
	// Graph is missing while the YAML does not read.
	Graph       *graph.Graph       `json:"graph,omitempty"`
	Diagnostics []Diagnostic       `json:"diagnostics"`
	Form        *flowedit.FlowForm `json:"form,omitempty"`
	// Inputs is the JSON Schema of a run's inputs, as text, so that its numbers stay whole.
	Inputs string `json:"inputs,omitempty"`
}

// CheckWorkflow checks a workflow.
func CheckWorkflow(request WorkflowCheckRequest) WorkflowCheckResponse {
	checked, ruler := flowedit.Check(request.Files, request.Facts), newRuler(request.Files[openflow.File])
	response := WorkflowCheckResponse{Diagnostics: ruler.workflowDiagnostics(checked.Diagnostics), Inputs: checked.Inputs}
	if checked.Graph == nil {
		return response
	}
	response.Graph = new(ruler.graph(checked.Graph))
	if request.Form != nil {
		if form, err := checked.Form(*request.Form, request.Facts); err == nil { // the step may have just gone
			response.Form = &form
		}
	}
	return response
}

// WorkflowDiagnostics is Diagnostics for a workflow's text.
func WorkflowDiagnostics(text string, found []openflow.Diagnostic) []Diagnostic {
	return newRuler(text).workflowDiagnostics(found)
}

func (r ruler) workflowDiagnostics(found []openflow.Diagnostic) []Diagnostic {
	plain := make([]diag.Diagnostic, len(found))
	for i, d := range found {
		plain[i] = d.Diagnostic
	}
	converted := r.diagnostics(plain)
	for i, d := range found {
		converted[i].Node = d.Step
	}
	return converted
}

// WorkflowEditRequest asks for one structured edit.
type WorkflowEditRequest struct {
	Files       change.Files      `json:"files"`
	Add         *flowedit.NewStep `json:"add,omitempty"`
	AddBranch   string            `json:"add_branch,omitempty" doc:"The id of a step that has branches"`
	Remove      []string          `json:"remove,omitempty" doc:"The ids of steps and branches"`
	Move        *MoveStep         `json:"move,omitempty"`
	Duplicate   string            `json:"duplicate,omitempty"`
	Paste       *PasteSteps       `json:"paste,omitempty"`
	Rename      *Rename           `json:"rename,omitempty"`
	RenameInput *RenameInput      `json:"rename_input,omitempty"`
	Set         []SetField        `json:"set,omitempty"`
}

// MoveStep takes a step or a branch elsewhere.
type MoveStep struct {
	Node string             `json:"node"`
	To   flowedit.StepPlace `json:"to"`
}

// PasteSteps adds the steps in some YAML.
type PasteSteps struct {
	Text string             `json:"text"`
	At   flowedit.StepPlace `json:"at"`
}

// RenameInput renames one of a workflow's inputs.
type RenameInput struct {
	From string `json:"from"`
	To   string `json:"to"`
}

// SetField sets a field of a step, of a branch or, with no node, of the workflow.
type SetField struct {
	Node  string   `json:"node"`
	Path  []string `json:"path"`
	Value string   `json:"value,omitempty" doc:"JSON. Without it the field is removed"`
}

// EditWorkflow makes a structured edit. An error says why the request cannot be met.
func EditWorkflow(request WorkflowEditRequest) (EditResponse, error) {
	w, err := flowedit.Open(request.Files)
	if err != nil {
		return EditResponse{}, err
	}
	response := EditResponse{Nodes: []string{}}
	if w, err = request.apply(w, &response); err != nil {
		return EditResponse{}, err
	}
	if n := len(response.Nodes); n > 0 {
		response.Node = response.Nodes[n-1]
	} else if response.Node != "" {
		response.Nodes = []string{response.Node}
	}
	response.Files, err = w.Files()
	return response, err
}

func (r WorkflowEditRequest) apply(w *flowedit.Workflow, made *EditResponse) (_ *flowedit.Workflow, err error) {
	asked := 0
	for _, given := range []bool{
		r.Add != nil, r.AddBranch != "", r.Remove != nil, r.Move != nil, r.Duplicate != "", r.Paste != nil, r.Rename != nil, r.RenameInput != nil, r.Set != nil,
	} {
		if given {
			asked++
		}
	}
	switch {
	case asked != 1:
		err = errors.New("a request needs exactly one edit, such as add or set")
	case r.Add != nil:
		w, made.Node, err = w.Add(*r.Add)
	case r.AddBranch != "":
		w, made.Node, err = w.AddBranch(r.AddBranch)
	case r.Remove != nil:
		w, err = w.Remove(r.Remove)
	case r.Move != nil:
		w, err = w.Move(r.Move.Node, r.Move.To)
	case r.Duplicate != "":
		w, made.Nodes, err = w.Duplicate(r.Duplicate)
	case r.Paste != nil:
		w, made.Nodes, err = w.Paste(r.Paste.Text, r.Paste.At)
	case r.Rename != nil:
		w, err = w.Rename(r.Rename.Node, r.Rename.Name)
	case r.RenameInput != nil:
		w, err = w.RenameInput(r.RenameInput.From, r.RenameInput.To)
	}
	for i := 0; i < len(r.Set) && err == nil; i++ {
		w, err = w.Set(r.Set[i].Node, r.Set[i].Path, r.Set[i].Value)
	}
	return w, err
}

// WorkflowCopyRequest asks for steps as text.
type WorkflowCopyRequest struct {
	Files change.Files `json:"files"`
	Nodes []string     `json:"nodes"`
}

// WorkflowCopyResponse is what PasteSteps takes.
type WorkflowCopyResponse struct {
	Text string `json:"text"`
}

// CopyWorkflowSteps writes steps as YAML.
func CopyWorkflowSteps(request WorkflowCopyRequest) (response WorkflowCopyResponse, err error) {
	w, err := flowedit.Open(request.Files)
	if err == nil {
		response.Text, err = w.Copy(request.Nodes)
	}
	return response, err
}

// WorkflowDiffRequest asks what an edit does.
type WorkflowDiffRequest struct {
	Before change.Files `json:"before"`
	After  change.Files `json:"after"`
}

// WorkflowDiffResponse describes an edit. Graph is the workflow after it.
type WorkflowDiffResponse struct {
	Diff  change.Diff `json:"diff"`
	Graph graph.Graph `json:"graph"`
}

// DiffWorkflows compares two versions of a workflow.
func DiffWorkflows(request WorkflowDiffRequest) WorkflowDiffResponse {
	diff, after := flowedit.Compare(request.Before, request.After)
	ruler := newRuler(request.After[openflow.File])
	return WorkflowDiffResponse{convertDiff(diff, newRuler(request.Before[openflow.File]), ruler), ruler.graph(after)}
}

// WorkflowMergeRequest asks for the edits that Ours and Theirs made to Base.
type WorkflowMergeRequest struct {
	Base   change.Files `json:"base"`
	Ours   change.Files `json:"ours"`
	Theirs change.Files `json:"theirs"`
}

// WorkflowMergeResponse has either Files or Conflicts.
type WorkflowMergeResponse struct {
	Files     change.Files      `json:"files,omitempty"`
	Conflicts []change.Conflict `json:"conflicts"`
}

// MergeWorkflows merges three ways.
func MergeWorkflows(request WorkflowMergeRequest) WorkflowMergeResponse {
	files, conflicts := flowedit.Merge(request.Base, request.Ours, request.Theirs)
	return WorkflowMergeResponse{files, append([]change.Conflict{}, conflicts...)}
}
