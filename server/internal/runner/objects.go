package runner

import (
	"bytes"
	"encoding/json"
	"fmt"
)

// MaxValueRows is the most rows that a pipeline hands to a workflow's next step or a webhook's caller.
const MaxValueRows = 10_000

// RowsLeftOut is the value that stands for too many rows. Their count is nil if it is not known.
func RowsLeftOut(count *int64) json.RawMessage {
	number, _ := json.Marshal(count)
	return fmt.Appendf(nil, `{"row_count":%s,"note":"More than %d rows are not passed on; write them to a file or a table."}`, number, MaxValueRows)
}

// Value returns a page that starts at the first row as a list of objects. If it does not hold all the
// rows it returns only their number, so that no step takes a part of them for the whole.
func (p *Page) Value() json.RawMessage {
	if int64(len(p.Rows)) < p.Total {
		return RowsLeftOut(&p.Total)
	}
	keys := make([][]byte, len(p.Columns))
	for i, column := range p.Columns {
		keys[i], _ = json.Marshal(column.Name)
	}
	objects := make([][]byte, len(p.Rows))
	for i, row := range p.Rows {
		var cells []json.RawMessage
		_ = json.Unmarshal(row, &cells) // the engine wrote it
		members := make([][]byte, len(keys))
		for j, key := range keys {
			members[j] = fmt.Appendf(nil, "%s:%s", key, cells[j])
		}
		objects[i] = fmt.Appendf(nil, "{%s}", bytes.Join(members, []byte(",")))
	}
	return fmt.Appendf(nil, "[%s]", bytes.Join(objects, []byte(",")))
}
