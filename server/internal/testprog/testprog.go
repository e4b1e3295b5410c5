// Package testprog finds the outside programs that some tests need.
package testprog

import (
	"os"
	"os/exec"
	"strings"
	"testing"
)

// Need returns the path of a program, and skips the test where it is missing.
func Need(t testing.TB, name string) string {
	t.Helper()
	path, err := exec.LookPath(name)
	if err != nil {
		Missing(t, name+" is not on PATH")
	}
	return path
}

// ShareGoCache spares a test's Go scripts a build of the standard library.
func ShareGoCache(t *testing.T) {
	if dir, err := exec.Command("go", "env", "GOCACHE").Output(); err == nil {
		t.Setenv("GOCACHE", strings.TrimSpace(string(dir)))
	}
}

// Missing skips a test for want of a program. With HEADRACE_NO_SKIP=1, as in CI, it fails it.
func Missing(t testing.TB, reason string) {
	t.Helper()
	if os.Getenv("HEADRACE_NO_SKIP") == "1" {
		t.Fatal(reason)
	}
	t.Skip(reason)
}
