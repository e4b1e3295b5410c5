package apphost

import (
	"cmp"
	"context"
	"net/netip"
	"path"
	"sync"

	"headrace/server/internal/apps"
	"headrace/server/internal/store"
	"headrace/server/internal/workspace"
)

// Visitor is who uses a deployed app: a member, or a stranger.
type Visitor struct {
	caller workspace.Caller
	from   netip.Addr
}

// Member is a visitor who is signed in.
func Member(caller workspace.Caller) Visitor { return Visitor{caller: caller} }

// Stranger is one who is not, and so sees only public apps.
func Stranger(space string, from netip.Addr) Visitor {
	return Visitor{caller: workspace.Caller{Workspace: space}, from: from}
}

func (v Visitor) isStranger() bool { return v.caller.User == "" }

// errNoApp tells a stranger nothing of what is there.
var errNoApp = workspace.Refuse(workspace.NotFound, "There is no such app, or it is not open to you.")

// find returns the deployed version of an app, if the visitor may use it.
func (s *Service) find(visitor Visitor, name string) (release workspace.Release, listed listing, err error) {
	id, listed, err := s.lookUp(visitor.caller.Workspace, name)
	if err != nil {
		return release, listed, err
	}
	reader := visitor.caller
	// An app is public for as long as whoever made it so is an admin.
	publisher, lost := s.Workspace.CallerOf(listed.Publisher, reader.Workspace)
	if lost != nil || publisher.Need(workspace.Administer) != nil {
		listed.Publisher = ""
	}
	switch {
	case visitor.isStranger() && listed.Publisher == "":
		return release, listed, errNoApp
	case visitor.isStranger():
		reader = publisher
	}
	if err := cmp.Or(reader.Need(workspace.RunItems), reader.Need(workspace.SeeData)); err != nil {
		return release, listed, err
	}
	if release, err = s.Workspace.Release(reader, id, 0); err == nil && release.Kind != workspace.AppKind {
		err = errNoApp
	}
	return release, listed, err
}

// AppPage is a deployed app, as a browser needs it.
type AppPage struct {
	ID     string      `json:"id"`
	Title  string      `json:"title"`
	Name   string      `json:"name" doc:"The end of its address, which is /a/WORKSPACE/NAME."`
	Public bool        `json:"public"`
	Bundle apps.Bundle `json:"bundle"`
}

// Page returns the app that has an id or a custom path.
func (s *Service) Page(ctx context.Context, visitor Visitor, name string) (AppPage, error) {
	release, listed, err := s.find(visitor, name)
	if err != nil {
		return AppPage{}, err
	}
	bundle, err := s.bundleOf(ctx, visitor.caller.Key(release.ID, store.Ordinal(release.Version)), release)
	if err != nil && visitor.isStranger() {
		err = workspace.Refuse(workspace.HasProblems, "This app does not build.")
	}
	return AppPage{
		ID: release.ID, Title: cmp.Or(apps.SettingsOf(release.Files).Summary, path.Base(release.Path)),
		Name: cmp.Or(listed.CustomPath, release.ID), Public: listed.Publisher != "", Bundle: bundle,
	}, err
}

// bundleOf builds a release once, however many ask at a time. A failure is not kept, since it may be the registry's.
func (s *Service) bundleOf(ctx context.Context, key store.Key, release workspace.Release) (apps.Bundle, error) {
	build := sync.OnceValues(func() (apps.Bundle, error) {
		bundle, found := apps.Build(context.WithoutCancel(ctx), release.Files, apps.Options{Scripts: s.Scripts})
		if bundle.Script == "" {
			s.bundles.Remove(key)
			return bundle, workspace.Refuse(workspace.HasProblems, "This app does not build. %s", apps.Errors(found)[0])
		}
		return bundle, nil
	})
	if begun, known, _ := s.bundles.PeekOrAdd(key, build); known {
		s.bundles.Get(key)
		build = begun
	}
	return build()
}
