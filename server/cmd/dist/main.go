// Command dist packs or installs a built binary. `task dist` and `task install` start it from the repository's root.
package main

import (
	"errors"
	"fmt"
	"os"
)

func main() {
	err := errors.New("usage: dist archive BINARY, or dist install BINARY [FOLDER]")
	switch args := os.Args[1:]; {
	case len(args) == 2 && args[0] == "archive":
		err = archive(args[1])
	case len(args) == 2 && args[0] == "install":
		err = install(args[1], usualFolder())
	case len(args) == 3 && args[0] == "install":
		err = install(args[1], args[2])
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "dist:", err)
		os.Exit(1)
	}
}
