package workspace

import (
	"testing"
	"time"

	"headrace/server/internal/store"
)

func TestTheNearestRestrictedFolderDecides(t *testing.T) {
	dev := Caller{User: "dev1", Workspace: "default", Role: Developer, Folders: map[string]Level{"f/pay": NoAccess, "f/pay/open": Read}}
	for path, want := range map[string]Level{
		"Orders": Write, "f/payroll/a": Write, "f/pay/a": NoAccess, "f/pay/b/c": NoAccess, "f/pay/open/a": Read,
		"u/dev1/a": Write, "u/dev10/a": NoAccess, "u/dev2/u/dev1/a": NoAccess,
	} {
		if got := dev.level(path); got != want || dev.Outside().Reads(path) {
			t.Errorf("%s: got %s, want %s", path, got, want)
		}
	}
}

func TestTheAuditLogDropsOldEntries(t *testing.T) {
	f := newFixture(t)
	caller, start := Caller{User: "dev1", Workspace: "other~trial"}, time.Now()
	for _, age := range []time.Duration{0, time.Hour, auditLife + time.Minute} {
		f.must(f.db.Update(func(tx *store.Tx) error { return appendAudit(tx, caller, AuditEntry{Time: start.Add(age)}) }))
	}
	page, err := f.AuditLog(caller.Parent(), AuditQuery{})
	if f.must(err); len(page.Entries) != 2 || page.Entries[0].ID != store.Ordinal(int64(3)) || page.Entries[0].Fork != caller.Workspace {
		t.Errorf("entries = %+v", page.Entries)
	}
	f.must(f.db.Update(func(tx *store.Tx) error { return pruneAudit(tx, "other", 2, start) }))
	if page, _ = f.AuditLog(caller, AuditQuery{}); len(page.Entries) != 1 {
		t.Errorf("past its length, the log has %+v", page.Entries)
	}
}
