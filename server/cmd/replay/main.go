// Command replay serves recorded provider traffic on loopback to the real clients, and checks
// each outcome against the folder's README.md. docs/providers.md describes the folder.
package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"
)

func main() {
	if len(os.Args) != 2 {
		fmt.Fprintln(os.Stderr, "usage: replay DIR")
		os.Exit(2)
	}
	if err := run(context.Background(), os.DirFS(os.Args[1])); err != nil {
		fmt.Fprintln(os.Stderr, "replay:", err)
		os.Exit(1)
	}
}

const nextRequest = ".next-request.json"

func run(ctx context.Context, folder fs.FS) error {
	table, err := fs.ReadFile(folder, "README.md")
	if err != nil {
		return err
	}
	rows := readRows(string(table))
	names, _ := fs.Glob(folder, "*/*") // the pattern is well formed
	passed := 0
	for _, name := range names {
		row, listed := rows[name]
		switch {
		case !listed:
			err = errors.New("README.md has no row for it")
		case strings.HasSuffix(name, nextRequest):
			err = checkNextRequest(ctx, folder, name)
		default:
			err = checkRecording(ctx, folder, name, row)
		}
		if err != nil {
			fmt.Printf("FAIL %s: %v\n", name, err)
		} else {
			passed++
		}
	}
	fmt.Printf("%d of %d recordings pass\n", passed, len(names))
	if passed < len(names) || passed == 0 {
		return errors.New("not every recording passes")
	}
	return nil
}
