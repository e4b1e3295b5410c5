package script

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"headrace/server/internal/sandbox"
)

// npm manages TypeScript's packages. Its lock is a package.json, a line that is lockDivider,
// and a package-lock.json. Of Windmill's locks, which go on with Bun's, it keeps the first part.
type npm struct {
	runtime *Runtime
	// inert turns install scripts off even where the operator allows them.
	inert bool
}

const lockDivider = "\n//package-lock.json\n"

var (
	npmName = pattern(`^(@[a-zA-Z0-9][\w.-]*/)?[a-zA-Z0-9][\w.-]*$`)
	// npmSpec allows no path or address, by which a script could reach the operator's settings.
	npmSpec       = pattern(`^([\w^~<>=*][\w\s.^~<>=*|+-]*)?$`)
	npmAuthority  = pattern(`(?m)^\s*(?:cafile|\S*certfile|\S*keyfile)\s*=\s*(.+?)\s*$`)
	npmrcVariable = pattern(`\$\{(\w+)`)
)

type manifest struct {
	Dependencies map[string]string `json:"dependencies"`
}

func readManifest(lock string) manifest {
	var read manifest
	_ = json.NewDecoder(strings.NewReader(lock)).Decode(&read) // what is not a lock covers nothing
	for name, spec := range read.Dependencies {
		if !npmName().MatchString(name) || !npmSpec().MatchString(spec) {
			delete(read.Dependencies, name)
		}
	}
	return read
}

func (npm) covers(lock string, wanted []requirement) bool {
	locked := readManifest(lock).Dependencies
	return strings.Contains(lock, lockDivider) && !slices.ContainsFunc(wanted, func(each requirement) bool {
		spec, ok := locked[each.name]
		return !ok || each.spec != "" && each.spec != spec
	})
}

func (m npm) resolve(ctx context.Context, wanted []requirement, earlier string, log io.Writer) (string, error) {
	announce(log, "Finding versions of", wanted)
	before, next := readManifest(earlier), manifest{map[string]string{}}
	for _, each := range wanted { // sorted, so a pin comes last
		spec, ok := before.Dependencies[each.name]
		if !ok || each.spec != "" {
			spec = each.spec
		}
		if next.Dependencies[each.name] = spec; spec == "" {
			next.Dependencies[each.name] = "*"
		}
	}
	files := npmFiles(next, earlier)
	call := toolCall{args: []string{"install", "--package-lock-only"}, files: files, collect: map[string]string{"package-lock.json": ""}}
	if err := m.run(ctx, call); err != nil {
		return "", fmt.Errorf("finding the packages: %w", err)
	}
	encoded, _ := json.Marshal(next)
	return string(encoded) + lockDivider + call.collect["package-lock.json"], nil
}

// npmFiles returns a project for npm. Its lock names no address, so all comes from the operator's registry.
func npmFiles(project manifest, lock string) map[string]string {
	encoded, _ := json.Marshal(map[string]any{"name": "script", "dependencies": project.Dependencies})
	files := map[string]string{"package.json": string(encoded)}
	var tree struct {
		Version  int                       `json:"lockfileVersion"`
		Packages map[string]map[string]any `json:"packages"`
	}
	if _, pins, _ := strings.Cut(lock, lockDivider); json.Unmarshal([]byte(pins), &tree) == nil {
		for _, entry := range tree.Packages {
			delete(entry, "resolved")
			delete(entry, "link")
		}
		encoded, _ = json.Marshal(tree)
		files["package-lock.json"] = string(encoded)
	}
	return files
}

// install returns the node_modules of a job.
func (m npm) install(ctx context.Context, wanted []requirement, job Job) (string, error) {
	lock, err := m.runtime.lockFor(ctx, m, wanted, job)
	if err != nil {
		return "", err
	}
	dir, err := m.runtime.cached(ctx, packagesFolder, "npm-"+digest(lock), func(dir string) error {
		announce(job.Log, "Installing", wanted)
		return m.run(ctx, toolCall{args: []string{"ci"}, dir: dir, files: npmFiles(readManifest(lock), lock)})
	})
	if err != nil {
		return "", fmt.Errorf("installing the packages: %w", err)
	}
	return filepath.Join(dir, "node_modules"), nil
}

func (m npm) run(ctx context.Context, call toolCall) error {
	node, err := m.runtime.tools.find("node")
	if err == nil {
		call.program, err = findBeside(node, "npm")
	}
	if err != nil {
		return errors.New("npm is not installed, and TypeScript's packages need it: install Node from https://nodejs.org")
	}
	builds := m.runtime.config.BuildPackages && !m.inert
	call.args = append(call.args, "--prefix=.", "--cache=~/npm", "--loglevel=error", "--logs-max=0", "--omit-lockfile-registry-resolved",
		fmt.Sprint("--ignore-scripts=", !builds))
	if !builds { // a dependency from Git is built, whatever the other flags say
		call.args = append(call.args, "--git=false")
	}

	user := operatorFile("NPM_CONFIG_USERCONFIG", ".npmrc")
	global := filepath.Join(filepath.Dir(filepath.Dir(node.path)), "etc", "npmrc")
	if chosen := os.Getenv("NPM_CONFIG_GLOBALCONFIG"); chosen != "" {
		global = chosen
	}
	call.args = append(call.args, "--userconfig="+user, "--globalconfig="+global)
	call.env, call.log = variablesLike("NPM_CONFIG_"), io.Discard
	call.grant = sandbox.Grant{Read: []string{filepath.Dir(filepath.Dir(call.program)), user, global, os.Getenv("NPM_CONFIG_CAFILE")}}
	for _, file := range []string{user, global} {
		settings, _ := os.ReadFile(file)
		for _, match := range npmAuthority().FindAllSubmatch(settings, -1) {
			call.grant.Read = append(call.grant.Read, string(match[1]))
		}
		for _, match := range npmrcVariable().FindAllSubmatch(settings, -1) {
			call.env = append(call.env, variablesLike(strings.ToUpper(string(match[1]))+"=")...)
		}
	}
	return m.runtime.runTool(ctx, node, call)
}
