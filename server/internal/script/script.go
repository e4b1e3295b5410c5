// Package script runs scripts by Windmill's conventions: it reads their signatures, locks and
// installs their dependencies, and runs them in sandboxed processes.
package script

import (
	"context"
	"encoding/json"
	"io"
	"time"
)

// The functions that a job may call.
const (
	Main         = "main"
	Preprocessor = "preprocessor"
)

// Source is a script's text, and the way to the scripts that it imports.
type Source struct {
	// Language is the Name of one of Languages, or an alias of it.
	Language string
	Code     string
	// Path, such as f/folder/name, is where relative imports start.
	Path    string
	Imports Importer
}

// Importer returns the code of the script at a path, which has no extension. language is the
// Name of the importing script's. The error for a missing script must match fs.ErrNotExist.
type Importer func(ctx context.Context, language, path string) (code string, err error)

// Job is one call of a script.
type Job struct {
	Language, Code, Path string // as in Source
	Imports              Importer
	// Lock is what Runtime.Lock gave. Packages that it lacks are resolved when they are first needed.
	Lock string
	// Entry is Main, if empty, or Preprocessor.
	Entry string
	// Args is a JSON object whose $var: and $res: references are already resolved.
	Args json.RawMessage
	Env  map[string]string
	// Timeout replaces Config.Timeout. Installing and compiling do not count towards it.
	Timeout time.Duration
	// Log gets what the script prints, as it is printed, and nothing after Run returns.
	Log io.Writer
	// SharedDir, if set, is a folder that the script finds at ./shared.
	SharedDir string
	// Resource returns the resolved value of the resource that a SQL script names in a comment.
	Resource func(path string) (json.RawMessage, error)
}

// ExecutionErr is the Name of a failure that the script did not raise itself, such as a timeout.
const ExecutionErr = "ExecutionErr"

// Error is the failure of a script. Its Message may quote data.
type Error struct {
	Name    string `json:"name"`
	Message string `json:"message"`
	Stack   string `json:"stack,omitempty"`
	// Line is where in the script's own text it failed, from 1; 0 if that is unknown.
	Line int `json:"-"`
}

func (e *Error) Error() string { return e.Name + ": " + e.Message }
