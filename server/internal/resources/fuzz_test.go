package resources

import (
	"encoding/json"
	"reflect"
	"testing"
)

// FuzzReplaceStrings holds that each string is found where it lies, so that spelling it anew keeps the value.
func FuzzReplaceStrings(f *testing.F) {
	f.Add(` {"a\"" : ["$var:x", 1e3, {"": "\u00e9\\"}], "b":null}`)
	f.Fuzz(func(t *testing.T, text string) {
		respelt, _ := replaceStrings(json.RawMessage(text), func(text string, _ bool) (json.RawMessage, error) { return json.Marshal(text) })
		var got, want any
		if json.Unmarshal([]byte(text), &want) == nil && (json.Unmarshal(respelt, &got) != nil || !reflect.DeepEqual(got, want)) {
			t.Fatalf("it became %s", respelt)
		}
	})
}
