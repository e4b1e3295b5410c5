package copilot

// Routing says how Auto chose a mode.
type Routing struct {
	Asked  Mode   `json:"asked"`
	Chosen Mode   `json:"chosen" enum:"chat,agent"`
	By     string `json:"by" enum:"rule,model,fallback" doc:"A local rule, the cheap model, or neither because that model gave no answer."`
	Reason string `json:"reason" doc:"A sentence for the user."`
}
