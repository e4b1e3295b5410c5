package project

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"time"

	"headrace/plugins/sdk"
	"headrace/server/internal/npmregistry"
	"headrace/server/internal/pluginhost"
)

// Loaded is a plugin's file, compiled.
type Loaded struct {
	*pluginhost.Module
	Manifest sdk.Manifest
}

// Load compiles a file, or says why it is not a plugin.
func Load(ctx context.Context, file string) (Loaded, error) {
	wasm, err := readAtMost(file, pluginhost.MaxModuleBytes)
	if err != nil {
		return Loaded{}, err
	}
	module, err := pluginhost.Compile(ctx, wasm, cacheDir(file))
	if err != nil {
		return Loaded{}, err
	}
	manifest, err := module.Describe(ctx)
	if err != nil {
		module.Close()
	}
	return Loaded{module, manifest}, err
}

// cacheDir is empty if the user has no cache.
func cacheDir(file string) string {
	cache, err := os.UserCacheDir()
	file, _ = filepath.Abs(file) // any name will do
	dir := filepath.Join(cache, "headrace", "plugins", fmt.Sprintf("%.8x", sha256.Sum256([]byte(file))))
	if err != nil || os.MkdirAll(dir, 0o700) != nil {
		return ""
	}
	return dir
}

// readAtMost reads one byte more than the limit, so that the caller's check can refuse the file.
func readAtMost(name string, limit int64) ([]byte, error) {
	file, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, limit+1))
}

// Trial is a call with what its author has chosen to allow. The tool gets that, as far as it asks for it.
type Trial struct {
	Tool  string
	Input json.RawMessage
	// Hosts are spelled as the tool asks for them.
	Hosts              []string
	Store, Manual, NPM bool
	// Secrets are values by name, and Attachments are files. Giving one grants it.
	Secrets     map[string]string
	Attachments []string
	Time        time.Duration
}

// Try runs a tool in the sandbox. An error is a mistake in the trial.
func (l Loaded) Try(ctx context.Context, trial Trial) (pluginhost.Result, error) {
	at := slices.Index(l.ToolNames(), trial.Tool)
	if at < 0 {
		return pluginhost.Result{}, fmt.Errorf("%s has no tool %q; it has %q", l.Manifest.Name, trial.Tool, l.ToolNames())
	}
	call, err := trial.call(l.Manifest.Tools[at])
	if err != nil {
		return pluginhost.Result{}, err
	}
	return l.Call(ctx, call), nil
}

// ToolNames lists the plugin's tools.
func (l Loaded) ToolNames() (names []string) {
	for _, tool := range l.Manifest.Tools {
		names = append(names, tool.Name)
	}
	return names
}

func (t Trial) call(tool sdk.ToolSpec) (call pluginhost.Call, err error) {
	grants := &tool.Grants
	for _, host := range t.Hosts {
		if !slices.Contains(grants.Hosts, host) {
			return call, fmt.Errorf("%s does not ask for the host %s; it asks for %q", tool.Name, host, grants.Hosts)
		}
	}
	for name, value := range t.Secrets {
		if !slices.ContainsFunc(grants.Secrets, func(secret sdk.Secret) bool { return secret.Name == name }) {
			return call, fmt.Errorf("%s does not ask for a secret %q", tool.Name, name)
		}
		if err := pluginhost.CheckSecret(value); err != nil {
			return call, err
		}
	}
	services := pluginhost.Services{Secrets: t.Secrets, Store: &pluginhost.Values{}, NPM: npmregistry.Configured()}
	for _, file := range t.Attachments {
		content, err := readAtMost(file, pluginhost.MaxAttachmentBytes)
		if err == nil {
			err = pluginhost.CheckAttachment(file, content)
		}
		if err != nil {
			return call, err
		}
		services.Attachments = append(services.Attachments, pluginhost.Attachment{
			Attached: sdk.Attached{Name: filepath.Base(file), Bytes: len(content)}, Read: func() (string, error) { return string(content), nil },
		})
	}
	grants.Hosts, grants.Store, grants.Manual = t.Hosts, grants.Store && t.Store, grants.Manual && t.Manual
	grants.Attachments, grants.NPM = grants.Attachments && len(t.Attachments) > 0, grants.NPM && t.NPM
	return pluginhost.Call{Tool: tool, Input: t.Input, Services: services, Time: t.Time}, nil
}
