// Package change is the one way in which items are edited: a Change is previewed as
// a diff, undone by its inverse, and merged three ways when its base has drifted.
package change

import "maps"

// Files are an item's contents, by file name. An item that does not exist has none.
type Files map[string]string

// Change is an edit to one or more items, to be applied as a whole or not at all.
type Change struct {
	Items []ItemChange `json:"items"`
}

// ItemChange takes one item from Before to After.
type ItemChange struct {
	Kind string `json:"kind,omitempty" doc:"By default a pipeline."`
	Path string `json:"path"`
	// Base is the version of the item that Before was read from.
	Base   int64 `json:"base"`
	Before Files `json:"before,omitempty"`
	After  Files `json:"after,omitempty"`
}

// Inverse returns the change that undoes c. Its base is the version that applying c
// makes, which only the store knows, so Base is left at zero.
func (c Change) Inverse() Change {
	inverse := Change{Items: make([]ItemChange, len(c.Items))}
	for i, item := range c.Items {
		inverse.Items[i] = ItemChange{Kind: item.Kind, Path: item.Path, Before: item.After, After: item.Before}
	}
	return inverse
}

// Empty reports whether applying c would leave every file as it is.
func (c Change) Empty() bool {
	for _, item := range c.Items {
		if !maps.Equal(item.Before, item.After) {
			return false
		}
	}
	return true
}
