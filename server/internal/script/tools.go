package script

import (
	"context"
	"embed"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"headrace/server/internal/sandbox"
)

//go:embed harness
var harnesses embed.FS

func harness(name string) []byte {
	content, _ := harnesses.ReadFile("harness/" + name)
	return content
}

// tool is a program of the machine that scripts need.
type tool struct {
	name, version string
	// path is the program itself, and not a version manager's shim, which could not run in the sandbox.
	path string
	// reads is what it needs to read of its installation.
	reads []string
	// worker is the command that serves jobs, once the file harness is in its folder.
	worker  []string
	harness string
}

// recipe says how to find a tool.
type recipe struct {
	title, install string
	commands       []string
	// probe makes it print its version and then its own path, each on a line, and then any more that it must read.
	probe  []string
	oldest [2]int
}

func recipeOf(name string) recipe {
	script := []string{"-p", "[process.versions.bun ?? process.versions.node, process.execPath].join('\\n')"}
	return map[string]recipe{
		"bun":  {"Bun", "install it with `npm install -g bun`", []string{"bun"}, script, [2]int{1, 1}},
		"node": {"Node", "install it from https://nodejs.org, or Bun from https://bun.sh", []string{"node"}, script, [2]int{18, 0}},
		"python": {"Python", "install it with `apt install python3`, or from https://www.python.org", []string{"python3", "python"},
			[]string{"-I", "-S", "-c", "import sys; print(sys.version.split()[0], sys.executable, sys.base_prefix + '/lib', sep='\\n')"}, [2]int{3, 10}},
		"php": {"PHP", "install it with `apt install php-cli` or `brew install php`", []string{"php"},
			[]string{"-r", `echo implode("\n", [PHP_VERSION, PHP_BINARY, ini_get("extension_dir"), php_ini_loaded_file(), PHP_CONFIG_FILE_SCAN_DIR]);`}, [2]int{8, 1}},
		"bash": {"Bash", "install it with `apt install bash`, or with Git for Windows", []string{"bash"},
			[]string{"-c", `echo "${BASH_VERSION%%(*}"`}, [2]int{3, 0}},
		"go": {"Go", "install it from https://go.dev/dl", []string{"go"}, []string{"env", "GOVERSION", "GOROOT"}, [2]int{1, 21}},
	}[name]
}

// toolbox remembers the tools that have been found. One that is missing is looked for again.
type toolbox struct {
	found   sync.Map
	looking sync.Mutex
}

func (b *toolbox) find(name string) (*tool, error) {
	if known, ok := b.found.Load(name); ok {
		return known.(*tool), nil
	}
	b.looking.Lock()
	defer b.looking.Unlock()
	if known, ok := b.found.Load(name); ok {
		return known.(*tool), nil
	}
	how := recipeOf(name)
	err := fmt.Errorf("%s is not installed: %s", how.title, how.install)
	for _, command := range how.commands {
		t, ok := probe(name, command, how.probe)
		if !ok {
			continue
		}
		if slices.Compare(versionNumbers(t.version), how.oldest[:]) < 0 {
			err = fmt.Errorf("%s %s is too old, and %d.%d is needed: %s", how.title, t.version, how.oldest[0], how.oldest[1], how.install)
			continue
		}
		b.found.Store(name, t)
		return t, t.setWorker()
	}
	return nil, err
}

func probe(name, command string, args []string) (*tool, bool) {
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	asked := exec.CommandContext(ctx, command, args...)
	asked.Env = append(os.Environ(), quietSettings...)
	answer, err := asked.Output()
	if err != nil {
		return nil, false
	}
	lines := append(strings.Split(strings.ReplaceAll(strings.TrimSpace(string(answer)), "\r", ""), "\n"), asked.Path)
	t := &tool{name: name, version: strings.TrimPrefix(lines[0], "go"), path: lines[1], reads: slices.Clone(lines[1 : len(lines)-1])}
	if name == "go" {
		t.path = filepath.Join(lines[1], "bin", "go")
	}
	if target, err := filepath.EvalSymlinks(t.path); err == nil { // as from a virtual environment
		t.path = target
	}
	for _, part := range []string{"bin", "lib", "lib64", "ssl/cacert.pem", "ssl/cert.pem", "ssl/openssl.cnf"} {
		t.reads = append(t.reads, filepath.Join(filepath.Dir(filepath.Dir(t.path)), part))
	}
	return t, true
}

func (t *tool) setWorker() error {
	switch t.name {
	case "python":
		t.harness, t.worker = "worker.py", []string{t.path, "-I", "-S", "-B", "-X", "utf8", "worker.py"}
	case "bun":
		t.harness, t.worker = "worker.mjs", []string{t.path, "--no-install", "./worker.mjs"}
	case "node":
		t.harness, t.worker = "worker.mjs", []string{t.path, "worker.mjs"}
	default:
		self, err := sandbox.Self()
		t.worker, t.reads = []string{self, launcherFlag}, append(t.reads, t.path)
		return err
	}
	return nil
}

func versionNumbers(version string) []int {
	var numbers []int
	for part := range strings.FieldsFuncSeq(version, func(r rune) bool { return r < '0' || r > '9' }) {
		number, _ := strconv.Atoi(part)
		numbers = append(numbers, number)
	}
	return numbers
}

// toolFor returns what runs a language; nil if that is Headrace itself.
func (r *Runtime) toolFor(language string) (*tool, error) {
	switch language {
	case TypeScript:
		if !r.config.PreferNode {
			if bun, err := r.tools.find("bun"); err == nil {
				return bun, nil
			}
		}
		return r.tools.find("node")
	case Python:
		return r.tools.find("python")
	case Go, PHP, Bash:
		return r.tools.find(language)
	}
	return nil, nil
}

// Availability says whether a language can run here.
type Availability struct {
	Language
	Runtime string `json:"runtime,omitempty" doc:"Such as Bun 1.3.0"`
	Missing string `json:"missing,omitempty" doc:"What to install, if the language cannot run"`
}

// Available describes each of Languages.
func (r *Runtime) Available() []Availability {
	all := make([]Availability, len(Languages))
	for i, language := range Languages {
		all[i].Language = language
		if t, err := r.toolFor(language.Name); err != nil {
			all[i].Missing = err.Error()
		} else if t != nil {
			all[i].Runtime = recipeOf(t.name).title + " " + t.version
		}
	}
	return all
}
