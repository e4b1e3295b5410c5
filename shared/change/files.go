package change

import (
	"encoding/json"
	"maps"
	"slices"
)

type file struct {
	text   string
	exists bool
}

func (f Files) file(name string) file {
	text, exists := f[name]
	return file{text, exists}
}

func keysOf[V any](a, b map[string]V) []string {
	return slices.Compact(slices.Sorted(slices.Values(slices.AppendSeq(slices.Collect(maps.Keys(a)), maps.Keys(b)))))
}

// differing names the files in which two versions differ, apart from their layout.
func differing(a, b Files) []string {
	return slices.DeleteFunc(keysOf(a, b), func(name string) bool { return name == LayoutFile || a.file(name) == b.file(name) })
}

// mergeFiles merges whole files, and charts one by one, leaving out the files that are named in done.
func mergeFiles(base, ours, theirs Files, done ...string) (merged Files, conflicts []Conflict) {
	merged = Files{}
	for _, name := range keysOf(ours, theirs) {
		if slices.Contains(done, name) {
			continue
		}
		chosen, agreed := Choose(base.file(name), ours.file(name), theirs.file(name))
		if !agreed && name == ChartsFile {
			chosen, agreed = mergeMembers(base[name], ours[name], theirs[name])
		}
		if !agreed && name != LayoutFile {
			conflicts = append(conflicts, Conflict{File: name, Message: "both sides changed " + name, Base: base[name], Ours: ours[name], Theirs: theirs[name]})
		}
		if chosen.exists {
			merged[name] = chosen.text
		}
	}
	return merged, conflicts
}

// mergeMembers merges JSON objects whose members stand alone. One that both sides changed is
// kept twice, and one that a side changed outlives its removal. It fails only if one is no object.
func mergeMembers(base, ours, theirs string) (merged file, ok bool) {
	var sides [3]map[string]string
	for i, text := range []string{base, ours, theirs} {
		var members map[string]any
		if text != "" && json.Unmarshal([]byte(text), &members) != nil {
			return file{}, false
		}
		sides[i] = map[string]string{}
		for key, value := range members {
			canonical, _ := json.Marshal(value) // it came from JSON
			sides[i][key] = string(canonical)
		}
	}
	keys, taken, members := keysOf(sides[1], sides[2]), namespace{}, map[string]json.RawMessage{}
	for _, key := range keys {
		taken[key] = 0
	}
	for _, key := range keys {
		value, agreed := Choose(sides[0][key], sides[1][key], sides[2][key])
		values := []string{value}
		if !agreed {
			values = append(values, sides[2][key])
		}
		for i, value := range slices.DeleteFunc(values, func(value string) bool { return value == "" }) {
			if i > 0 {
				key = taken.numbered(key)
			}
			members[key] = json.RawMessage(value)
		}
	}
	text, _ := json.MarshalIndent(members, "", "  ")
	return file{string(text) + "\n", len(members) > 0}, true
}
