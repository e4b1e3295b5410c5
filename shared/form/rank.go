package form

import (
	"slices"
	"strings"
	"unicode"

	"headrace/shared/check"
	"headrace/shared/types"
)

// KeyPair is two columns that a join might match.
type KeyPair struct {
	Left  string `json:"left"`
	Right string `json:"right"`
	// Score is higher for a likelier pair.
	Score int `json:"-"`
}

// What counts towards a KeyPair's Score.
const (
	sameName    = 4
	ownedName   = 5 // customer_id, and the id of customers
	keyLikeName = 3
	sameType    = 1
	measurement = -3 // amounts and flags are seldom keys
	bareName    = -2 // the id of one table is seldom that of another
)

var keyWords = []string{"id", "key", "code", "no", "nr", "number", "sku", "uuid", "email"}

// NamesKey reports whether a column's name ends as those of keys do.
func NamesKey(name string) bool {
	parts := Words(name)
	return len(parts) > 0 && slices.Contains(keyWords, parts[len(parts)-1])
}

// RankKeys returns the pairs of columns that look like keys of a join by their names and types, best first.
// The tables' names, which may be empty, tell that the id of customers is a customer_id.
func RankKeys(left, right types.Schema, leftName, rightName string) []KeyPair {
	rights := map[string][]types.Column{}
	owned := map[string][]types.Column{}
	for _, column := range right.Columns {
		name := strings.Join(Words(column.Name), "")
		rights[name] = append(rights[name], column)
		for _, owner := range singulars(rightName) {
			owned[owner+name] = append(owned[owner+name], column)
		}
	}
	var pairs []KeyPair
	for _, column := range left.Columns {
		parts := Words(column.Name)
		if len(parts) == 0 {
			continue
		}
		name, bonus := strings.Join(parts, ""), 0
		if NamesKey(column.Name) {
			bonus += keyLikeName
		}
		if column.Type.IsFloat() || column.Type.Is(types.Decimal, types.Boolean) {
			bonus += measurement
		}
		add := func(others []types.Column, score int) {
			for _, other := range others {
				if family := familyOf(column.Type); family != familyOf(other.Type) || family == Others || !Comparable(column.Type, other.Type) {
					continue
				}
				pair := KeyPair{column.Name, other.Name, score + bonus}
				if column.Type.Equal(other.Type) {
					pair.Score += sameType
				}
				pairs = append(pairs, pair)
			}
		}
		if name == "id" || name == "name" {
			add(rights[name], sameName+bareName)
		} else {
			add(rights[name], sameName)
		}
		if len(rights[name]) == 0 {
			add(owned[name], ownedName)
		}
		for _, owner := range singulars(leftName) {
			add(rights[owner+name], ownedName)
		}
	}
	slices.SortStableFunc(pairs, func(a, b KeyPair) int { return b.Score - a.Score })
	return pairs
}

// Comparable reports whether the checker lets a join match keys of two types.
func Comparable(left, right types.Type) bool {
	if left.Equal(right) && !left.IsNested() {
		return true
	}
	keyed := func(t types.Type) *check.Frame {
		return &check.Frame{Schema: types.Schema{Columns: []types.Column{{Name: "k", Type: t}}}}
	}
	frames := map[string]*check.Frame{"left": keyed(left), "right": keyed(right)}
	return len(check.Try(`_ = left.join(right, on="k")`, frames, check.Options{}).Diagnostics) == 0
}

// Words splits "CustomerID", "customer_id" and "Customer Id" alike.
func Words(name string) []string {
	return strings.FieldsFunc(types.Spaced(name), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

// singulars guesses what one row of a table is called, from the last word of its name.
func singulars(table string) []string {
	parts := Words(table)
	if len(parts) == 0 {
		return nil
	}
	last := parts[len(parts)-1]
	guesses := []string{last, strings.TrimSuffix(last, "s"), strings.TrimSuffix(last, "es")}
	if stem, ok := strings.CutSuffix(last, "ies"); ok {
		guesses = append(guesses, stem+"y")
	}
	slices.Sort(guesses)
	return slices.Compact(guesses)
}
