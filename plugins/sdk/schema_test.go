package sdk

import (
	"encoding/json"
	"testing"
	"time"
)

type paging struct {
	Limit int `json:"limit,omitempty"`
}

type order struct {
	paging
	Size    string             `json:"size" enum:"small,large" doc:"How big."`
	Prices  map[string]float64 `json:"prices,omitempty"`
	Due     *time.Time         `json:"due,omitzero"`
	Parts   []order            `json:"parts,omitempty"`
	Extra   json.RawMessage    `json:"extra,omitempty"`
	Gift    bool
	Skipped string `json:"-"`
}

func TestTheSchemaIsDerivedFromTheStruct(t *testing.T) {
	tool := NewTool(ToolSpec{Name: "order"}, func(order) (any, error) { return nil, nil })
	const want = `{"type":"object","properties":{"Gift":{"type":"boolean"},"due":{"type":"string","format":"date-time"},"extra":{},` +
		`"limit":{"type":"integer"},"parts":{"type":"array","items":{}},"prices":{"type":"object","additionalProperties":{"type":"number"}},` +
		`"size":{"type":"string","description":"How big.","enum":["small","large"]}},"required":["size","Gift"],"additionalProperties":false}`
	if got := (Plugin{Tools: []Tool{tool}}).Manifest().Tools[0].InputSchema; string(got) != want {
		t.Errorf("got %s", got)
	}
}
