package agent

import (
	"fmt"
	"strings"

	"headrace/shared/clip"
)

// Excerpt is code, a schema or a diff. It holds no value from the data, unless the user has shared it.
type Excerpt struct {
	Title, Language, Text string
	Cut                   Cut
}

// Cut says what an excerpt keeps when it does not fit.
type Cut int

// The cuts.
const (
	KeepStart Cut = iota
	// KeepRelevant is for a list with an entry on each line, as in name(details). It keeps those that the request speaks of.
	KeepRelevant
	// KeepAll is for what the reply rewrites. The task fails if that does not fit.
	KeepAll
)

// excerptBudget is in estimated tokens. It bounds an excerpt that may be cut, however large the window.
const excerptBudget = 6000

// describeExcerpts shares among those that may be cut what the others leave of budget.
func (p *prompter) describeExcerpts(budget int) []string {
	excerpts, open := p.task.Scene.Excerpts, 0
	for _, excerpt := range excerpts {
		if excerpt.Cut == KeepAll {
			budget -= estimateTokens(excerpt.Text)
		} else {
			open++
		}
	}
	var sections []string
	for _, excerpt := range excerpts {
		text := strings.TrimRight(excerpt.Text, "\n")
		if excerpt.Cut != KeepAll {
			text = p.cut(text, excerpt.Cut, min(max(budget/open, leastBudget), excerptBudget))
			budget, open = budget-estimateTokens(text), open-1
		}
		fence := "```"
		for strings.Contains(text, fence) {
			fence += "`"
		}
		sections = append(sections, fmt.Sprintf("%s:\n%s%s\n%s\n%s", excerpt.Title, fence, excerpt.Language, text, fence))
	}
	return sections
}

func (p *prompter) cut(text string, how Cut, budget int) string {
	if estimateTokens(text) <= budget {
		return text
	}
	lines := strings.Split(text, "\n")
	scores := make([]float64, len(lines))
	for i, line := range lines {
		// No character is more than two tokens, so the first line chosen always fits.
		if lines[i] = clip.Runes(line, budget/2-2); how == KeepRelevant {
			name := line[:strings.IndexAny(line+"(", "({")]
			scores[i] = 2*p.terms.share(name) + p.terms.share(line)
		}
	}
	kept := fitting(lines, scores, budget, func(line string) int { return estimateTokens(line) + 1 })
	if more := len(lines) - len(kept); more > 0 {
		kept = append(kept, fmt.Sprintf("(%d more lines are left out)", more))
	}
	return strings.Join(kept, "\n")
}
