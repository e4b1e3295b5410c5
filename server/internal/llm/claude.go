package llm

import "cmp"

// safeMaxOutput is a limit that every Claude accepts.
const safeMaxOutput = 4096

// ClaudeThinking returns the fields that ask Claude to reason, and the output limit to go with
// them. Messages and Converse take the same.
func (a *Attempt) ClaudeThinking() (fields map[string]any, maxTokens int) {
	fields, maxTokens = map[string]any{}, safeMaxOutput
	if a.Use(OptLimit) {
		maxTokens = cmp.Or(a.Request.MaxTokens, a.Traits.MaxOutput)
	}
	switch {
	case len(a.Traits.Efforts) == 0:
	case a.Traits.Budgeted:
		if a.Effort != "" && a.Use(OptReasoning|OptEffort) {
			budget := ThinkingBudget(a.Effort)
			fields["thinking"] = map[string]any{"type": "enabled", "budget_tokens": budget}
			if maxTokens < budget+safeMaxOutput { // the budget is part of the limit
				maxTokens += budget
			}
		}
	default:
		if a.Use(OptReasoning) {
			thinking := map[string]any{"type": "adaptive"}
			if a.Use(OptSummary) { // newer models send no thinking text without it
				thinking["display"] = "summarized"
			}
			fields["thinking"] = thinking
		}
		if a.Effort != "" && a.Use(OptEffort) {
			fields["output_config"] = map[string]any{"effort": a.Effort}
		}
	}
	return fields, maxTokens
}
