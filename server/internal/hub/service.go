package hub

import (
	"context"
	"errors"
	"math"
	"slices"
	"strings"
	"sync"
	"time"

	"headrace/server/internal/store"
	"headrace/server/internal/workspace"
)

// An added hub is read again once it is this old.
const freshFor = 10 * time.Minute

var locations = store.Bucket[string]("hub_locations") // by workspace

// Service keeps each workspace's added hub. It is safe for concurrent use.
type Service struct {
	db    *store.Store
	space *workspace.Service
	// added holds an *addedHub by workspace.
	added sync.Map
}

type addedHub struct {
	sync.Mutex
	location string
	read     time.Time
	scripts  Scripts
	problem  string
}

// New returns a Service.
func New(db *store.Store, space *workspace.Service) *Service { return &Service{db: db, space: space} }

// HubSetting names a workspace's added hub.
type HubSetting struct { //nolint:revive // its name in the API
	Location string `json:"location" maxLength:"2000" doc:"A folder on the server, or the address of a ZIP archive. Empty for none."`
	Scripts  int    `json:"scripts,omitempty" readOnly:"true" doc:"How many it holds."`
	Problem  string `json:"problem,omitempty" readOnly:"true"`
}

// Setting returns the workspace's.
func (s *Service) Setting(ctx context.Context, caller workspace.Caller) (HubSetting, error) {
	if err := caller.Need(workspace.Administer); err != nil {
		return HubSetting{}, err
	}
	setting, _, err := s.current(ctx, caller)
	return setting, err
}

// Set names a hub, once it has been read. Only a superadmin may name a folder of the server.
func (s *Service) Set(ctx context.Context, caller workspace.Caller, location string) (HubSetting, error) {
	if err := caller.Need(workspace.Administer); err != nil {
		return HubSetting{}, err
	}
	hub := &addedHub{location: strings.TrimSpace(location), read: time.Now()}
	if hub.location != "" {
		if !isAddress(hub.location) && caller.Need(workspace.Superadminister) != nil {
			return HubSetting{}, workspace.Refuse(workspace.Forbidden, "Only a superadmin may name a folder on the server. Give an address that starts with https://.")
		}
		var err error
		if hub.scripts, err = load(ctx, hub.location); err == nil && len(hub.scripts) == 0 {
			err = errors.New("it holds no script")
		}
		if err != nil {
			return HubSetting{}, workspace.Refuse(workspace.Invalid, "This hub cannot be used: %s.", err)
		}
	}
	setting := HubSetting{Location: hub.location, Scripts: len(hub.scripts)}
	return setting, s.db.Update(func(tx *store.Tx) error {
		tx.OnCommit(func() { s.added.Store(caller.Root(), hub) })
		return errors.Join(locations.Put(tx, store.Key(caller.Root()), hub.location), workspace.Audit(tx, caller, "set", "the hub"))
	})
}

// current keeps the scripts that it had while a hub cannot be read.
func (s *Service) current(ctx context.Context, caller workspace.Caller) (setting HubSetting, _ Scripts, err error) {
	err = s.db.View(func(tx *store.Tx) error {
		setting.Location, _, err = locations.Get(tx, store.Key(caller.Root()))
		return err
	})
	if err != nil || setting.Location == "" {
		return setting, nil, err
	}
	kept, _ := s.added.LoadOrStore(caller.Root(), &addedHub{location: setting.Location})
	hub, _ := kept.(*addedHub)
	hub.Lock()
	defer hub.Unlock()
	if time.Since(hub.read) > freshFor {
		scripts, err := load(context.WithoutCancel(ctx), hub.location)
		if hub.read, hub.problem = time.Now(), ""; err != nil {
			hub.problem = "The workspace's hub could not be read: " + err.Error() + "."
		} else {
			hub.scripts = scripts
		}
	}
	setting.Scripts, setting.Problem = len(hub.scripts), hub.problem
	return setting, hub.scripts, nil
}

// Matches are scripts that a caller's steps can run.
type Matches struct {
	Scripts Scripts `json:"scripts"`
	Problem string  `json:"problem,omitempty" doc:"Why the added hub's scripts may be missing or old."`
}

// Offer returns the workspace's deployed scripts, then the added hub's, then those of ours whose paths it has not taken.
func (s *Service) Offer(ctx context.Context, caller workspace.Caller) (Matches, error) {
	setting, added, err := s.current(ctx, caller)
	if err != nil {
		return Matches{}, err
	}
	deployed, err := s.space.Search(caller, workspace.Query{Kinds: []workspace.Kind{workspace.ScriptKind}, Deployed: true, Paging: store.Paging{Limit: math.MaxInt32}})
	var own Scripts
	for _, item := range deployed.Items {
		own = append(own, Script{Path: item.Path, Summary: item.Summary, Source: Workspace})
	}
	ours := slices.DeleteFunc(slices.Clone(Builtin()), func(one Script) bool {
		_, taken := added.At(one.Path)
		return taken
	})
	return Matches{slices.Concat(own, added, ours), setting.Problem}, err
}

// Query asks for scripts.
type Query struct {
	Search string `query:"search" maxLength:"2000" doc:"What a step should do, in any words. Without it, the hub's scripts are listed, and none of the workspace's."`
	Limit  int    `query:"limit" minimum:"1" maximum:"3000" default:"3000"`
}

// Search returns the best matches first.
func (s *Service) Search(ctx context.Context, caller workspace.Caller, query Query) (Matches, error) {
	offer, err := s.Offer(ctx, caller)
	found := offer.Scripts.Search(query.Search)
	if query.Search == "" {
		found = slices.DeleteFunc(found, func(one Script) bool { return one.Source == Workspace })
	}
	offer.Scripts = found[:min(len(found), query.Limit)]
	return offer, err
}

// Ref names a script of the hub.
type Ref struct {
	Path string `query:"path" required:"true"`
}

// HubCode is the text of a script of the hub.
type HubCode struct { //nolint:revive // its name in the API
	Code string `json:"code"`
}

// Code returns what a step gets as its copy.
func (s *Service) Code(ctx context.Context, caller workspace.Caller, path string) (HubCode, error) {
	offer, err := s.Offer(ctx, caller)
	found, known := offer.Scripts.At(path)
	if err == nil && (!known || found.Source == Workspace) {
		err = workspace.Refuse(workspace.NotFound, "The hub has no script %q.", path)
	}
	return HubCode{found.Code}, err
}
