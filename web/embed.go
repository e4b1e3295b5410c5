// Package web holds the built browser UI.
package web

import (
	"embed"
	"io/fs"
)

// The build writes to dist/app. The folder above it is kept in git, so that
// this package compiles before the UI has been built.
//
//go:embed all:dist
var dist embed.FS

// Files returns the UI, with index.html at its root and files named by their
// content under assets/. It holds nothing if the UI was not built before the
// binary.
func Files() fs.FS {
	files, err := fs.Sub(dist, "dist/app")
	if err != nil {
		panic(err) // Sub fails only on a malformed path
	}
	return files
}
