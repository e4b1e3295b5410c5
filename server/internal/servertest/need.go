package servertest

import (
	"errors"
	"testing"

	"headrace/server/internal/testprog"
)

// Need starts a server for the length of a test, which is skipped where the server is not installed.
func Need(t testing.TB, start func() (*Server, error)) Resource {
	t.Helper()
	server, err := start()
	if errors.Is(err, ErrNotInstalled) {
		testprog.Missing(t, err.Error())
	} else if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(server.Stop)
	return server.Resource
}
