package script

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

var pythonEntry = pattern(`(?m)^\x{feff}?(?:async\s+)?def\s+main\s*\(`)

// IsFile reports whether a file holds a script. A Python file with no main is a pipeline.
func IsFile(name, code string) bool {
	language, ok := LanguageOf(strings.ToLower(name))
	return ok && (language.Name != Python || pythonEntry().MatchString(code))
}

// JobOfFile returns the job of a script's file, with the lock that `pull` left beside it.
func JobOfFile(name, code string) Job {
	language, _ := LanguageOf(strings.ToLower(name))
	dir, at := Locate(name)
	lock, _ := os.ReadFile(filepath.Join(dir, filepath.FromSlash(at)+".script.lock")) // it need not have one
	return Job{Language: language.Name, Code: code, Lock: string(lock), Path: at, Imports: FolderImporter(dir), Env: map[string]string{"WM_JOB_PATH": at}}
}

// RunAlone runs a job as a run of its own, once it is known to have the arguments that it requires.
func (r *Runtime) RunAlone(ctx context.Context, job Job, options SessionOptions) (json.RawMessage, error) {
	signature, err := r.Signature(ctx, job.Language, job.Code, job.Entry)
	if err != nil {
		return nil, err
	}
	var given map[string]json.RawMessage
	_ = json.Unmarshal(job.Args, &given) // Run refuses what is not an object
	if missing := slices.DeleteFunc(slices.Clone(signature.Required), func(name string) bool { return given[name] != nil }); len(missing) > 0 {
		return nil, &Error{Name: ExecutionErr, Message: fmt.Sprintf("the script needs a value for %s", strings.Join(missing, ", "))}
	}
	session := r.Session(options)
	defer session.Close()
	return session.Run(ctx, job)
}

// FolderImporter finds scripts in the files under dir, which is the folder that holds f/ and u/.
func FolderImporter(dir string) Importer {
	return func(_ context.Context, language, at string) (string, error) {
		found, _ := LanguageNamed(language)
		extensions := []string{found.Extension}
		if language == TypeScript {
			extensions = append(extensions, "bun.ts", "deno.ts", "fetch.ts")
		}
		for _, extension := range extensions {
			if code, err := os.ReadFile(filepath.Join(dir, filepath.FromSlash(at)+"."+extension)); !errors.Is(err, fs.ErrNotExist) {
				return string(code), err
			}
		}
		return "", fs.ErrNotExist
	}
}

// Locate splits the name of a script's file into the folder for FolderImporter and the script's path in it.
func Locate(file string) (dir, at string) {
	file = absolute(file)
	dir = filepath.Dir(file)
	for above := dir; above != filepath.Dir(above); above = filepath.Dir(above) {
		if name := filepath.Base(above); name == "f" || name == "u" {
			dir = filepath.Dir(above)
			break
		}
	}
	inside, _ := filepath.Rel(dir, filepath.Dir(file))
	name, _, _ := strings.Cut(filepath.Base(file), ".")
	return dir, path.Join(filepath.ToSlash(inside), name)
}
