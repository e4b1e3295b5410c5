package accounts

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"headrace/server/internal/connect"
	"headrace/server/internal/workspace"
)

// Mount shows an existing folder among a workspace's files, in place of any mount of that name.
func (s *Service) Mount(caller workspace.Caller, id string, mount connect.Mount) (place Workspace, err error) {
	if err := checkName("mount's name", mount.Name); err != nil {
		return place, err
	}
	if mount.Dir, err = s.mountable(mount.Dir); err != nil {
		return place, err
	}
	return s.editWorkspace(caller, id, "mount", func(place *Workspace) (string, error) {
		if _, err := os.Lstat(filepath.Join(s.filesOf(id).Dir, mount.Name)); err == nil {
			return "", workspace.Refuse(workspace.Exists, "The workspace's files already hold %q, which the mount would hide.", mount.Name)
		}
		place.Mounts = append(slices.DeleteFunc(place.Mounts, named(mount.Name)), mount)
		return fmt.Sprintf("%s as %s in %s (read-only %t)", mount.Dir, mount.Name, id, mount.ReadOnly), nil
	})
}

// Unmount leaves the folder itself as it is.
func (s *Service) Unmount(caller workspace.Caller, id, name string) (Workspace, error) {
	return s.editWorkspace(caller, id, "unmount", func(place *Workspace) (string, error) {
		if !slices.ContainsFunc(place.Mounts, named(name)) {
			return "", workspace.Refuse(workspace.NotFound, "There is no mount %q.", name)
		}
		place.Mounts = slices.DeleteFunc(place.Mounts, named(name))
		return fmt.Sprintf("%s in %s", name, id), nil
	})
}

func named(name string) func(connect.Mount) bool {
	return func(mount connect.Mount) bool { return mount.Name == name }
}

// mountable returns a folder's real path, unless it would show the store, its key or another workspace's files.
func (s *Service) mountable(given string) (string, error) {
	dir, err := filepath.EvalSymlinks(given)
	if info, statErr := os.Stat(dir); !filepath.IsAbs(given) || err != nil || statErr != nil || !info.IsDir() {
		return "", workspace.Refuse(workspace.Invalid, "%q is not the absolute path of a folder that the server can open.", given)
	}
	data, err := filepath.EvalSymlinks(s.db.Path())
	key, keyErr := filepath.EvalSymlinks(s.vault.KeyPath())
	if err = errors.Join(err, keyErr); err == nil && (holds(dir, data) || holds(data, dir) || holds(dir, key)) {
		err = workspace.Refuse(workspace.Invalid, "%q holds the server's data folder or its key, or is part of that folder, so it cannot be mounted.", given)
	}
	return dir, err
}

// holds reports whether path is dir or is under it. It compares folders and not their names,
// which may differ in case or by a bind mount.
func holds(dir, path string) bool {
	outer, _ := os.Stat(dir)
	inner, _ := os.Stat(path)
	parent := filepath.Dir(path)
	return os.SameFile(outer, inner) || parent != path && holds(dir, parent)
}
