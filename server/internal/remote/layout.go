package remote

import (
	"fmt"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"headrace/server/internal/apps"
	"headrace/server/internal/script"
	"headrace/server/internal/workspace"
	"headrace/shared/change"
	"headrace/shared/openflow"
)

// itemKey is what makes an item unique in a workspace.
type itemKey struct {
	Kind workspace.Kind `json:"kind"`
	Path string         `json:"path"`
}

func (k itemKey) String() string { return string(k.Kind) + " " + k.Path }

const (
	pipelineSuffix, workflowSuffix = ".pipeline", ".flow"
	// undottedWorkflowSuffix is Windmill's other name for a workflow's folder.
	undottedWorkflowSuffix = "__flow"

	scriptStem, scriptAbout, scriptLock = "script.", "script.yaml", "script.lock"
)

// drawnAppSuffixes end the folders of Windmill's drag-and-drop apps, whose code is no script.
var drawnAppSuffixes = []string{".app", "__app"}

// typeScriptRuntimes may come before .ts in the name of one of Windmill's scripts.
var typeScriptRuntimes = []string{".bun", ".deno", ".fetch"}

var oneFileKinds = []workspace.Kind{workspace.ScheduleKind, workspace.TriggerKind, workspace.ResourceKind, workspace.VariableKind}

// spread returns an item's files by their names in the folder.
func spread(key itemKey, files change.Files) change.Files {
	stem, spread := escapePath(key.Path), change.Files{}
	for name, text := range files {
		switch {
		case key.Kind == workspace.PipelineKind:
			spread[stem+pipelineSuffix+"/"+escapePath(name)] = text
		case key.Kind == workspace.WorkflowKind:
			spread[stem+workflowSuffix+"/"+escapePath(name)] = text
		case key.Kind == workspace.AppKind:
			spread[stem+apps.FolderSuffix+"/"+escapePath(name)] = apps.ContentOf(name, text)
		case key.Kind == workspace.ScriptKind && name != scriptAbout && name != scriptLock:
			spread[stem+"."+escapePath(strings.TrimPrefix(name, scriptStem))] = text
		default:
			spread[stem+"."+escapePath(name)] = text
		}
	}
	if key.Kind == workspace.ScriptKind {
		// Even if it is empty, this file is what marks the code as a script.
		about := files[scriptAbout]
		if _, locked := files[scriptLock]; locked && (about == "" || strings.HasSuffix(about, "\n")) && !strings.HasPrefix(about, "{") && !strings.Contains("\n"+about, "\nlock:") {
			about += "lock: '!inline " + strings.ReplaceAll(stem, "'", "''") + "." + scriptLock + "'\n"
		}
		spread[stem+"."+scriptAbout] = about
	}
	return spread
}

// withoutLockLine takes out the line by which Windmill finds a script's lock, since it holds the script's path.
func withoutLockLine(about string) string {
	var kept strings.Builder
	for line := range strings.Lines(about) {
		if value, isLock := strings.CutPrefix(line, "lock: "); !isLock || !strings.HasPrefix(strings.TrimLeft(value, `'"`), "!inline ") {
			kept.WriteString(line)
		}
	}
	return kept.String()
}

// place says which item's file a name in the folder is, if any. Exists tells whether another name is there.
func place(name string, exists func(string) bool) (key itemKey, file string, ok bool) {
	found := func(kind workspace.Kind, stem, file string) (itemKey, string, bool) {
		return itemKey{kind, unescapePath(stem)}, unescapePath(file), true
	}
	for _, suffix := range []string{apps.FolderSuffix, apps.UndottedSuffix} {
		if stem, file, inside := strings.Cut(name, suffix+"/"); inside {
			return found(workspace.AppKind, stem, file)
		}
	}
	for _, suffix := range []string{workflowSuffix, undottedWorkflowSuffix} {
		if stem, file, inside := strings.Cut(name, suffix+"/"); inside {
			if file == "flow.json" && !exists(stem+suffix+"/"+openflow.File) {
				file = openflow.File // which JSON is too
			}
			return found(workspace.WorkflowKind, stem, file)
		}
	}
	if slices.ContainsFunc(drawnAppSuffixes, func(suffix string) bool { return strings.Contains(name, suffix+"/") }) {
		return itemKey{}, "", false
	}
	if stem, file, inside := strings.Cut(name, pipelineSuffix+"/"); inside {
		key, file, _ = found(workspace.PipelineKind, stem, file)
		return key, file, slices.Contains([]string{change.CodeFile, change.LayoutFile, change.ChartsFile}, file)
	}
	for _, kind := range oneFileKinds {
		for _, format := range []string{".yaml", ".json"} {
			if stem, is := strings.CutSuffix(name, "."+string(kind)+format); is {
				return found(kind, stem, string(kind)+".yaml")
			}
		}
	}
	for _, file := range []string{scriptAbout, scriptLock} {
		if stem, is := strings.CutSuffix(name, "."+file); is {
			return found(workspace.ScriptKind, stem, file)
		}
	}
	if stem, is := strings.CutSuffix(name, ".script.json"); is {
		return found(workspace.ScriptKind, stem, scriptAbout)
	} else if strings.Contains(name, "__mod/") || strings.Contains(name, ".resource.file.") {
		return itemKey{}, "", false // Windmill's, and no script
	}
	language, isCode := script.LanguageOf(name)
	stem, is := strings.CutSuffix(name, "."+language.Extension)
	if !is {
		stem = strings.TrimSuffix(name, path.Ext(name))
	} else if language.Name == script.TypeScript && slices.Contains(typeScriptRuntimes, path.Ext(stem)) {
		stem = strings.TrimSuffix(stem, path.Ext(stem))
	}
	// Elsewhere, code with nothing beside it is the repository's own, such as a build script.
	if !isCode || !exists(stem+"."+scriptAbout) && !strings.HasPrefix(name, "f/") && !strings.HasPrefix(name, "u/") {
		return itemKey{}, "", false
	}
	return found(workspace.ScriptKind, stem, scriptStem+language.Extension)
}

// isIgnored covers what tools keep in a repository.
func isIgnored(base string) bool {
	return strings.HasPrefix(base, ".") || base == "node_modules" || base == "__pycache__"
}

// unsafeInName matches what some file system refuses, and what would be read back as something else.
var unsafeInName = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)[%\\:*?"<>|\x00-\x1f]|^\.|[. ]$|^(con|prn|aux|nul|com\d|lpt\d)(\.|$)|^(node_modules|__pycache__)$|` +
		`(\.(pipeline|bun|deno|fetch|pg|my|ms|bq|sf|odb|duckdb|sqlite)|(\.|__)(flow|app|raw_app)|__mod)$`)
})

// escapePath spells a path so that it is valid on every system, and stays inside the folder.
func escapePath(itemPath string) string {
	names := strings.Split(itemPath, "/")
	for i, name := range names {
		names[i] = unsafeInName().ReplaceAllStringFunc(name, func(unsafe string) string { return fmt.Sprintf("%%%02X", unsafe[0]) + unsafe[1:] })
	}
	return strings.Join(names, "/")
}

func unescapePath(name string) string {
	if plain, err := url.PathUnescape(name); err == nil {
		return plain
	}
	return name
}
