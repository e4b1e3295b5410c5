// Package testprog finds the outside programs that some tests need.
package testprog

import (
	"os"
	"os/exec"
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

// Missing skips a test for want of a program. With HEADRACE_NO_SKIP=1, as in CI, it fails it.
func Missing(t testing.TB, reason string) {
	t.Helper()
	if os.Getenv("HEADRACE_NO_SKIP") == "1" {
		t.Fatal(reason)
	}
	t.Skip(reason)
}
