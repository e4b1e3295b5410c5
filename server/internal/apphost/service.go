// Package apphost deploys apps, gives them to those who may open them, and runs what their pages ask for.
package apphost

import (
	"context"
	"encoding/json"

	lru "github.com/hashicorp/golang-lru/v2"

	"headrace/server/internal/apps"
	"headrace/server/internal/jobs"
	"headrace/server/internal/script"
	"headrace/server/internal/store"
	"headrace/server/internal/workspace"
	"headrace/shared/change"
)

const keptBundles = 32

// Config holds what the service works with.
type Config struct {
	Store     *store.Store
	Workspace *workspace.Service
	Jobs      *jobs.Service
	Scripts   *script.Runtime
}

// Service is safe for concurrent use.
type Service struct {
	Config
	bundles   *lru.Cache[store.Key, func() (apps.Bundle, error)] // by workspace, app and version
	packages  *apps.PackageCache
	strangers *strangers
}

// New registers the kind.
func New(config Config) *Service {
	s := &Service{Config: config, packages: apps.NewPackageCache(), strangers: newStrangers()}
	s.bundles, _ = lru.New[store.Key, func() (apps.Bundle, error)](keptBundles) // fails only for a size below 1
	s.Workspace.Register(s.rules())
	s.Workspace.OnRunEnd(func(tx *store.Tx, _ string, run workspace.Run) error {
		tx.OnCommit(func() { s.strangers.ended(run.ID) })
		return nil
	})
	s.Workspace.OnRunRemoved(func(tx *store.Tx, _ string, run workspace.Run) error {
		tx.OnCommit(func() { s.strangers.ended(run.ID) })
		return claims.Delete(tx, store.Key(run.ID))
	})
	return s
}

// AppPreview is the front end of an app that is being edited.
type AppPreview struct {
	Bundle      *apps.Bundle          `json:"bundle,omitempty" doc:"Absent while the front end has errors."`
	Diagnostics []apps.FileDiagnostic `json:"diagnostics"`
}

// Build bundles files that need not be saved.
func (s *Service) Build(ctx context.Context, caller workspace.Caller, files change.Files) (preview AppPreview, err error) {
	if err := s.Workspace.Admit(caller, workspace.AppKind, files); err != nil {
		return preview, err
	}
	// The next keystroke must not cancel an install that it would only begin again.
	bundle, found := apps.Build(context.WithoutCancel(ctx), files, apps.Options{Scripts: s.Scripts, Preview: true, Packages: s.packages})
	if preview.Diagnostics = found; bundle.Script != "" {
		preview.Bundle = &bundle
	}
	return preview, nil
}

// CheckBackend reads what the runnables in some files take, and finds the mistakes that Build does not.
func (s *Service) CheckBackend(ctx context.Context, caller workspace.Caller, files change.Files) (apps.Inspection, error) {
	if err := s.Workspace.Admit(caller, workspace.AppKind, files); err != nil {
		return apps.Inspection{}, err
	}
	return apps.CheckBackend(ctx, files, s.Options(caller)), ctx.Err()
}

// Options checks an app against the deployed items that the caller may use.
func (s *Service) Options(caller workspace.Caller) apps.Options {
	return apps.Options{Scripts: s.Scripts, Library: func(ctx context.Context, kind, path string) (json.RawMessage, error) {
		return s.Jobs.Inputs(ctx, caller, jobs.Request{Kind: workspace.Kind(kind), Path: path})
	}}
}
