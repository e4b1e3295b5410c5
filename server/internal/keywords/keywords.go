// Package keywords finds texts by their words, without a model.
package keywords

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// word splits at punctuation, between letters and digits, and inside camelCase.
var word = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\p{Lu}?\p{Ll}+|\p{Lu}+|\pL+|\pN+`) })

// Stems returns the words of text, so folded that "Cities" matches "city".
func Stems(text string) []string {
	words := word().FindAllString(text, -1)
	for i, word := range words {
		word = strings.ToLower(word)
		if stem, ok := strings.CutSuffix(word, "ies"); ok {
			word = stem + "y"
		} else if len(word) > 3 {
			word = strings.TrimSuffix(word, "s")
		}
		if len(word) > 3 {
			word = strings.TrimSuffix(word, "e")
		}
		words[i] = word
	}
	return words
}

// roots folds further than Stems, so that "installing" matches "installed". That suits prose, but not names.
func roots(text string) []string {
	stems := Stems(text)
	for i, stem := range stems {
		if len(stem) > 6 {
			stems[i] = strings.TrimSuffix(strings.TrimSuffix(stem, "ing"), "ed")
		}
	}
	return stems
}

// fillers are the stems of words that say nothing of what is sought.
const fillers = " a an and are by can do doe for from how i in is it me my of on or the thi to what with "

// titleBonus is what a word in the title adds. However often a word occurs, it scores less than 1.
const titleBonus = 0.6

// Index ranks items by BM25. Its zero value is empty.
type Index[T any] struct {
	items   []T
	titles  [][]string
	lengths []float64
	total   float64
	// counts has how often each item holds each stem.
	counts map[string]map[int]float64
}

// Add makes an item findable.
func (x *Index[T]) Add(item T, title, text string) {
	if x.counts == nil {
		x.counts = map[string]map[int]float64{}
	}
	x.titles = append(x.titles, roots(title))
	stems := roots(title + " " + text)
	for _, stem := range stems {
		if x.counts[stem] == nil {
			x.counts[stem] = map[int]float64{}
		}
		x.counts[stem][len(x.items)]++
	}
	x.items, x.lengths, x.total = append(x.items, item), append(x.lengths, float64(len(stems))), x.total+float64(len(stems))
}

// Search returns the items that share a word with the query, the best first.
func (x *Index[T]) Search(query string) []T {
	const saturation, lengthWeight = 1.2, 0.75
	size, scores := float64(len(x.items)), map[int]float64{}
	var found []int
	for _, stem := range slices.Compact(slices.Sorted(slices.Values(roots(query)))) {
		if strings.Contains(fillers, " "+stem+" ") {
			continue
		}
		holders := float64(len(x.counts[stem]))
		rarity := math.Log(1 + (size-holders+0.5)/(holders+0.5))
		for at, count := range x.counts[stem] {
			if scores[at] == 0 {
				found = append(found, at)
			}
			scores[at] += rarity * count / (count + saturation*(1-lengthWeight+lengthWeight*x.lengths[at]*size/x.total))
			if slices.Contains(x.titles[at], stem) {
				scores[at] += rarity * titleBonus
			}
		}
	}
	slices.SortFunc(found, func(a, b int) int { return cmp.Or(cmp.Compare(scores[b], scores[a]), a-b) })
	items := make([]T, len(found))
	for i, at := range found {
		items[i] = x.items[at]
	}
	return items
}
