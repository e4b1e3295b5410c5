package plan

// Computed is the format of a Source that is what a code step gave. Its fact's Stamp names that one result.
const Computed = "computed"

// Code is a step written in Python. Only running it tells its columns, so a host that is only checking leaves its need unmet.
type Code struct {
	Text string
	// Polars is set for polars_code, and not for python_script.
	Polars bool
	Inputs []CodeInput
	// Step is the index of the step.
	Step int
}

// CodeInput is a frame that a Code reads. It need not have a name.
type CodeInput struct {
	Name string
	Node *Node
}
