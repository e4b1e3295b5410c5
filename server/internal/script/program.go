package script

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"path"
	"slices"

	"headrace/server/internal/fingerprint"
)

const (
	largestScript = 2 << 20
	mostImports   = 200
)

// program is a script made ready to run.
type program struct {
	// id differs between programs that may not share a process.
	id   string
	tool *tool
	launch
	// files are written to the folder `code`, binary is copied there, and nodeModules is linked.
	files               map[string][]byte
	binary, nodeModules string
	// locate, if set, rewrites an error's stack to speak of the user's text.
	locate func(*Error)
}

type programKey struct{ language, code, lock, entry, path string }

// supported returns the usual name of a language that can run code.
func supported(name, code string) (string, error) {
	language, ok := LanguageNamed(name)
	switch {
	case !ok:
		return "", fmt.Errorf("scripts in %q are not supported", name)
	case len(code) > largestScript:
		return "", fmt.Errorf("the script is larger than %d MiB", largestScript>>20)
	}
	return language.Name, nil
}

// errLinked keeps a program that imports other scripts out of the cache that all runs share.
var errLinked = errors.New("the script imports others")

func (s *Session) prepare(ctx context.Context, job Job) (*program, error) {
	r := s.runtime
	key := programKey{job.Language, job.Code, job.Lock, job.Entry, path.Dir(job.Path)}
	if p, ok := s.linked.Get(key); ok {
		return p, nil
	}
	alone, linked := Source{Language: job.Language, Code: job.Code, Path: job.Path}, false
	alone.Imports = func(context.Context, string, string) (string, error) {
		linked = true
		return "", errLinked
	}
	p, err := remember(ctx, r, r.programs, programKey{job.Language, job.Code, job.Lock, job.Entry, ""}, func() (*program, error) {
		return r.build(ctx, alone, job)
	})
	if !linked {
		return p, err
	}
	return remember(ctx, r, s.linked, key, func() (*program, error) {
		return r.build(ctx, Source{job.Language, job.Code, job.Path, job.Imports}, job)
	})
}

func (r *Runtime) build(ctx context.Context, source Source, job Job) (p *program, err error) {
	t, err := r.toolFor(source.Language)
	if err != nil {
		return nil, err
	}
	switch source.Language {
	case Python:
		p, err = r.buildPython(ctx, t, source, job)
	case TypeScript:
		p, err = r.buildTypeScript(ctx, source, job)
	case Go:
		p, err = r.buildGo(ctx, t, job)
	case PHP:
		p, err = buildPHP(t, job)
	default:
		p = buildBash(t, job)
	}
	if err != nil {
		return nil, err
	}
	parts := []string{t.path, p.File, p.Packages, p.binary, p.nodeModules}
	for _, name := range slices.Sorted(maps.Keys(p.files)) {
		parts = append(parts, name, string(p.files[name]))
	}
	p.tool, p.id = t, digest(parts...)
	return p, nil
}

// Lock pins the packages that a script needs. It is empty if there are none.
func (r *Runtime) Lock(ctx context.Context, source Source) (string, error) {
	return r.Relock(ctx, source, "")
}

// Relock is Lock, but keeps an earlier lock that still has all that the script needs.
func (r *Runtime) Relock(ctx context.Context, source Source, earlier string) (_ string, err error) {
	if source.Language, err = supported(source.Language, source.Code); err != nil {
		return "", err
	}
	var manager packageManager
	var wanted []requirement
	switch source.Language {
	case Python:
		manager = uv{r}
		_, wanted, err = r.linkPython(ctx, source)
	case TypeScript:
		manager = npm{runtime: r}
		var b *bundle
		if b, err = bundleTypeScript(ctx, source); err == nil {
			wanted = b.wanted
		}
	case Go:
		manager = goModules{r}
		wanted, err = goRequirements(source.Code)
	}
	if err != nil || len(wanted) == 0 {
		return "", err
	}
	if manager.covers(earlier, wanted) {
		return earlier, nil
	}
	return manager.resolve(ctx, wanted, earlier, io.Discard)
}

func digest(parts ...string) string { return fingerprint.OfTexts(32, parts...) }

// load returns the code of the script at a path.
func (s Source) load(ctx context.Context, at string) (string, error) {
	if s.Imports == nil || !fs.ValidPath(at) {
		return "", fs.ErrNotExist
	}
	return s.Imports(ctx, s.Language, at)
}
