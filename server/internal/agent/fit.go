package agent

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"headrace/shared/syntax"
	"headrace/shared/types"
)

// Budgets in estimated tokens. With the instructions, a scene fits a small model's window.
const (
	sceneBudget    = 1700 // for the files and the pipeline
	tableBudget    = 450  // for the columns of one file, or of the result
	pipelineBudget = 700  // for the columns of all other steps
	leastBudget    = 40   // for any list of columns
	namesBudget    = 300  // for files whose columns do not fit
)

// describeTables lists the likeliest tables with their columns, then more by name alone.
// A file that the request names is always listed.
func (p *prompter) describeTables(tables []Table, budget int) string {
	if len(tables) == 0 {
		return "(none)"
	}
	ranked, named := p.terms.rank(tables)
	p.listed, p.offers = nil, nil
	each := min(max((budget-namesBudget)/max(named, 1), leastBudget), tableBudget)
	lines := make([]string, len(tables))
	spent, listed := 0, 0
	for _, at := range ranked {
		line := label(tables[at])
		if len(tables[at].Columns) > 0 {
			columns := p.doubtHeader(tables[at], listed < named || named == 0)
			line = p.offer(tables[at], columns) + p.listColumns(columns, each)
			if tables[at].HasHeaderRow && !slices.ContainsFunc(columns, func(column types.Column) bool { return !column.FromData }) {
				line += " (perhaps no header: has_header=False names them column_1, column_2...)"
			}
		}
		cost := estimateTokens(line)
		if listed >= max(named, 1) && spent+cost > budget-namesBudget {
			break
		}
		lines[at], spent, listed = line, spent+cost, listed+1
		p.listed = append(p.listed, tables[at])
	}
	// The folder's order keeps the prompt the same from one request to the next, which servers can cache.
	lines = slices.DeleteFunc(lines, func(line string) bool { return line == "" })

	var others []string
	for _, at := range ranked[listed:] {
		if spent += estimateTokens(label(tables[at])) + 1; spent > budget {
			others = append(others, fmt.Sprintf("and %d more", len(ranked)-listed-len(others)))
			break
		}
		others = append(others, label(tables[at]))
	}
	if len(others) > 0 {
		lines = append(lines, "Also readable, columns not shown: "+strings.Join(others, ", "))
	}
	return strings.Join(lines, "\n")
}

func label(table Table) string {
	if table.Connection != "" {
		return table.reader()
	}
	name := table.File
	if strings.ContainsFunc(name, func(r rune) bool { return !inWord(r) && !strings.ContainsRune("._-/", r) }) {
		name = syntax.Quote(name)
	}
	if table.Sheet != "" {
		name += " sheet " + syntax.Quote(table.Sheet)
	}
	return name
}

func (p *prompter) listColumns(columns []types.Column, budget int) string {
	var entries []string
	for _, column := range p.fittingColumns(columns, budget) {
		entries = append(entries, p.describeColumn(column))
	}
	if more := len(columns) - len(entries); more > 0 {
		entries = append(entries, fmt.Sprintf("and %d more", more))
	}
	return strings.Join(entries, ", ")
}

// fittingColumns returns the columns that fit, preferring those that the request speaks of, then the first.
func (p *prompter) fittingColumns(columns []types.Column, budget int) []types.Column {
	scores := make([]float64, len(columns))
	for i, column := range columns {
		scores[i] = p.terms.share(column.Name)
	}
	return fitting(columns, scores, budget, func(column types.Column) int { return estimateTokens(p.describeColumn(column)) + 1 })
}

// fitting returns the best scoring items that budget pays for, in their own order.
func fitting[T any](items []T, scores []float64, budget int, cost func(T) int) []T {
	var chosen []int
	for _, at := range byScore(scores) {
		if budget -= cost(items[at]); budget < 0 {
			break
		}
		chosen = append(chosen, at)
	}
	slices.Sort(chosen)
	kept := make([]T, len(chosen))
	for i, at := range chosen {
		kept[i] = items[at]
	}
	return kept
}

// byScore returns the indexes of scores, the highest first and ties in order.
func byScore(scores []float64) []int {
	order := make([]int, len(scores))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(scores[b], scores[a]) })
	return order
}

// estimateTokens errs high, also for codes and abbreviations. No tokenizer is right for
// every model, and one would add megabytes to the binary.
func estimateTokens(text string) int {
	const lettersPerToken, digitsPerToken = 4, 3
	tokens, run, consonants := 0, 0, 0
	var last rune
	for _, r := range text {
		if consonants++; !unicode.IsLetter(r) || strings.ContainsRune("aeiouyAEIOUY", r) {
			consonants = 0
		}
		switch {
		case r > unicode.MaxASCII:
			tokens += len(string(r)) / 2
		case unicode.IsLower(r) && unicode.IsLetter(last) && run < lettersPerToken && consonants < 3,
			unicode.IsDigit(r) && unicode.IsDigit(last) && run < digitsPerToken:
			run++
		case r != ' ':
			tokens, run = tokens+1, 1
		}
		last = r
	}
	return tokens
}
