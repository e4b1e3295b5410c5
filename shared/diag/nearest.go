package diag

import (
	"strings"
	"unicode"
)

// longestCompared keeps the quadratic comparison cheap; longer names must match once folded.
const longestCompared = 100

// Nearest returns the index of the candidate that word most likely misspells, or -1.
// Letter case, spaces and punctuation do not count as differences.
func Nearest(word string, candidates []string) int {
	want := fold(word)
	best, bestDistance := -1, max(1, len(want)/3)+1
	for i, candidate := range candidates {
		got := fold(candidate)
		distance := bestDistance
		switch {
		case string(want) == string(got):
			return i
		case max(len(want), len(got)) <= longestCompared:
			distance = editDistance(want, got)
		}
		if distance < bestDistance && distance < len(want) {
			best, bestDistance = i, distance
		}
	}
	return best
}

func fold(word string) []rune {
	return []rune(strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, word))
}

// editDistance counts insertions, deletions, substitutions and swaps of neighbours.
func editDistance(a, b []rune) int {
	older, previous, current := make([]int, len(b)+1), make([]int, len(b)+1), make([]int, len(b)+1)
	for j := range previous {
		previous[j] = j
	}
	for i := 1; i <= len(a); i++ {
		current[0] = i
		for j := 1; j <= len(b); j++ {
			substitution := previous[j-1]
			if a[i-1] != b[j-1] {
				substitution++
			}
			current[j] = min(previous[j]+1, current[j-1]+1, substitution)
			if i > 1 && j > 1 && a[i-1] == b[j-2] && a[i-2] == b[j-1] {
				current[j] = min(current[j], older[j-2]+1)
			}
		}
		older, previous, current = previous, current, older
	}
	return previous[len(b)]
}
