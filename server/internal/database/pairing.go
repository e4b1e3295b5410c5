package database

import (
	"fmt"
	"iter"
	"slices"
	"strings"

	"headrace/shared/types"
)

// pair finds each of a frame's columns in a table: by its name, or else by that name in other letter case.
func pair(columns []types.Column, fields []Field) ([]Pairing, error) {
	pairings := make([]Pairing, len(columns))
	for i, column := range columns {
		at := slices.Index(namesOf(fields), column.Name)
		if at < 0 {
			at = slices.IndexFunc(fields, func(f Field) bool { return strings.EqualFold(f.Name, column.Name) })
		}
		if at < 0 {
			return nil, fmt.Errorf("the table has no column %q; it has %s", column.Name, strings.Join(namesOf(fields), ", "))
		}
		if slices.ContainsFunc(pairings[:i], func(p Pairing) bool { return p.To.Name == fields[at].Name }) {
			return nil, fmt.Errorf("two columns would go into the table's %q", fields[at].Name)
		}
		pairings[i] = Pairing{From: column.Type, To: fields[at]}
	}
	return pairings, nil
}

// differs reports whether a table's column is for another sort of value, so that replacing its rows is not enough.
func differs(column Pairing) bool {
	switch from, to := column.From, column.To.Type; {
	case from.Is(types.Null):
		return false
	case from.IsInteger() || from.Is(types.Duration):
		return !to.IsNumeric() && !to.Is(from.Kind)
	case from.Is(types.Decimal):
		return !to.Is(types.Decimal) || !column.To.Loose && to.Scale < from.Scale
	case from.IsFloat():
		return !to.IsFloat() && !to.Is(types.Decimal)
	case from.IsText() || from.IsNested():
		return !to.Is(types.String, from.Kind)
	default:
		return from.Kind != to.Kind
	}
}

func checked(columns []Pairing, rows iter.Seq2[[]*string, error]) iter.Seq2[[]*string, error] {
	return Sequence(func(yield func([]*string) bool) error {
		for row, err := range rows {
			for i := 0; i < len(row) && err == nil; i++ {
				if row[i] != nil {
					*row[i], err = narrowed(columns[i], *row[i])
				}
			}
			if err != nil || !yield(row) {
				return err
			}
		}
		return nil
	})
}

// narrowed refuses a cell that its column would round or cut without a word, as some databases do.
func narrowed(column Pairing, cell string) (string, error) {
	switch from, to := column.From, column.To.Type; {
	case to.IsInteger() && (from.IsFloat() || from.Is(types.Decimal)):
		whole, fraction, _ := strings.Cut(cell, ".")
		if strings.Trim(fraction, "0") != "" || strings.Contains(whole, "e-") {
			return "", fmt.Errorf("column %q holds whole numbers, and %s is not one", column.To.Name, cell)
		}
		return whole, nil
	case to.Is(types.Date) && from.Is(types.Datetime):
		day, isMidnight := strings.CutSuffix(cell, " 00:00:00")
		if !isMidnight {
			return "", fmt.Errorf("column %q holds dates, and %s has a time of day", column.To.Name, cell)
		}
		return day, nil
	default:
		return cell, nil
	}
}
