package accounts

import (
	"bytes"
	"errors"
	"fmt"
	"net/netip"
	"os"
	"strings"
	"testing"
	"time"

	"headrace/server/internal/secrets"
	"headrace/server/internal/store"
	"headrace/server/internal/throttle"
	"headrace/server/internal/workspace"
	"headrace/server/internal/workspace/workspacetest"
)

const password = "correct horse battery"

var (
	owner = workspace.Owner
	home  = netip.MustParseAddr("192.0.2.1")
)

type fixture struct {
	*Service
	t     *testing.T
	clock time.Time
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func newFixture(t *testing.T) *fixture {
	db, items := workspacetest.Open(t)
	f := &fixture{t: t, clock: time.Now()}
	f.Service = must(Open(Config{Store: db, Vault: must(secrets.Open(db)), Workspace: items, Now: func() time.Time { return f.clock }}))
	return f
}

// member adds a user who has no password.
func (f *fixture) member(name string, role workspace.Role) workspace.Caller {
	must(f.AddUser(owner, NewUser{Name: name}))
	must(0, f.SetRole(owner, name, role))
	return must(f.callerOf(name, owner.Workspace))
}

func (f *fixture) refused(err error, phrase string) {
	f.t.Helper()
	if err == nil || !strings.Contains(err.Error(), phrase) {
		f.t.Errorf("got %v, want %q", err, phrase)
	}
}

func failure[T any](_ T, err error) error { return err }

func known(_ workspace.Caller, known bool, err error) bool { return must(known, err) }

func TestWrongPasswordsAreLimitedByAccount(t *testing.T) {
	f := newFixture(t)
	must(f.Join(t.Context(), must(f.Invite(owner, NewInvitation{Role: workspace.Operator})).Secret, Login{"operator1", password}))
	for i := range accountBurst {
		_, err := f.SignIn(t.Context(), netip.AddrFrom4([4]byte{192, 0, 2, byte(i)}), Login{"operator1", "wrong"})
		if !errors.Is(err, ErrWrongPassword) {
			t.Fatal(err)
		}
	}
	f.refused(failure(f.SignIn(t.Context(), home, Login{"operator1", password})), "for this account")
	f.clock = f.clock.Add(accountInterval + time.Second)
	must(f.SignIn(t.Context(), home, Login{"operator1", password}))
	if _, err := f.SignIn(t.Context(), home, Login{"admin", ""}); !errors.Is(err, ErrWrongPassword) {
		t.Errorf("a user without a password got %v", err)
	}
}

func TestAttemptsAreLimitedByAddressInBoundedMemory(t *testing.T) {
	a, now := newAttempts(), time.Now()
	for range 3 * addressBurst {
		must(a.begin(now, home, "dev1", true))()
	}
	for i := range addressBurst + 1 {
		_, err := a.begin(now, netip.MustParseAddr(fmt.Sprintf("2001:db8::%x", i)), fmt.Sprint("name", i), false)
		if (err != nil) != (i == addressBurst) {
			t.Errorf("guess %d from one network gave %v", i, err)
		}
	}
	for range accountBurst {
		must(a.begin(now, home, "dev1", true))
	}
	for i := range 2 * throttle.MaxRemembered {
		must(a.begin(now, netip.AddrFrom4([4]byte{10, 0, byte(i >> 8), byte(i)}), fmt.Sprint("flood", i), false))
	}
	if _, err := a.begin(now, home, "dev1", true); err == nil || a.strangers.Len() > throttle.MaxRemembered || a.addresses.Len() > throttle.MaxRemembered {
		t.Errorf("after a flood: %v, with %d names and %d addresses", err, a.strangers.Len(), a.addresses.Len())
	}

	busy := newHasher()
	for range maxHashing + maxWaiting {
		busy.admitted <- struct{}{}
	}
	if _, err := busy.hash(t.Context(), password); err == nil {
		t.Error("a full queue took one more")
	}
}

func TestVisitsToTheProviderAreLimitedByAddress(t *testing.T) {
	f := newFixture(t)
	start := func(from netip.Addr) error {
		_, _, err := f.StartFlow(t.Context(), from, Purpose{})
		return err
	}
	for range visitBurst {
		f.refused(start(home), "not set up")
	}
	f.refused(start(home), "Too many sign-ins")
	f.refused(start(home.Next()), "not set up")
}

func TestCredentialsExpireAndAreNotStored(t *testing.T) {
	f := newFixture(t)
	invitation := must(f.Invite(owner, NewInvitation{Role: workspace.Developer})).Secret
	f.refused(failure(f.Join(t.Context(), invitation, Login{"dev1", "short"})), "at least 10")
	f.refused(failure(f.Join(t.Context(), invitation, Login{"admin", password})), "taken")
	session := must(f.Join(t.Context(), invitation, Login{"dev1", password}))
	f.refused(failure(f.Join(t.Context(), invitation, Login{"dev2", password})), "has been used")

	dev := must(f.callerOf("dev1", owner.Workspace))
	f.refused(failure(f.AddToken(dev, NewToken{Scopes: []workspace.Permission{workspace.Administer}})), "does not allow")
	token, lasting := must(f.AddToken(dev, NewToken{})), must(f.AddToken(dev, NewToken{Days: new(0)}))
	reset, unused := must(f.StartReset(owner, "dev1")).Secret, must(f.Invite(owner, NewInvitation{Role: workspace.Admin})).Secret
	stored := must(os.ReadFile(f.db.Path(store.FileName)))
	for _, secret := range []string{password, session, token.Secret, reset, unused} {
		if bytes.Contains(stored, []byte(secret)) {
			t.Errorf("the store holds %s", secret)
		}
	}
	if !known(f.BySession(session, "")) || !known(f.ByToken(token.Secret, "")) || known(f.ByToken(token.ID+"_", "")) {
		t.Error("the wrong credentials work")
	}
	if listed, _, _ := f.Tokens(dev, store.Paging{}); len(listed) != 2 || !listed[0].Used.Equal(f.clock) || !listed[1].Used.IsZero() {
		t.Errorf("tokens = %+v", listed)
	}

	f.clock = f.clock.Add(SessionLife)
	if known(f.BySession(session, "")) || known(f.ByToken(token.Secret, "")) || !known(f.ByToken(lasting.Secret, "")) {
		t.Error("the wrong credentials have expired")
	}
	f.refused(failure(f.ResetUser(reset)), "expired")
	f.refused(failure(f.Offer(unused)), "expired")
	f.refused(f.RevokeToken(owner, lasting.ID), "no token")
	if must(0, f.RevokeToken(dev, lasting.ID)); known(f.ByToken(lasting.Secret, "")) {
		t.Error("a revoked token works")
	}
}

func TestAnAdminCannotTakeOverMoreThanTheirWorkspace(t *testing.T) {
	f := newFixture(t)
	admin := f.member("admin1", workspace.Admin)
	f.member("dev1", workspace.Developer)
	must(f.AddUser(owner, NewUser{Name: "dev2"}))
	must(f.AddWorkspace(owner, NewWorkspace{ID: "other"}))

	f.refused(failure(f.StartReset(admin, "admin")), "Only a superadmin")
	f.refused(failure(f.StartReset(admin, "dev2")), "no member")
	f.refused(f.SetRole(admin, "dev2", workspace.Operator), "no member")
	f.refused(failure(f.StartReset(owner.Through(workspace.ViaScript), "dev1")), "script")

	early := must(f.StartReset(admin, "dev1")).Secret
	must(0, f.SetRole(must(f.callerOf("admin", "other")), "dev1", workspace.Admin))
	f.refused(failure(f.FinishReset(t.Context(), early, password)), "expired")
	f.refused(failure(f.StartReset(admin, "dev1")), "Only a superadmin")

	invitation := must(f.Invite(admin, NewInvitation{Role: workspace.Admin})).Secret
	must(0, f.RemoveMember(owner, "admin1"))
	f.refused(f.Accept(admin, invitation), "withdrawn")
}

func TestDisablingAndRecovering(t *testing.T) {
	f := newFixture(t)
	session, token := must(f.SignInOwner()), must(f.AddToken(owner, NewToken{})).Secret
	f.refused(failure(f.ChangeUser(owner, "admin", UserPatch{Superadmin: new(false)})), "yourself")
	must(f.AddUser(owner, NewUser{Name: "admin2", Superadmin: true}))
	must(f.ChangeUser(must(f.callerOf("admin2", owner.Workspace)), "admin", UserPatch{Disabled: new(true), Superadmin: new(false)}))
	f.refused(failure(f.SignInOwner()), "disabled")
	f.refused(failure(f.workspaces.CallerOf("admin", owner.Workspace)), "disabled")

	f.refused(failure(Recover(t.Context(), f.db, "nobody")), "no user")
	recovered := must(f.SignIn(t.Context(), home, Login{"admin", must(Recover(t.Context(), f.db, "admin"))}))
	if caller, _, _ := f.BySession(recovered, ""); !caller.Superadmin || known(f.BySession(session, "")) || known(f.ByToken(token, "")) {
		t.Errorf("after recovery the admin is %+v, or an old credential works", caller)
	}
}

func TestASessionFromBeforeAccountsStillWorks(t *testing.T) {
	f := newFixture(t)
	old := map[string]any{"caller": map[string]string{"user": "admin", "workspace": "default"}, "expires": f.clock.Add(day)}
	must(0, f.db.Update(func(tx *store.Tx) error { return store.Bucket[any]("sessions").Put(tx, store.Key(digest("old")), old) }))
	if caller, _, _ := f.BySession("old", ""); !caller.Superadmin || caller.Workspace != owner.Workspace {
		t.Errorf("caller = %+v", caller)
	}
}
