// Package accounts knows who may use a server: users and their credentials, workspaces and
// their members, and the grants on folders. It turns a credential into a workspace.Caller.
package accounts

import (
	"errors"
	"fmt"
	"regexp"
	"sync"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"

	"headrace/server/internal/secrets"
	"headrace/server/internal/store"
	"headrace/server/internal/throttle"
	"headrace/server/internal/workspace"
)

// Config holds what a Service works with.
type Config struct {
	Store     *store.Store
	Vault     *secrets.Vault
	Workspace *workspace.Service
	// Now is the clock; by default the real one.
	Now func() time.Time
}

// Service is safe for concurrent use. Routes check the caller's role; its methods check the rest.
type Service struct {
	db         *store.Store
	vault      *secrets.Vault
	workspaces *workspace.Service
	now        func() time.Time

	hasher   *hasher
	attempts *attempts
	flows    *lru.Cache[string, flow] // by state

	onDemotion []func(by workspace.Caller, user string)

	mu      sync.Mutex
	changed chan struct{}
}

// Open gives a data folder without users its first admin and workspace, and becomes the workspace's directory.
func Open(config Config) (*Service, error) {
	s := &Service{
		db: config.Store, vault: config.Vault, workspaces: config.Workspace, now: config.Now,
		hasher: newHasher(), attempts: newAttempts(), flows: throttle.Memory[flow](), changed: make(chan struct{}),
	}
	if s.now == nil {
		s.now = time.Now
	}
	all, err := read(s, func(tx *store.Tx) ([]Workspace, error) { return workspaces.List(tx, "") })
	if err == nil && len(all) == 0 {
		err = s.db.Update(func(tx *store.Tx) error { return addOwner(tx, s.now()) })
	}
	for _, known := range all {
		err = errors.Join(err, s.prepareFiles(known.ID))
	}
	if err != nil {
		return nil, fmt.Errorf("opening the accounts: %w", err)
	}
	s.workspaces.SetDirectory(s.callerOf)
	return s, nil
}

func addOwner(tx *store.Tx, now time.Time) error {
	owner := workspace.Owner
	return errors.Join(
		putUser(tx, user{Name: owner.User, Superadmin: true, Created: now}),
		workspaces.Put(tx, owner.Key(), Workspace{ID: owner.Workspace, Name: "Default", Created: now}),
		members.Put(tx, owner.Key(owner.User), member{User: owner.User, Role: workspace.Admin}),
	)
}

// Changes returns a channel that closes when anyone's rights may next have changed.
func (s *Service) Changes() <-chan struct{} {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.changed
}

func (s *Service) announce() {
	s.mu.Lock()
	defer s.mu.Unlock()
	close(s.changed)
	s.changed = make(chan struct{})
}

// OnDemotion must be called before the service is used. Stop is told of a user who may have lost their
// account, a workspace or a role, and ends what goes on in their name without the right to.
func (s *Service) OnDemotion(stop func(by workspace.Caller, user string)) {
	s.onDemotion = append(s.onDemotion, stop)
}

func (s *Service) demoted(tx *store.Tx, by workspace.Caller, name string) {
	for _, stop := range s.onDemotion {
		tx.OnCommit(func() { stop(by, name) })
	}
}

// update is for a write that may change someone's rights.
func (s *Service) update(write func(*store.Tx) error) error {
	return s.db.Update(func(tx *store.Tx) error {
		tx.OnCommit(s.announce)
		return write(tx)
	})
}

// act is update with an entry in the caller's audit log.
func (s *Service) act(caller workspace.Caller, action, target string, write func(*store.Tx) error) error {
	return s.update(func(tx *store.Tx) error {
		if err := write(tx); err != nil {
			return err
		}
		return workspace.Audit(tx, caller, action, target)
	})
}

func read[T any](s *Service, get func(*store.Tx) (T, error)) (value T, err error) {
	err = s.db.View(func(tx *store.Tx) error {
		value, err = get(tx)
		return err
	})
	return value, err
}

// page returns a page of the records under parent that keep, if it is not nil, accepts.
func page[T any](s *Service, bucket store.Bucket[T], parent store.Key, paging store.Paging, keep func(T) bool) (records []T, next string, err error) {
	err = s.db.View(func(tx *store.Tx) error {
		records, next, err = bucket.Page(tx, parent, store.Forward, paging, keep)
		return err
	})
	return records, next, err
}

// existing returns the record at key, or refuses: there is no such thing as what.
func existing[T any](tx *store.Tx, bucket store.Bucket[T], key store.Key, what, name string) (T, error) {
	record, found, err := bucket.Get(tx, key)
	if err == nil && !found {
		err = workspace.Refuse(workspace.NotFound, "There is no %s %q.", what, name)
	}
	return record, err
}

func deleteWhere[T any](tx *store.Tx, bucket store.Bucket[T], doomed func(store.Key, T) bool) error {
	for _, key := range bucket.Keys(tx, "") {
		record, _, err := bucket.Get(tx, key)
		if err == nil && doomed(key, record) {
			err = bucket.Delete(tx, key)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

const maxNameLength = 40

// A name is safe in a path, an address and a key, and no two differ only by case or by look-alike letters.
var namePattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[a-z0-9]+([._-][a-z0-9]+)*$`) })

func checkName(what, name string) error {
	if len(name) > maxNameLength || !namePattern().MatchString(name) {
		return workspace.Refuse(workspace.Invalid,
			"A %s is 1 to %d lowercase letters and digits, with single dots, dashes or underscores between them.", what, maxNameLength)
	}
	return nil
}
