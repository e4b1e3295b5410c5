package workspace

import (
	"errors"
	"testing"

	"headrace/server/internal/store"
)

func TestSearch(t *testing.T) {
	f := newTeam(t)
	for path, content := range map[string]string{
		"a": "reads ORDERS", "f/hr/pay": "orders salary", "f/shop/deep/x": "x about:Late_orders", "f/shop/orders": "one", "f/shop/z": "Größe <b>",
		"f/shopping": "one", "u/admin/own": "orders",
	} {
		f.put(Owner, ScriptKind, path, content)
	}
	f.put(Owner, VariableKind, "a", "orders")
	caller := dev1
	caller.Folders = map[string]Level{"f/hr": NoAccess}

	f.finds(caller, Query{}, "a", "a", "f/shop/deep/x", "f/shop/orders", "f/shop/z", "f/shopping")
	f.finds(caller, Query{Search: "Orders"}, "f/shop/deep/x", "f/shop/orders", "a")
	f.finds(Owner, Query{Search: "orders", Kinds: []Kind{ScriptKind}}, "f/shop/deep/x", "f/shop/orders", "a", "f/hr/pay", "u/admin/own")
	f.finds(caller, Query{Search: "shop (GRÖß <b"}, "f/shop/z")
	f.finds(caller, Query{Folder: "f/shop"}, "f/shop/deep/x", "f/shop/orders", "f/shop/z")
	f.finds(caller, Query{Folder: "f/shop", Direct: true}, "f/shop/orders", "f/shop/z")
	for folder, want := range map[string][]string{"": {"f"}, "f": {"f/shop"}, "f/shop/": {"f/shop/deep"}, "f/hr": {}} {
		got, err := f.Folders(caller, folder, nil)
		f.must(err)
		f.same(got, want...)
	}

	f.write(caller, f.item(f.At(caller, ScriptKind, "a")).ID, "invoices")
	f.finds(caller, Query{Search: "reads"})
	f.finds(caller, Query{Search: "reads", Deployed: true}, "a")
	f.finds(caller, Query{Search: "invoices"}, "a")
	f.finds(caller, Query{Drafts: true}, "a")
	f.finds(dev2, Query{Search: "invoices"})

	if _, err := f.Search(caller, Query{Paging: store.Paging{Cursor: "!"}}); !errors.Is(err, store.ErrBadCursor) {
		t.Errorf("got %v", err)
	}
}

func TestBadPathsAreRefused(t *testing.T) {
	f := newTeam(t)
	for _, path := range []string{"/a", "a//b", "../a", "a/./b", "a\nb", "a\x00b", ".", "\xff"} {
		_, err := f.Create(dev1, ScriptKind, path, text("x"))
		f.refused(err, Invalid)
		_, err = f.Put(t.Context(), dev1, ScriptKind, "s", map[string]string{path: "x"})
		f.refused(err, Invalid)
	}
	_, err := f.Create(dev1, "app", "a", text("x"))
	f.refused(err, Invalid)
}
