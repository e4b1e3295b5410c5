package author

import (
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"headrace/server/internal/agent"
	"headrace/server/internal/apps"
	"headrace/shared/change"
	"headrace/shared/diag"
)

var dataFile = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)\.([ctp]sv|tab|\w*json|jsonl)$`) })

// holdsData goes by the name, since even an object's keys may be cells.
func holdsData(name string) bool {
	return dataFile().MatchString(name) && name != apps.PackageFile && name != "tsconfig.json"
}

// CheckShowable refuses a file of an app that is not for a model: one of the user's data, or one that is not text.
func CheckShowable(name string) error {
	switch {
	case holdsData(name):
		return mistake("%s holds data, which a model is not shown", name)
	case apps.IsBinary(name):
		return mistake("%s is not text; importing it gives its address", name)
	}
	return nil
}

// showData gives a data file's type. It names the keys that every row has, which are its columns, and those that the code spells.
func showData(files change.Files, name string) Shown {
	shown := Shown{About: "(the file " + name + " holds data, so only its type is shown)", Text: "string"}
	content := json.RawMessage(files[name])
	if !strings.HasSuffix(name, ".json") {
		return shown
	} else if !json.Valid(content) {
		shown.Text = "It is not valid JSON."
		return shown
	}
	var known []string
	var rows []map[string]json.RawMessage
	if json.Unmarshal(content, &rows) == nil && len(rows) > 0 {
		known = slices.DeleteFunc(slices.Collect(maps.Keys(rows[0])), func(key string) bool {
			return slices.ContainsFunc(rows, func(row map[string]json.RawMessage) bool { return row[key] == nil })
		})
	}
	for other, code := range files {
		if CheckShowable(other) == nil {
			known = append(known, code)
		}
	}
	shown.Text = agent.ShapeOf(content, known...).String()
	return shown
}

// quoteFault adds the line's code, since a model cannot count lines. It leaves out whatever quotes a data file.
func quoteFault(files change.Files, found apps.FileDiagnostic) string {
	if holdsData(found.File) && found.Code == "build" {
		found.Message, found.Hint = "this data is not valid JSON", ""
	}
	if holdsData(found.File) || found.Found.Span == (diag.Span{}) {
		return found.String()
	}
	return found.String() + ", in: " + LineOf(files[found.File], found.Line)
}
