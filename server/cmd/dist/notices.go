package main

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime/debug"
	"strings"
)

// notices gathers the licences of the Go modules in the binary, and of the packages that the UI is built from.
func notices(build *debug.BuildInfo) ([]byte, error) {
	args := []string{"list", "-m", "-f", "{{.Dir}}"}
	for _, module := range build.Deps {
		args = append(args, module.Path)
	}
	modules, err := exec.Command("go", args...).Output()
	if err != nil {
		return nil, fmt.Errorf("listing the Go modules: %w", err)
	}
	packages, err := exec.Command("npm", "--prefix", "web", "ls", "--omit=dev", "--all", "--parseable").Output()
	if err != nil {
		return nil, fmt.Errorf("listing the npm packages: %w", err)
	}
	// QuickJS is a development dependency, since it goes into the server and not into the UI.
	folders := string(modules) + string(packages) + "web/node_modules/@jitl/quickjs-wasmfile-release-sync"
	isNotice, above := regexp.MustCompile(`(?i)^(licen[cs]e|copying|notice)`), regexp.MustCompile(`^.*/(pkg/mod|node_modules)/`)
	var text bytes.Buffer
	for folder := range strings.Lines(folders) {
		folder = strings.TrimSpace(folder)
		files, _ := os.ReadDir(folder) // a package for another platform has no folder
		for _, file := range files {
			if !isNotice.MatchString(file.Name()) {
				continue
			}
			if notice, err := os.ReadFile(filepath.Join(folder, file.Name())); err == nil {
				fmt.Fprintf(&text, "===== %s\n\n%s\n\n", above.ReplaceAllString(filepath.ToSlash(folder), ""), bytes.TrimSpace(notice))
			}
		}
	}
	return text.Bytes(), nil
}
