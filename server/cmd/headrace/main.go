// Command headrace checks, runs, builds and serves data pipelines.
package main

import (
	"os"

	"headrace/server/internal/cli"
)

func main() { os.Exit(cli.Main()) }
