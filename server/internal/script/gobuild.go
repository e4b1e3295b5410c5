package script

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/module"

	"headrace/server/internal/sandbox"
)

// goModules manages Go's packages. Its lock is a go.mod, a line that is goSumDivider, and a go.sum.
type goModules struct{ runtime *Runtime }

const goSumDivider = "//go.sum\n"

var (
	goRequire = pattern(`(?m)^//\s?require\s+(\S+\.\S+)\s+(\S+)\s*$`)
	goPlace   = pattern(`(?:\S*/)?main\.go:(\d+)`)
)

// goRequirements returns the packages that code imports, with no spec, and the modules that it pins.
func goRequirements(code string) ([]requirement, error) {
	file, faults := parseGo(code)
	if faults != nil {
		return nil, faults[0].failure("SyntaxError", "main.go")
	}
	var wanted []requirement
	for _, spec := range file.Imports {
		path, _ := strconv.Unquote(spec.Path.Value)
		if host, _, _ := strings.Cut(path, "/"); strings.Contains(host, ".") {
			if err := module.CheckImportPath(path); err != nil {
				return nil, err
			}
			wanted = append(wanted, requirement{name: path})
		}
	}
	for _, match := range goRequire().FindAllStringSubmatch(code, -1) {
		if err := module.Check(match[1], match[2]); err != nil {
			return nil, err
		}
		wanted = append(wanted, requirement{match[1], match[2]})
	}
	return sortedRequirements(wanted), nil
}

// readGoLock keeps the requirements alone: a `replace` could name the server's files.
func readGoLock(lock string) (versions map[string]string, sums string) {
	mod, sums, _ := strings.Cut(lock, goSumDivider)
	versions = map[string]string{}
	if file, err := modfile.ParseLax("go.mod", []byte(mod), nil); err == nil {
		for _, each := range file.Require {
			versions[each.Mod.Path] = each.Mod.Version
		}
	}
	return versions, sums
}

func goModFile(t *tool, versions map[string]string) string {
	release := pattern(`^[\d.]*\d(rc\d+)?`)().FindString(t.version)
	file := fmt.Appendf(nil, "module script\n\ngo %s\n\n", release)
	for _, path := range slices.Sorted(maps.Keys(versions)) {
		file = fmt.Appendf(file, "require %s %s\n", modfile.AutoQuote(path), modfile.AutoQuote(versions[path]))
	}
	return string(file)
}

func (goModules) covers(lock string, wanted []requirement) bool {
	versions, _ := readGoLock(lock)
	return !slices.ContainsFunc(wanted, func(each requirement) bool {
		for path, version := range versions {
			if each.spec == "" && strings.HasPrefix(each.name+"/", path+"/") || each.name == path && each.spec == version {
				return false
			}
		}
		return true
	})
}

func (m goModules) resolve(ctx context.Context, wanted []requirement, earlier string, log io.Writer) (string, error) {
	t, err := m.runtime.toolFor(Go)
	if err != nil {
		return "", err
	}
	announce(log, "Finding versions of", wanted)
	versions, _ := readGoLock(earlier)
	imports := []byte("package main\n")
	for _, each := range wanted {
		if each.spec != "" {
			versions[each.name] = each.spec
		} else {
			imports = fmt.Appendf(imports, "import _ %q\n", each.name)
		}
	}
	call := toolCall{
		args: []string{"mod", "tidy"}, files: map[string]string{"go.mod": goModFile(t, versions), "main.go": string(imports)},
		collect: map[string]string{"go.mod": "", "go.sum": ""},
	}
	if err := m.run(ctx, t, call); err != nil {
		return "", fmt.Errorf("finding the script's modules: %w", err)
	}
	return call.collect["go.mod"] + goSumDivider + call.collect["go.sum"], nil
}

// run may share its caches between scripts, because without cgo the Go tool runs none of their code.
func (m goModules) run(ctx context.Context, t *tool, call toolCall) error {
	asked := exec.CommandContext(ctx, t.path, "env", "-json", "GOPROXY", "GOSUMDB", "GOPRIVATE", "GONOPROXY", "GONOSUMDB", "GOINSECURE")
	asked.Env = append(os.Environ(), quietSettings...)
	var settings map[string]string
	if answer, err := asked.Output(); err != nil || json.Unmarshal(answer, &settings) != nil {
		return errors.New("`go env` did not give Go's settings")
	}
	for name, value := range settings {
		call.env = append(call.env, name+"="+value)
	}
	own := filepath.Join(m.runtime.config.CacheDir, "go")
	built, netrc := cmp.Or(os.Getenv("GOCACHE"), filepath.Join(own, "built")), operatorFile("NETRC", ".netrc")
	// The telemetry mode is a file in the user's settings.
	mode := filepath.Join(own, "settings", "go", "telemetry", "mode")
	if err := errors.Join(os.MkdirAll(built, 0o700), os.MkdirAll(filepath.Dir(mode), 0o700), os.WriteFile(mode, []byte("off"), 0o600)); err != nil {
		return err
	}
	call.env = append(call.env, "GOPATH="+own, "GOCACHE="+built, "XDG_CONFIG_HOME="+filepath.Join(own, "settings"), "NETRC="+netrc,
		"CGO_ENABLED=0", "GOWORK=off", "GOFLAGS=-modcacherw")
	call.grant, call.log = sandbox.Grant{Read: []string{netrc}, Write: []string{own, built}}, io.Discard
	return m.runtime.runTool(ctx, t, call)
}

func (r *Runtime) buildGo(ctx context.Context, t *tool, job Job) (*program, error) {
	wanted, err := goRequirements(job.Code)
	if err != nil {
		return nil, err
	}
	lock, err := r.lockFor(ctx, goModules{r}, wanted, job)
	if err != nil {
		return nil, err
	}
	file, _ := parseGo(job.Code)
	entries, table := goEntries(file), ""
	for _, name := range slices.Sorted(maps.Keys(entries)) {
		table += fmt.Sprintf("%q: {%s, []string{", name, name)
		for _, each := range entries[name] {
			table += strconv.Quote(each.Name) + ","
		}
		table += "}},\n"
	}
	versions, sums := readGoLock(lock)
	files := map[string]string{
		"go.mod": goModFile(t, versions), "go.sum": sums,
		"start.go":          "package main\n\nimport \"script/inner\"\n\nfunc main() { inner.HeadraceServe() }\n",
		"inner/main.go":     job.Code[:file.Name.Pos()-1] + "inner" + job.Code[file.Name.End()-1:],
		"inner/headrace.go": string(harness("worker.go.txt")) + "\nvar headraceEntries = map[string]headraceEntry{\n" + table + "}\n",
	}
	const binary = "script.exe" // Windows needs the extension
	dir, err := r.cached(ctx, programsFolder, digest(t.version, fmt.Sprint(files)), func(dir string) error {
		args := []string{"build", "-trimpath", "-buildvcs=false", "-ldflags=-s -w", "-o", binary, "."}
		return goModules{r}.run(ctx, t, toolCall{args: args, dir: dir, files: files})
	})
	if err != nil {
		failure := &Error{Name: "CompileError", Message: strings.TrimPrefix(err.Error(), "# script/inner\n")}
		failure.Message = goPlace().ReplaceAllString(failure.Message, "main.go:$1")
		failure.Line = goLine(failure.Message)
		return nil, failure
	}
	return &program{launch: launch{Command: []string{filepath.Join("..", "code", binary)}}, binary: filepath.Join(dir, binary), locate: locateInGo}, nil
}

// locateInGo keeps the frames of a panic that lie between the script's entry and the fault.
func locateInGo(e *Error) {
	_, frames, _ := strings.Cut(e.Stack, "\npanic(")
	frames, _, _ = strings.Cut(frames, "\nreflect.Value.call")
	if lines := strings.SplitN(frames, "\n", 3); len(lines) == 3 {
		e.Stack = strings.ReplaceAll(lines[2], "script/inner/", "")
		e.Line = goLine(e.Stack)
	}
}

func goLine(text string) (line int) {
	if match := goPlace().FindStringSubmatch(text); match != nil {
		line, _ = strconv.Atoi(match[1])
	}
	return line
}
