package agent

import (
	"fmt"
	"math"
	"path"
	"strings"

	"headrace/server/internal/keywords"
	"headrace/shared/types"
)

// terms are the words of a request, for choosing what to show without asking a model.
type terms struct {
	request string
	stems   map[string]bool
	// phrase is the stems in order, with a space around each.
	phrase string
}

func newTerms(request string) terms {
	all := keywords.Stems(request)
	t := terms{request: request, stems: map[string]bool{}, phrase: phrase(all)}
	for _, stem := range all {
		t.stems[stem] = true
	}
	return t
}

func phrase(stems []string) string { return " " + strings.Join(stems, " ") + " " }

// share returns how much of a name the request holds: up to 1 for its words, and 2 for the name whole.
func (t terms) share(name string) float64 {
	words, found := keywords.Stems(name), 0.0
	for _, stem := range words {
		if t.stems[stem] {
			found++
		}
	}
	switch {
	case found == 0:
		return 0
	case int(found) == len(words) && strings.Contains(t.phrase, phrase(words)):
		return 2
	}
	return found / float64(len(words))
}

// spelling returns name as the request writes it, in any letter case, or "" if it does not.
func (t terms) spelling(name string) string {
	for start := range t.request {
		end := start + len(name)
		if end <= len(t.request) && strings.EqualFold(t.request[start:end], name) && isWordEdge(t.request, start) && isWordEdge(t.request, end) {
			return t.request[start:end]
		}
	}
	return ""
}

// maxNamed bounds the tables that count as named, for a workbook of many sheets or a name that many folders share.
const maxNamed = 24

// rank orders the tables, the likeliest first, and counts how many of the first the request names.
func (t terms) rank(tables []Table) (order []int, named int) {
	// A match counts for more the fewer tables share it.
	matches := make([]map[string]float64, len(tables))
	sharedBy := map[string]float64{}
	for i, table := range tables {
		matches[i] = t.matches(table)
		for match := range matches[i] {
			sharedBy[match]++
		}
	}
	const namedScore = 1e6
	scores := make([]float64, len(tables))
	for i, table := range tables {
		for match, weight := range matches[i] {
			scores[i] += math.Round(100 * weight * math.Log(1+float64(len(tables))/sharedBy[match]))
		}
		if naming := t.naming(table, i > 0 && tables[i-1].File == table.File); naming > 0 {
			scores[i] += naming * namedScore
			named++
		}
	}
	order, named = byScore(scores), min(named, maxNamed)
	return append(order[:named], varied(tables, order[named:])...), named
}

// varied moves the many tables of one kind, such as daily exports, behind all the others.
func varied(tables []Table, order []int) []int {
	const enoughOfAKind, tellingColumns = 2, 2
	var first, last []int
	seen := map[string]int{}
	for _, at := range order {
		columns := tables[at].Columns
		kind := fmt.Sprint(len(columns), types.Schema{Columns: columns[:min(len(columns), tellingColumns)]}.Names())
		if seen[kind]++; seen[kind] <= enoughOfAKind || len(columns) == 0 {
			first = append(first, at)
		} else {
			last = append(last, at)
		}
	}
	return append(first, last...)
}

// naming says how plainly the request names a table: by its path, its file's name, or that name's words.
func (t terms) naming(table Table, laterSheet bool) float64 {
	base := path.Base(table.File)
	bare, _, _ := strings.Cut(base, ".")
	score := 0.0
	for _, found := range []bool{t.spelling(table.File) != "", t.spelling(base) != "", t.share(bare) > 1} {
		if found {
			score += 2
		}
	}
	// A workbook's other sheets give way to the files that are named beside it.
	if score > 0 && laterSheet && t.share(table.Sheet) <= 1 {
		return 1
	}
	return score
}

// matches weighs each word that a table's names share with the request.
func (t terms) matches(table Table) map[string]float64 {
	found := map[string]float64{}
	note := func(name string, weight float64) {
		share := t.share(name)
		if share == 0 {
			return
		}
		for _, stem := range keywords.Stems(name) {
			if t.stems[stem] {
				found[stem] = max(found[stem], weight*share)
			}
		}
	}
	note(strings.TrimSuffix(table.File, path.Ext(table.File)), 4)
	note(table.Sheet, 2)
	for _, column := range table.Columns {
		note(column.Name, 1)
	}
	return found
}

// Likeliest returns up to n of the files, chosen by their names alone. It spares a
// caller from opening every file of a very large folder.
func Likeliest(request string, files []string, n int) []string {
	tables := make([]Table, len(files))
	for i, file := range files {
		tables[i].File = file
	}
	order, _ := newTerms(request).rank(tables)
	var chosen []string
	for _, at := range order[:min(n, len(order))] {
		chosen = append(chosen, files[at])
	}
	return chosen
}
