package remote

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/bmatcuk/doublestar/v4"
	"go.yaml.in/yaml/v3"

	"headrace/server/internal/workspace"
)

// configFile is where `wmill sync` keeps a folder's settings.
const configFile = "wmill.yaml"

// config is the part of that file that says which items are synced, and under which names.
type config struct {
	Includes       []string `yaml:"includes"`
	Excludes       []string `yaml:"excludes"`
	ExtraIncludes  []string `yaml:"extraIncludes"`
	NonDottedPaths bool     `yaml:"nonDottedPaths"`
	SkipScripts    bool     `yaml:"skipScripts"`
	SkipFlows      bool     `yaml:"skipFlows"`
	SkipApps       bool     `yaml:"skipApps"`
	SkipResources  bool     `yaml:"skipResources"`
	SkipVariables  bool     `yaml:"skipVariables"`
}

func (f folder) readConfig() (c config, err error) {
	text, err := f.ReadFile(configFile)
	if errors.Is(err, fs.ErrNotExist) {
		return c, nil
	} else if err == nil {
		err = yaml.Unmarshal(text, &c)
	}
	if err != nil {
		return c, fmt.Errorf("%s cannot be read: %w", configFile, err)
	}
	return c, nil
}

// covers reports whether an item that has these files is synced.
func (c config) covers(kind workspace.Kind, names []string) bool {
	skipped := map[workspace.Kind]bool{
		workspace.ScriptKind: c.SkipScripts, workspace.WorkflowKind: c.SkipFlows, workspace.AppKind: c.SkipApps,
		workspace.ResourceKind: c.SkipResources, workspace.VariableKind: c.SkipVariables,
	}
	matches := func(patterns []string) bool {
		return slices.ContainsFunc(patterns, func(pattern string) bool {
			return slices.ContainsFunc(names, func(name string) bool { return doublestar.MatchUnvalidated(pattern, name) })
		})
	}
	return !skipped[kind] && (len(c.Includes) == 0 || matches(c.Includes)) && (len(c.ExtraIncludes) == 0 || matches(c.ExtraIncludes)) && !matches(c.Excludes)
}

// narrow takes out of both sides the items that are not synced, so that none is taken for deleted. It returns a step for each on the sending side.
func (found *sides) narrow(way direction) (omitted []Step) {
	reasons := map[itemKey]string{}
	for key, release := range found.deployed {
		if !found.folder.covers(key.Kind, slices.Collect(maps.Keys(found.folder.spelled(key, localItem{}, spread(key, release.Files))))) {
			reasons[key] = configFile + " leaves it out"
		}
	}
	for key, item := range found.local {
		if delete(reasons, key); !found.folder.covers(key.Kind, item.names) {
			reasons[key] = configFile + " leaves it out"
		} else if lack := lackOf(key, item); lack != "" && way == pushing {
			reasons[key] = lack
		}
	}
	for key, reason := range reasons {
		if way == pushing && found.local[key].files != nil || way == pulling && found.deployed[key].Files != nil {
			omitted = append(omitted, Step{itemKey: key, Action: Omit, Note: reason})
		}
		delete(found.local, key)
		delete(found.deployed, key)
	}
	return omitted
}

// lackOf says why an item of Windmill's cannot be deployed at all, or returns "".
func lackOf(key itemKey, item localItem) string {
	hasCode := slices.ContainsFunc(slices.Collect(maps.Keys(item.files)), func(file string) bool { return file != scriptAbout && file != scriptLock })
	switch {
	case key.Kind == workspace.ScriptKind && !hasCode:
		return "it has no code in a language that Headrace runs"
	case key.Kind == workspace.ResourceKind && strings.Contains(item.files["resource.yaml"], "!inline "):
		return "Headrace has no resources that are files"
	}
	return ""
}

// foreignName matches the files of Windmill's kinds of item that Headrace lacks, as a path and a kind.
var foreignName = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:(.+?)(?:\.|__)(app)/.+|(.+?)__(mod)/.+|(.+)/(folder)\.meta\.\w+|(.+)\.(\w+_trigger|resource-type|user|group)\.(?:yaml|json)|` +
		`([fu]/.+)\.(rs|ps1|cs|java|rb|nu|r|odb\.sql|playbook\.yml)|((settings|encryption_key)\.(?:yaml|json)))$`)
})

// foreign returns a step for each such item in the folder.
func (f folder) foreign() (omitted []Step, err error) {
	names, err := f.list()
	kinds := map[string]string{"app": "drag-and-drop app", "mod": "script module", "folder": "folder setting"}
	seen := map[itemKey]bool{}
	for _, name := range names {
		parts := slices.DeleteFunc(foreignName().FindStringSubmatch(name), func(part string) bool { return part == "" })
		if _, _, placed := place(name, func(string) bool { return false }); placed || len(parts) < 3 {
			continue
		}
		stem, kind := parts[1], strings.NewReplacer("_", " ", "-", " ").Replace(parts[2])
		step := Step{itemKey: itemKey{workspace.Kind(kind), stem}, Action: Omit, Note: "Headrace has no such kind of item"}
		if kinds[kind] != "" {
			step.Kind = workspace.Kind(kinds[kind])
		} else if name == stem+"."+parts[2] { // code, which is listed as a script if it has settings
			if _, described := slices.BinarySearch(names, stem+"."+scriptAbout); described {
				continue
			}
			step.Kind, step.Note = workspace.ScriptKind, "Headrace does not run "+path.Ext(name)+" files"
		}
		if !seen[step.itemKey] {
			seen[step.itemKey], omitted = true, append(omitted, step)
		}
	}
	return omitted, err
}
