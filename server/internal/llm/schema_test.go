package llm

import (
	"encoding/json"
	"testing"
)

func TestSchemasAreReducedToWhatAllProvidersTake(t *testing.T) {
	for given, want := range map[string]string{
		``: `{"properties":{},"type":"object"}`,
		`{"$schema":"x","anyOf":[],"properties":{"title":{"const":"a","title":"T"}}}`:                           `{"properties":{"title":{"enum":["a"]}},"type":"object"}`,
		`{"properties":{"a":{"$ref":"#/$defs/n"}},"$defs":{"n":{"type":"array","items":{"$ref":"#/$defs/n"}}}}`: `{"properties":{"a":{"items":{"items":{"items":{},"type":"array"},"type":"array"},"type":"array"}},"type":"object"}`,
	} {
		if got, _ := json.Marshal(Tool{Schema: json.RawMessage(given)}.Parameters()); string(got) != want {
			t.Errorf("%s gave %s", given, got)
		}
	}
}
