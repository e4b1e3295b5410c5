package copilot

// Mention is something that the user adds to a request, such as a selection or another item.
type Mention struct {
	Kind string `json:"kind" maxLength:"40"`
	ID   string `json:"id,omitempty" maxLength:"200" doc:"Of an item or a run."`
	Path string `json:"path,omitempty" maxLength:"500"`
	Text string `json:"text,omitempty" maxLength:"100000"`
}
