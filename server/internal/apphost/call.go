package apphost

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"

	"headrace/server/internal/apps"
	"headrace/server/internal/jobs"
	"headrace/server/internal/store"
	"headrace/server/internal/workspace"
	"headrace/shared/change"
)

// AppCall is all that a page can ask for.
type AppCall struct {
	Runnable string           `json:"runnable" maxLength:"100"`
	Args     workspace.Inputs `json:"args,omitempty"`
}

// AppStarted is a call that has become a run.
type AppStarted struct {
	Job string `json:"job" doc:"Gives the result, through this app and to this visitor alone."`
	Run string `json:"run"`
}

// grant is an app's runnables, with the user whose rights they have.
type grant struct {
	app, path string
	files     change.Files
	owner     workspace.Caller
}

// Start runs one of the deployed version's runnables, with the rights that its deployer has now.
func (s *Service) Start(ctx context.Context, visitor Visitor, name string, call AppCall) (AppStarted, error) {
	release, _, err := s.find(visitor, name)
	if err != nil {
		return AppStarted{}, err
	}
	owner, err := s.Workspace.CallerOf(release.DeployedBy, visitor.caller.Workspace)
	if _, refused := errors.AsType[*workspace.Error](err); refused || err == nil && !owner.Reads(release.Path) {
		err = workspace.Refuse(workspace.Forbidden, "Whoever deployed this app has lost access to it, so it must be deployed again.")
	}
	if err != nil {
		return AppStarted{}, err
	}
	granted := grant{release.ID, release.Path, release.Files, owner.Through(workspace.ViaTrigger)}
	if !visitor.isStranger() {
		return s.start(ctx, visitor, granted, call, func(string) {})
	}
	place, err := s.strangers.admit(visitor, release.ID)
	if err != nil {
		return AppStarted{}, err
	}
	started, err := s.start(ctx, visitor, granted, call, place.take)
	if err != nil {
		place.leave()
	}
	return started, err
}

// Try is Start for the editor's preview, whose files are those on screen. A runnable that is as it was deployed
// runs as its deployer, so that opening somebody's app never lends their code the caller's rights.
func (s *Service) Try(ctx context.Context, caller workspace.Caller, id string, files change.Files, call AppCall) (AppStarted, error) {
	item, err := s.Workspace.Get(caller, id)
	if err == nil && item.Kind != workspace.AppKind {
		err = errNoApp
	}
	if err != nil {
		return AppStarted{}, err
	}
	if live, err := s.Workspace.Release(caller, id, 0); err == nil && sameRunnable(live.Files, files, call.Runnable) {
		return s.Start(ctx, Member(caller), id, call)
	}
	if err := cmp.Or(caller.NeedWrite(item.Path), s.refuseOutdated(caller, item, files, call.Runnable)); err != nil {
		return AppStarted{}, err
	}
	return s.start(ctx, Member(caller), grant{id, item.Path, files, caller}, call, func(string) {})
}

// refuseOutdated refuses a runnable that is on screen only because somebody else has deployed it, and then replaced it.
// It is not the caller's code, and its deployer no longer stands behind it.
func (s *Service) refuseOutdated(caller workspace.Caller, item workspace.Item, files change.Files, id string) error {
	if item.Draft && !item.Stale {
		return nil
	}
	for number := item.Release - 1; number > 0; number-- {
		past, err := s.Workspace.Release(caller, item.ID, number)
		if err != nil || !sameRunnable(past.Files, files, id) {
			continue
		}
		if past.DeployedBy == caller.User {
			break
		}
		return workspace.Refuse(workspace.Forbidden, "%s is as %s deployed it in version %d, which has been replaced. Bring your draft up to date, or change %[1]s to run it with your own rights.", id, past.DeployedBy, number)
	}
	return nil
}

func sameRunnable(deployed, edited change.Files, id string) bool {
	was, known := apps.BackendOf(deployed)[id]
	now, kept := apps.BackendOf(edited)[id]
	name := was.SettingsFile()
	return known && kept && was.CodeFile == now.CodeFile && was.Code == now.Code && deployed[name] == edited[name]
}

// start calls recorded with the run's id before the run can end.
func (s *Service) start(ctx context.Context, visitor Visitor, granted grant, call AppCall, recorded func(run string)) (AppStarted, error) {
	order, err := s.order(ctx, visitor, granted, call)
	if err != nil {
		return AppStarted{}, err
	}
	held := claim{App: granted.app, Visitor: visitor.caller.User, Secret: rand.Text(), Owner: granted.owner.User}
	err = s.Store.Update(func(tx *store.Tx) error {
		if err := s.Jobs.Submit(tx, granted.owner, order); err != nil {
			return err
		}
		recorded(order.Run.ID)
		return claims.Put(tx, store.Key(order.Run.ID), held)
	})
	return AppStarted{Job: order.Run.ID + "-" + held.Secret, Run: order.Run.ID}, err
}

func (s *Service) order(ctx context.Context, visitor Visitor, granted grant, call AppCall) (*jobs.Order, error) {
	runnable, known := apps.BackendOf(granted.files)[call.Runnable]
	switch {
	case !known:
		return nil, workspace.Refuse(workspace.NotFound, "This app has no runnable %q.", call.Runnable)
	case runnable.Fault != "":
		return nil, workspace.Refuse(workspace.Invalid, "%s cannot run until this is put right: %s.", runnable.ID, runnable.Fault)
	}
	request := jobs.Request{Kind: workspace.Kind(runnable.Kind), Path: runnable.Path}
	if runnable.CodeFile != "" {
		request.Files = scriptFiles(runnable)
	}
	schema, err := s.Jobs.Inputs(ctx, granted.owner, request)
	if err != nil {
		return nil, err
	}
	viewer := apps.Viewer{Name: visitor.caller.User, Groups: visitor.caller.Groups, Workspace: granted.owner.Workspace, Author: granted.owner.User}
	if request.Inputs, request.Literal, err = runnable.Arguments(schema, call.Args, viewer); err != nil {
		return nil, workspace.Refuse(workspace.Invalid, "%s.", err)
	}
	order, err := s.Jobs.Prepare(ctx, granted.owner, request)
	if err != nil {
		return nil, err
	}
	if runnable.CodeFile != "" {
		order.Run.Item, order.Run.Path = granted.app, inlinePath(granted.path, runnable.ID)
	}
	order.Run.Trigger = workspace.RunTrigger{Type: workspace.ByApp, Item: granted.app, Path: granted.path, Viewer: viewer.Name}
	order.WantsRows = true
	return order, nil
}
