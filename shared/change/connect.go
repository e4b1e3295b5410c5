package change

// Slot is one of a step's inputs: an index of its node's Inputs.
type Slot struct {
	Node string `json:"node"`
	Slot int    `json:"slot"`
}
