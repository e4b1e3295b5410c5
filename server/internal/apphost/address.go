package apphost

import (
	"errors"

	"headrace/server/internal/apps"
	"headrace/server/internal/store"
	"headrace/server/internal/workspace"
)

// listing is how an app that is deployed outside a fork can be reached.
type listing struct {
	CustomPath string `json:"custom_path,omitempty"`
	// Publisher is the admin who opened it to anyone.
	Publisher string `json:"publisher,omitempty"`
}

var (
	listings    = store.Bucket[listing]("app_listings")    // by workspace and app
	customPaths = store.Bucket[string]("app_custom_paths") // the app's id, by workspace and custom path
)

// deployed keeps an app's listing in step with it. Following a rename keeps a public app public,
// whoever renames; but only an admin makes it so, also by taking it out of the trash.
func deployed(tx *store.Tx, deployment workspace.Deployment) error {
	caller, key := deployment.Caller, deployment.Caller.Key(deployment.ID)
	was, _, err := listings.Get(tx, key)
	if was.CustomPath != "" {
		err = errors.Join(err, customPaths.Delete(tx, caller.Key(was.CustomPath)))
	}
	if err != nil || deployment.Release == nil {
		return errors.Join(err, listings.Delete(tx, key))
	}
	settings := apps.SettingsOf(deployment.Release.Files)
	now := listing{CustomPath: settings.CustomPath}
	if settings.Public && (was.Publisher != "" || caller.Need(workspace.Administer) == nil) {
		now.Publisher = deployment.Release.DeployedBy
	}
	if now.Publisher != "" && was.Publisher == "" {
		err = workspace.Audit(tx, caller, "publish", "app "+deployment.Path)
	}
	if now.CustomPath != "" {
		if _, taken, _ := customPaths.Get(tx, caller.Key(now.CustomPath)); taken {
			return workspace.Refuse(workspace.Exists, "%q cannot have the custom_path %q, since another app has it.", deployment.Path, now.CustomPath)
		}
		err = errors.Join(err, customPaths.Put(tx, caller.Key(now.CustomPath), deployment.ID))
	}
	return errors.Join(err, listings.Put(tx, key, now))
}

// lookUp takes an app's custom path or its id. A fork's apps have no listings, and so only their ids.
func (s *Service) lookUp(space, name string) (id string, found listing, err error) {
	err = s.Store.View(func(tx *store.Tx) error {
		var custom bool
		if id, custom, err = customPaths.Get(tx, store.KeyOf(space, name)); !custom {
			id = name
		}
		if err == nil {
			found, _, err = listings.Get(tx, store.KeyOf(space, id))
		}
		return err
	})
	return id, found, err
}
