package httpapi

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"headrace/server/internal/workspace"
)

func TestCountsAreStreamed(t *testing.T) {
	s := newSite(t)
	s.upload("orders.csv", ordersCSV)
	_, path := s.pipeline(readOrders, keepLarge)
	var rows []int64
	for line := range strings.Lines(string(s.call("POST", path+"/counts", workspace.Subject{}).body)) {
		var count workspace.RowCount
		if err := json.Unmarshal([]byte(line), &count); err != nil || count.Node == "" {
			t.Fatalf("%q: %v", line, err)
		}
		rows = append(rows, count.Rows)
	}
	if !slices.Equal(rows, []int64{3, 2}) {
		t.Errorf("got %v", rows)
	}
	s.call("POST", "/api/pipelines/none/counts", workspace.Subject{}).refused(404, "")
}
