package apphost

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"

	"headrace/shared/types"
)

func isDecimal(column types.Column) bool {
	return column.Type.Is(types.Decimal)
}

// withNumbers turns a pipeline's decimals, which come as text, into numbers. A page would otherwise join what it means to add.
func withNumbers(value json.RawMessage, columns []types.Column) json.RawMessage {
	var rows []map[string]json.RawMessage
	if !slices.ContainsFunc(columns, isDecimal) || json.Unmarshal(value, &rows) != nil {
		return value
	}
	objects := make([][]byte, len(rows))
	for i, row := range rows {
		members := make([][]byte, len(columns))
		for j, column := range columns {
			cell := row[column.Name]
			if cell == nil { // its name was masked as a secret
				return value
			} else if digits := bytes.Trim(cell, `"`); isDecimal(column) && json.Valid(digits) {
				cell = digits
			}
			name, _ := json.Marshal(column.Name) // a string
			members[j] = fmt.Appendf(nil, "%s:%s", name, cell)
		}
		objects[i] = fmt.Appendf(nil, "{%s}", bytes.Join(members, []byte(",")))
	}
	return fmt.Appendf(nil, "[%s]", bytes.Join(objects, []byte(",")))
}
