package types

import (
	"slices"

	"headrace/shared/diag"
)

// Column is a named, typed column.
type Column struct {
	Name string `json:"name"`
	Type Type   `json:"type"`
	// FromData marks a name that is, or may be, a cell value: a pivoted column,
	// or the first row of a file that has no header. A model never sees it.
	FromData bool `json:"from_data,omitempty"`
}

// Label returns the column's name for use in a message.
func (c Column) Label() diag.Text { return diag.Text{{Text: c.Name, FromData: c.FromData}} }

// Schema is the columns of a frame, in order.
type Schema struct {
	Columns []Column `json:"columns"`
	// Open means that there may be more columns, because a fact is missing or a step failed.
	Open bool `json:"open,omitempty"`
}

// Index returns the position of the named column, or -1.
func (s Schema) Index(name string) int {
	return slices.IndexFunc(s.Columns, func(c Column) bool { return c.Name == name })
}

// Names returns the columns' names in order.
func (s Schema) Names() []string {
	names := make([]string, len(s.Columns))
	for i, column := range s.Columns {
		names[i] = column.Name
	}
	return names
}
