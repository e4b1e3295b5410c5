package plugins

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"slices"
	"time"

	"headrace/plugins/sdk"
	"headrace/server/internal/pluginhost"
	"headrace/server/internal/store"
	"headrace/server/internal/workspace"
)

// reserved are the names of the copilot's native tools.
var reserved = []string{"edit", "count", "find_tools"}

// Install takes a plugin's file, new or as an upgrade. If it asks for more than is granted, it waits for Approve,
// and the build before it goes on running.
func (s *Service) Install(ctx context.Context, caller workspace.Caller, file io.Reader) (Plugin, error) {
	wasm, err := io.ReadAll(io.LimitReader(file, pluginhost.MaxModuleBytes+1))
	if err != nil {
		return Plugin{}, err
	}
	defer s.beginChange()()
	build := &Build{Digest: fmt.Sprintf("%x", sha256.Sum256(wasm)), By: caller.User, Uploaded: time.Now()}
	if err := store.WriteDurably(s.file(build.Digest), bytes.NewReader(wasm)); err != nil {
		return Plugin{}, err
	}
	if build.Manifest, err = s.describe(ctx, build.Digest); err != nil {
		return Plugin{}, workspace.Refuse(workspace.Invalid, "%s", err)
	}
	return s.write(caller, build.Manifest.Name, "install a plugin", func(_ *store.Tx, plugin *record, others []record) error {
		if plugin.builtin() {
			return workspace.Refuse(workspace.Exists, "One of Headrace's own plugins is named %s; give this one another name.", plugin.Name)
		}
		if plugin.Pending = build; len(newAsks(plugin.Installed, build)) == 0 {
			plugin.Installed, plugin.Pending = build, nil
		}
		return checkNames(build.Manifest, others)
	})
}

// beginChange returns the function that ends a change, and clears up after it.
func (s *Service) beginChange() (end func()) {
	s.changing.Lock()
	return func() {
		defer s.changing.Unlock()
		if err := s.sweep(); err != nil {
			slog.Warn("removing a plugin's files failed", "error", err)
		}
	}
}

func (s *Service) describe(ctx context.Context, digest string) (sdk.Manifest, error) {
	compiled, release, err := s.module(ctx, digest)
	if err != nil {
		return sdk.Manifest{}, err
	}
	defer release()
	return compiled.Describe(ctx)
}

func checkNames(manifest sdk.Manifest, others []record) error {
	owners := map[string]string{}
	for _, name := range reserved {
		owners[name] = "The copilot"
	}
	for _, other := range others {
		for _, build := range other.builds() {
			for _, tool := range build.Manifest.Tools {
				owners[tool.Name] = "The plugin " + other.Name
			}
		}
	}
	for _, tool := range manifest.Tools {
		if owner := owners[tool.Name]; owner != "" {
			return workspace.Refuse(workspace.Exists, "%s already has a tool named %s; rename it in this plugin.", owner, tool.Name)
		}
	}
	return nil
}

// write changes a plugin's record, which may be new. With its last build go its values, and with each its secrets.
func (s *Service) write(caller workspace.Caller, name, action string, edit func(tx *store.Tx, plugin *record, others []record) error) (view Plugin, err error) {
	err = s.config.Store.Update(func(tx *store.Tx) error {
		others, err := s.records(tx, caller)
		if err != nil {
			return err
		}
		plugin := record{Name: name}
		if at := slices.IndexFunc(others, func(r record) bool { return r.Name == name }); at >= 0 {
			plugin = others[at]
			others = slices.Delete(others, at, at+1)
		}
		secrets := plugin.secretNames()
		if err := edit(tx, &plugin, others); err != nil {
			return err
		}
		for _, secret := range secrets {
			if !slices.Contains(plugin.secretNames(), secret) {
				err = errors.Join(err, s.config.Vault.Delete(tx, secretKey(caller, name, secret)))
			}
		}
		if err := errors.Join(err, put(tx, key(caller, name), plugin), workspace.Audit(tx, caller, action, name)); err != nil {
			return err
		}
		view, err = s.view(tx, caller, plugin)
		return err
	})
	return view, err
}

func put(tx *store.Tx, at store.Key, plugin record) error {
	switch {
	case plugin.builtin():
		return records.Put(tx, at, record{Name: plugin.Name, Disabled: plugin.Disabled})
	case len(plugin.builds()) == 0:
		return errors.Join(records.Delete(tx, at), stores.DeleteAll(tx, at))
	}
	return records.Put(tx, at, plugin)
}

// change is write for a plugin that exists.
func (s *Service) change(caller workspace.Caller, name, action string, edit func(*store.Tx, *record) error) (Plugin, error) {
	defer s.beginChange()()
	return s.write(caller, name, action, func(tx *store.Tx, plugin *record, _ []record) error {
		if len(plugin.builds()) == 0 {
			return workspace.Refuse(workspace.NotFound, "There is no plugin %q.", name)
		}
		return edit(tx, plugin)
	})
}

// Approve grants what the pending build asks. Its digest shows that this is the build whose asks were read.
func (s *Service) Approve(caller workspace.Caller, name, digest string) (Plugin, error) {
	return s.change(caller, name, "approve a plugin", func(_ *store.Tx, plugin *record) error {
		if plugin.Pending == nil || plugin.Pending.Digest != digest {
			return workspace.Refuse(workspace.Conflict, "That build of %s is not waiting for approval. Look at the plugin again.", name)
		}
		plugin.Installed, plugin.Pending = plugin.Pending, nil
		return nil
	})
}

// Reject drops the pending build.
func (s *Service) Reject(caller workspace.Caller, name string) error {
	_, err := s.change(caller, name, "reject a plugin", func(_ *store.Tx, plugin *record) error {
		plugin.Pending = nil
		return nil
	})
	return err
}

// SetEnabled offers or withholds a plugin's tools, and keeps all else.
func (s *Service) SetEnabled(caller workspace.Caller, name string, enabled bool) (Plugin, error) {
	action := map[bool]string{true: "enable a plugin", false: "disable a plugin"}[enabled]
	return s.change(caller, name, action, func(_ *store.Tx, plugin *record) error {
		plugin.Disabled = !enabled
		return nil
	})
}

// Remove deletes a plugin with its secrets and stored values. Calls under way finish.
func (s *Service) Remove(caller workspace.Caller, name string) error {
	_, err := s.change(caller, name, "remove a plugin", func(_ *store.Tx, plugin *record) error {
		if plugin.builtin() {
			return workspace.Refuse(workspace.Invalid, "%s is part of Headrace, so it can only be disabled.", name)
		}
		plugin.Installed, plugin.Pending = nil, nil
		return nil
	})
	return err
}

// SetSecret saves the value of a secret that the plugin asks for. An empty value removes it.
func (s *Service) SetSecret(caller workspace.Caller, name, secret, value string) (Plugin, error) {
	return s.change(caller, name, "set a plugin's secret", func(tx *store.Tx, plugin *record) error {
		if !slices.Contains(plugin.secretNames(), secret) {
			return workspace.Refuse(workspace.NotFound, "%s asks for no secret %q.", name, secret)
		}
		if value == "" {
			return s.config.Vault.Delete(tx, secretKey(caller, name, secret))
		}
		if err := pluginhost.CheckSecret(value); err != nil {
			return workspace.Refuse(workspace.Invalid, "%s", err)
		}
		return s.config.Vault.Put(tx, secretKey(caller, name, secret), value)
	})
}
