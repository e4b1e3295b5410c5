package workspace

import (
	"errors"
	"testing"

	"headrace/server/internal/store"
)

func TestPipelinesOfFormatOneBecomeDrafts(t *testing.T) {
	f := newTeam(t)
	const id = "000000000900"
	f.must(f.db.Update(func(tx *store.Tx) error {
		old := map[string]any{"id": id, "path": "old", "kind": "pipeline", "version": 3, "code_version": 3}
		undo := map[string]any{"undo": []any{map[string]any{"id": "1", "items": []any{map[string]any{"item": id, "from": 1, "to": 3}}}}}
		return errors.Join(
			store.Bucket[any]("items").Put(tx, Owner.Key("old"), old), store.Bucket[any]("item_paths").Put(tx, Owner.Key(id), "old"),
			store.Bucket[any]("histories").Put(tx, Owner.Key(id), undo),
			versions.Put(tx, versionKey(Owner, id, 1), version{Files: head(1), Author: Owner.User, Origin: Editor}),
			versions.Put(tx, versionKey(Owner, id, 3), version{Files: head(7), Author: Owner.User, Origin: Typing}),
			MigrateItems(tx))
	}))
	f.finds(Owner, Query{Search: "orders 7", Drafts: true}, "old")
	f.finds(dev1, Query{})
	if past, err := f.Versions(Owner, id, 0); err != nil || len(past.Versions) != 2 {
		t.Errorf("got %+v, %v", past, err)
	}
	if undone := f.item(f.Undo(Owner, id)); undone.Version != 4 {
		t.Errorf("got %+v", undone)
	}
	f.must(f.deploy(Owner, FromDrafts, id))
	f.sameFiles(f.item(f.Get(dev1, id)), Item{Files: head(1)})
}
