package expr

import (
	"encoding/json"
	"reflect"
	"testing"
)

// FuzzPlainPath holds that a path which is read without JavaScript has the value that JavaScript gives it.
func FuzzPlainPath(f *testing.F) {
	for _, code := range []string{`results.a["b c"][flow_input.i]`, `flow_input.none?.x`, ` results.many[3] . name`, `results.many.length`} {
		f.Add(code)
	}
	names := scope()
	names["flow_input"] = JSON(`{"i": 1, "key": "b c", "text": "héllo", "none": null, "yes": true, "big": 1e3}`)
	decoded := func(text string) (value any) {
		_ = json.Unmarshal([]byte(text), &value) // an error's text stays nil
		return value
	}
	f.Fuzz(func(t *testing.T, code string) {
		value, isPath, err := plainPath(code, names)
		if !isPath || err != nil || value.IsNull() { // a missing part is null here, by design
			return
		}
		if got, want := show(value, nil), show(shared().Value(t.Context(), "("+code+")", names)); !reflect.DeepEqual(decoded(got), decoded(want)) {
			t.Fatalf("got %.200s, and JavaScript %.200s", got, want)
		}
	})
}
