// Package workspacetest gives the tests of a service the store and the items that it is built on.
package workspacetest

import (
	"testing"

	"headrace/server/internal/runner"
	"headrace/server/internal/store"
	"headrace/server/internal/workspace"
)

// Open opens an empty data folder, which is closed when the test ends.
func Open(t *testing.T) (*store.Store, *workspace.Service) {
	t.Helper()
	db, err := store.Open(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	engines := runner.New(runner.Config{})
	items, err := workspace.Open(db, engines)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		items.Close()
		engines.Close()
		if err := db.Close(); err != nil {
			t.Error(err)
		}
	})
	return db, items
}
