// Package hub offers ready-made scripts for a workflow's steps: our own, those of a folder or an
// address that an admin names, and the workspace's. Finding one needs no model.
package hub

import (
	"cmp"
	"embed"
	"io/fs"
	"regexp"
	"slices"
	"strings"
	"sync"

	"headrace/server/internal/keywords"
)

// Prefix starts the path of each script of the hub.
const Prefix = "hub/"

// Script is one that a step can run.
type Script struct {
	Path        string `json:"path" doc:"Starts with hub/ unless the script is the workspace's."`
	Summary     string `json:"summary"`
	Description string `json:"description,omitempty"`
	Source      Source `json:"source" enum:"builtin,added,workspace"`
	Language    string `json:"language,omitempty"`
	Trigger     bool   `json:"trigger,omitempty" doc:"It returns what is new since its last run."`
	Code        string `json:"-"`
	keywords    string
}

// Source says where a script comes from.
type Source string

// The sources.
const (
	BuiltIn   Source = "builtin"
	Added     Source = "added"
	Workspace Source = "workspace"
)

// Scripts are in order of preference.
type Scripts []Script

// A copied script must stand alone, so what several of ours share is a part that each includes.
//
//go:embed builtin parts
var embedded embed.FS

// Builtin returns our own scripts.
func Builtin() Scripts { return builtin() }

var builtin = sync.OnceValue(func() Scripts {
	folder, _ := fs.Sub(embedded, "builtin") // the name is valid
	scripts, err := read(folder, BuiltIn)
	if err != nil {
		panic(err)
	}
	include := regexp.MustCompile(`(?m)^(#|//) include: .*\n`)
	for i := range scripts {
		scripts[i].Code = include.ReplaceAllStringFunc(scripts[i].Code, func(line string) string {
			part, _ := embedded.ReadFile("parts/" + strings.Fields(line)[2]) // each script's test needs its parts
			return string(part)
		})
	}
	return scripts
})

// At returns the first script that has a path.
func (all Scripts) At(path string) (Script, bool) {
	if i := slices.IndexFunc(all, func(s Script) bool { return s.Path == path }); i >= 0 {
		return all[i], true
	}
	return Script{}, false
}

// commonWords rank the matches, but make none: nearly any step reads, lists or sends something.
const commonWords = "get list read write send post fetch new check return make create item row text data file each every that it into up message"

// Search returns the scripts that are about what the query says, the best first. An empty query finds all.
func (all Scripts) Search(query string) Scripts {
	if strings.TrimSpace(query) == "" {
		return all
	}
	var index keywords.Index[int]
	for i, s := range all {
		index.Add(i, s.Summary, strings.TrimPrefix(s.Path, Prefix)+" "+cmp.Or(s.keywords, s.Description))
	}
	common := keywords.Stems(commonWords)
	telling := slices.DeleteFunc(strings.Fields(query), func(word string) bool {
		stems := keywords.Stems(word)
		return len(stems) == 1 && slices.Contains(common, stems[0])
	})
	about := map[int]bool{}
	for _, i := range index.Search(cmp.Or(strings.Join(telling, " "), query)) {
		about[i] = true
	}
	found := Scripts{}
	for _, i := range index.Search(query) {
		if about[i] {
			found = append(found, all[i])
		}
	}
	return found
}
