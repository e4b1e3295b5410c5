package plugins

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"headrace/server/internal/pluginhost"
	"headrace/server/internal/store"
)

// builtinDigest stands for the module in the binary.
const builtinDigest = "builtin"

const (
	modulesDir = "plugins"
	extension  = ".wasm"
)

var errNotBuilt = errors.New("This build of Headrace lacks its own tools. Build it with `task build`, or run `task build:plugins` before `go build`.")

// module is compiled once, however many calls want it at the same time.
type module struct {
	compile  sync.Mutex
	compiled *pluginhost.Module
	users    sync.WaitGroup
}

// module returns a plugin's code, which stays valid until release is called.
func (s *Service) module(ctx context.Context, digest string) (_ *pluginhost.Module, release func(), err error) {
	s.mu.Lock()
	if s.modules[digest] == nil {
		s.modules[digest] = &module{}
	}
	m := s.modules[digest]
	m.users.Add(1)
	s.mu.Unlock()

	m.compile.Lock()
	defer m.compile.Unlock()
	if m.compiled == nil {
		if m.compiled, err = s.compile(ctx, digest); err != nil {
			m.users.Done()
			return nil, nil, err
		}
	}
	return m.compiled, m.users.Done, nil
}

func (s *Service) compile(ctx context.Context, digest string) (*pluginhost.Module, error) {
	read, missing := func() ([]byte, error) { return os.ReadFile(s.file(digest)) }, errors.New("The plugin's file is gone; install it again.")
	if digest == builtinDigest {
		read, missing = s.config.Builtin, errNotBuilt
	}
	wasm, err := read()
	if errors.Is(err, fs.ErrNotExist) {
		return nil, missing
	}
	if err != nil {
		return nil, err
	}
	return pluginhost.Compile(ctx, wasm, filepath.Join(s.config.CacheDir, digest))
}

func (s *Service) file(digest string) string {
	return s.config.Store.Path(modulesDir, digest+extension)
}

// retire frees modules, each when its last call has ended.
func (s *Service) retire(unused func(digest string) bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for digest, m := range s.modules {
		if unused(digest) {
			delete(s.modules, digest)
			s.closing.Go(func() {
				if m.users.Wait(); m.compiled != nil {
					m.compiled.Close()
				}
			})
		}
	}
}

// sweep removes the files and machine code that no workspace has installed. The caller holds changing.
func (s *Service) sweep() error {
	used := map[string]bool{builtinDigest: true}
	err := s.config.Store.View(func(tx *store.Tx) error {
		all, err := records.List(tx, "")
		for _, plugin := range all {
			for _, build := range plugin.builds() {
				used[build.Digest] = true
			}
		}
		return err
	})
	if err != nil {
		return err
	}
	s.retire(func(digest string) bool { return !used[digest] })
	files, _ := os.ReadDir(s.config.Store.Path(modulesDir)) // it is missing until the first is installed
	for _, file := range files {
		if digest := strings.TrimSuffix(file.Name(), extension); !used[digest] {
			err = errors.Join(err, os.RemoveAll(filepath.Join(s.config.CacheDir, digest)), os.Remove(s.config.Store.Path(modulesDir, file.Name())))
		}
	}
	return err
}
