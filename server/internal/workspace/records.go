package workspace

import (
	"errors"
	"time"

	"headrace/server/internal/store"
	"headrace/shared/change"
)

// record is what all members share of an item. A fork has one only for an item that it has changed.
type record struct {
	ID   string `json:"id"`
	Kind Kind   `json:"kind"`
	Path string `json:"path"`
	// LastVersion counts everybody's versions, so that no two have one number.
	LastVersion int64 `json:"last_version"`
	// Live is the latest release. Its number is 0 if there is none.
	Live    ReleaseSummary `json:"live,omitzero"`
	Summary string         `json:"summary,omitempty"`
	Trashed *trashing      `json:"trashed,omitempty"`
	// Inherited, in a fork, is the last of the versions that are its parent's.
	Inherited int64 `json:"inherited,omitempty"`
}

// draft is where a user's own edits to an item have got to.
type draft struct {
	User        string `json:"user"`
	Version     int64  `json:"version"`
	CodeVersion int64  `json:"code_version"`
	// Base is the release that the edits started from or were last merged with.
	Base int64 `json:"base,omitempty"`
	// Differs is false once the edits are deployed, discarded or undone.
	Differs bool      `json:"differs,omitempty"`
	Updated time.Time `json:"updated"`
	Summary string    `json:"summary,omitempty"`
	// Audited is when, and AuditedVia through what, an edit was last put in the audit log.
	Audited    time.Time `json:"audited,omitzero"`
	AuditedVia Via       `json:"audited_via,omitempty"`
}

// version is an item's contents at one time. It is private to its author unless it was deployed.
type version struct {
	Files  change.Files `json:"files"`
	Author string       `json:"author"`
	Origin Origin       `json:"origin"`
	Saved  time.Time    `json:"saved"`
}

var (
	records  = store.Bucket[record]("item_records") // by workspace and id
	claims   = store.Bucket[string]("item_claims")  // ids, by workspace, kind and path
	drafts   = store.Bucket[draft]("drafts")        // by workspace, id and user
	versions = store.Bucket[version]("versions")    // by workspace, id and version
)

var errNoItem = Refuse(NotFound, "There is no such item; it may have been deleted.")

// ownKey names what the caller alone has of an item.
func (c Caller) ownKey(id string) store.Key { return c.Key(id, c.User) }

func (c Caller) hasDrafts() bool { return c.Superadmin || c.Role != Operator }

// view is an item as one user sees it.
type view struct {
	record
	draft draft
	// borrowed means that the record is that of the fork's parent.
	borrowed bool
}

// onDraft reports whether the user sees their own version, which may equal the deployed one.
func (v view) onDraft() bool {
	return v.draft.Version > 0 && (v.draft.Differs || v.draft.Base == v.Live.Number)
}

func (v view) stale() bool { return v.draft.Differs && v.draft.Base != v.Live.Number }

func (v view) summary() Summary {
	summary := Summary{
		ID: v.ID, Kind: v.Kind, Path: v.Path, Summary: v.Summary, Release: v.Live.Number, Draft: v.draft.Differs, Stale: v.stale(),
		Version: v.Live.Version, CodeVersion: v.Live.Version, Updated: v.Live.Deployed,
	}
	if d := v.draft; v.onDraft() {
		summary.Version, summary.CodeVersion, summary.Updated, summary.Summary = d.Version, d.CodeVersion, d.Updated, d.Summary
	}
	return summary
}

// peek returns an item whether or not the caller may see it. If there is none, its id is empty.
func peek(tx *store.Tx, caller Caller, id string) (v view, err error) {
	var own bool
	if v.record, own, err = records.Get(tx, caller.Key(id)); err != nil {
		return v, err
	}
	if !own && caller.InFork() {
		inherited, _, err := records.Get(tx, caller.Parent().Key(id))
		if inherited.Live.Number > 0 && inherited.Trashed == nil {
			v.record, v.borrowed = inherited, true
			v.Inherited = v.LastVersion
		}
		return v, err
	}
	if caller.hasDrafts() {
		v.draft, _, err = drafts.Get(tx, caller.ownKey(id))
	}
	return v, err
}

// knownTo reports whether the caller may see the item, in the trash or out of it.
func (v view) knownTo(caller Caller) bool {
	return (v.Live.Number > 0 || v.draft.Version > 0) && caller.Reads(v.Path)
}

func see(tx *store.Tx, caller Caller, id string) (view, error) {
	v, err := peek(tx, caller, id)
	if err == nil && (v.Trashed != nil || !v.knownTo(caller)) {
		return view{}, errNoItem
	}
	return v, err
}

// seeToChange is see for a caller who is about to write.
func seeToChange(tx *store.Tx, caller Caller, id string) (view, error) {
	v, err := see(tx, caller, id)
	if err != nil {
		return v, err
	}
	return v, caller.NeedWrite(v.Path)
}

// peekAt returns the item that holds a path, whether or not the caller may see it.
func peekAt(tx *store.Tx, caller Caller, kind Kind, path string) (view, error) {
	id, own, err := claims.Get(tx, caller.Key(string(kind), path))
	if err == nil && !own && caller.InFork() {
		id, _, err = claims.Get(tx, caller.Parent().Key(string(kind), path))
	}
	if err != nil || id == "" {
		return view{}, err
	}
	v, err := peek(tx, caller, id)
	if v.Path != path || v.Trashed != nil { // the fork has moved its parent's item
		return view{}, err
	}
	return v, err
}

func seeAt(tx *store.Tx, caller Caller, kind Kind, path string) (view, error) {
	v, err := peekAt(tx, caller, kind, path)
	if err == nil && !v.knownTo(caller) {
		return view{}, Refuse(NotFound, "There is no %s %q.", kind, path)
	}
	return v, err
}

func find(tx *store.Tx, caller Caller, id string) (Summary, error) {
	v, err := see(tx, caller, id)
	return v.summary(), err
}

func load(tx *store.Tx, caller Caller, id string) (Item, error) {
	summary, err := find(tx, caller, id)
	if err != nil {
		return Item{}, err
	}
	files, filesErr := filesAt(tx, caller, id, summary.Version)
	facts, factsErr := loadFacts(tx, caller, id)
	past, _, pastErr := histories.Get(tx, caller.ownKey(id))
	item := Item{Summary: summary, Files: files, Facts: facts, CanUndo: len(past.Undo) > 0, CanRedo: len(past.Redo) > 0}
	item.ReadOnly = !caller.Writes(item.Path)
	return item, errors.Join(filesErr, factsErr, pastErr)
}

func loadAt(tx *store.Tx, caller Caller, kind Kind, path string) (Item, error) {
	v, err := seeAt(tx, caller, kind, path)
	if err != nil {
		return Item{}, err
	}
	return load(tx, caller, v.ID)
}

func versionKey(caller Caller, id string, number int64) store.Key {
	return caller.Key(id, store.Ordinal(number))
}

// versionAt returns a version, which is empty if it is not kept or is someone else's draft.
func versionAt(tx *store.Tx, caller Caller, id string, number int64) (version, error) {
	saved, found, err := versions.Get(tx, versionKey(caller, id, number))
	own := found && saved.Author == caller.User && caller.hasDrafts()
	if err == nil && !found && caller.InFork() {
		var v view
		if v, err = peek(tx, caller, id); err == nil && number <= v.Inherited {
			saved, _, err = versions.Get(tx, versionKey(caller.Parent(), id, number))
		}
	}
	if !own && saved.Origin != deployed {
		return version{}, err
	}
	return saved, err
}

// filesAt returns an item's files at a version, or nil if the caller has no such version.
func filesAt(tx *store.Tx, caller Caller, id string, number int64) (change.Files, error) {
	saved, err := versionAt(tx, caller, id, number)
	return saved.Files, err
}
