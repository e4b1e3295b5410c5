package workspace

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"headrace/server/internal/store"
	"headrace/shared/clip"
)

const (
	// A log keeps an entry for auditLife, unless maxAuditEntries later ones come sooner.
	auditLife       = 365 * 24 * time.Hour
	maxAuditEntries = 1_000_000
	// prunedAtOnce keeps any one act from paying for a long quiet spell.
	prunedAtOnce   = 16
	maxTargetBytes = 2000
	// recentEntries is how far back an act looks for an entry that stands for it.
	recentEntries = 16

	// serverLog is in place of a workspace, for what concerns them all.
	serverLog = "*"
)

// AuditEntry records one act.
type AuditEntry struct {
	ID     string    `json:"id"`
	Time   time.Time `json:"time"`
	User   string    `json:"user"`
	Via    Via       `json:"via,omitempty" enum:"copilot,mcp,trigger,script" doc:"What acted for the user, if they did not themselves."`
	Token  bool      `json:"token,omitempty" doc:"It was done with an API token."`
	Action string    `json:"action"`
	Target string    `json:"target"`
	Fork   string    `json:"fork,omitempty" doc:"The fork in which it was done."`
}

// audit is by workspace and id. Each log counts from 1, so the ids at its ends tell its length.
var audit = store.Bucket[AuditEntry]("audit")

// OnServer returns the caller for the audit log of the server as a whole, which superadmins read.
func (c Caller) OnServer() Caller {
	c.Workspace = serverLog
	return c
}

// Audit records an act in the transaction that makes it. The target is a path or a name, never a value.
func Audit(tx *store.Tx, caller Caller, action, target string) error {
	return appendAudit(tx, caller, AuditEntry{Time: time.Now(), Action: action, Target: target})
}

// auditRun lets one entry stand for a while for the runs that a trigger or a script starts alike,
// which would otherwise push all else out of the log.
func auditRun(tx *store.Tx, caller Caller, run RunHead) error {
	if caller.Via != ViaTrigger && caller.Via != ViaScript {
		return Audit(tx, caller, "run", run.Label())
	}
	run.ID = ""
	target, fork := run.Label(), ""
	if caller.InFork() {
		fork = caller.Workspace
	}
	recent, err := audit.Last(tx, store.Key(caller.Root()), recentEntries)
	if err != nil || slices.ContainsFunc(recent, func(e AuditEntry) bool {
		return e.Target == target && e.User == caller.User && e.Via == caller.Via && e.Fork == fork && time.Since(e.Time) < auditPause
	}) {
		return err
	}
	return Audit(tx, caller, "run", target)
}

// Record is Audit for an act outside the store, such as one on a file.
func (s *Service) Record(caller Caller, action, target string) error {
	return s.db.Update(func(tx *store.Tx) error { return Audit(tx, caller, action, target) })
}

func appendAudit(tx *store.Tx, caller Caller, entry AuditEntry) error {
	log, number := caller.Root(), int64(1)
	for last := range audit.Range(tx, store.Key(log), store.Backward, "") {
		number = entryNumber(last.Key) + 1
		break
	}
	entry.ID, entry.User, entry.Via, entry.Token = store.Ordinal(number), caller.User, caller.Via, caller.Scopes != nil && caller.Via == ""
	if log != caller.Workspace {
		entry.Fork = caller.Workspace
	}
	entry.Target = clip.Bytes(entry.Target, maxTargetBytes)
	if err := audit.Put(tx, store.KeyOf(log, entry.ID), entry); err != nil {
		return err
	}
	return pruneAudit(tx, store.Key(log), number-maxAuditEntries, entry.Time.Add(-auditLife))
}

func entryNumber(key store.Key) int64 {
	number, _ := strconv.ParseInt(key.Parts()[1], 10, 64) // appendAudit wrote it
	return number
}

// pruneAudit drops some of the entries up to a number, or from before a time.
func pruneAudit(tx *store.Tx, log store.Key, upTo int64, before time.Time) (err error) {
	var old []store.Key
	for first := range audit.Range(tx, log, store.Forward, "") {
		entry, err := first.Record()
		if err != nil {
			return err
		}
		if len(old) == prunedAtOnce || entryNumber(first.Key) > upTo && !entry.Time.Before(before) {
			break
		}
		old = append(old, first.Key)
	}
	for _, key := range old {
		err = cmp.Or(err, audit.Delete(tx, key))
	}
	return err
}

// AuditQuery asks for the entries that pass all of its filters.
type AuditQuery struct {
	store.Paging
	User   string    `query:"user"`
	Via    Via       `query:"via" enum:"copilot,mcp,trigger,script"`
	Action string    `query:"action"`
	Search string    `query:"search" doc:"A part of the action or the target, in any case."`
	Since  time.Time `query:"since"`
	Until  time.Time `query:"until"`
}

func (q AuditQuery) keeps(entry AuditEntry) bool {
	return cmp.Or(q.User, entry.User) == entry.User && cmp.Or(q.Via, entry.Via) == entry.Via && cmp.Or(q.Action, entry.Action) == entry.Action &&
		!entry.Time.Before(q.Since) && (q.Until.IsZero() || entry.Time.Before(q.Until)) &&
		strings.Contains(strings.ToLower(entry.Action+" "+entry.Target), strings.ToLower(q.Search))
}

// AuditPage is a part of a log, the latest entry first.
type AuditPage struct {
	Entries []AuditEntry `json:"entries"`
	Next    string       `json:"next,omitempty"`
}

// AuditLog reads the log of the caller's workspace and its forks.
func (s *Service) AuditLog(caller Caller, query AuditQuery) (page AuditPage, err error) {
	err = s.db.View(func(tx *store.Tx) error {
		page.Entries, page.Next, err = audit.Page(tx, store.Key(caller.Root()), store.Backward, query.Paging, query.keeps)
		return err
	})
	return page, err
}
