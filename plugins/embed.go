// Package plugins holds what the binary carries of this folder.
package plugins

import "embed"

// Dist has builtin.wasm once `task build:plugins` has run.
//
//go:embed all:dist
var Dist embed.FS

// Sources has what a new plugin is made from: sdk/ and starter/.
//
//go:embed sdk/*.go starter
var Sources embed.FS
