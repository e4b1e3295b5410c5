package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime/debug"
	"slices"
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
	var lock struct{ Packages map[string]struct{ Dev bool } }
	content, err := os.ReadFile("web/package-lock.json")
	if err := errors.Join(err, json.Unmarshal(content, &lock)); err != nil {
		return nil, err
	}
	folders := strings.Split(strings.TrimSpace(string(modules)), "\n")
	for _, folder := range slices.Sorted(maps.Keys(lock.Packages)) {
		// QuickJS is a development dependency, since it goes into the server and not into the UI.
		if !lock.Packages[folder].Dev || strings.Contains(folder, "quickjs") {
			folders = append(folders, filepath.Join("web", folder))
		}
	}
	isNotice, above := regexp.MustCompile(`(?i)^(licen[cs]e|copying|notice)`), regexp.MustCompile(`^.*/(pkg/mod|node_modules)/`)
	var text bytes.Buffer
	for _, folder := range folders {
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
