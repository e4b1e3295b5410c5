package main

import (
	"fmt"
	"go/build"
	"os"
	"path/filepath"
	"slices"
)

func onPath(folder string) bool {
	return slices.Contains(filepath.SplitList(os.Getenv("PATH")), folder)
}

// usualFolder prefers one that is on PATH already.
func usualFolder() string {
	home, _ := os.UserHomeDir()
	folders := []string{filepath.Join(home, ".local", "bin"), filepath.Join(home, "bin"), filepath.Join(build.Default.GOPATH, "bin")}
	if os.Geteuid() == 0 {
		folders = slices.Insert(folders, 0, "/usr/local/bin")
	}
	return folders[max(0, slices.IndexFunc(folders, onPath))]
}

// install renames a copy into place, since a binary that is running cannot be written.
func install(binary, folder string) error {
	content, err := os.ReadFile(binary)
	if err != nil {
		return err
	}
	target := filepath.Join(folder, filepath.Base(binary))
	if err := os.MkdirAll(folder, 0o755); err != nil { //nolint:gosec // a folder of programs
		return err
	}
	if err := os.WriteFile(target+".new", content, 0o755); err != nil { //nolint:gosec // a program
		return err
	}
	if err := os.Rename(target+".new", target); err != nil {
		return err
	}
	if fmt.Println("Installed", target); !onPath(folder) {
		fmt.Println("Add", folder, "to your PATH.")
	}
	return nil
}
