package apps

import (
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/evanw/esbuild/pkg/api"

	"headrace/shared/change"
	"headrace/shared/diag"
)

// esbuild's namespaces. Only a package's files are on disk.
const (
	appSpace     = "app"
	builtInSpace = "built-in"
	diskSpace    = "file"
)

var codeExtensions = []string{".tsx", ".ts", ".jsx", ".js"}

// loaders are by the end of a file's name, the longest first.
var loaders = []struct {
	suffix string
	loader api.Loader
}{
	{".module.css", api.LoaderLocalCSS}, {".css", api.LoaderCSS}, {".tsx", api.LoaderTSX}, {".ts", api.LoaderTS},
	{".jsx", api.LoaderJSX}, {".js", api.LoaderJSX}, {".mjs", api.LoaderJS}, {".cjs", api.LoaderJS}, {".json", api.LoaderJSON},
	{".svg", api.LoaderDataURL}, {".txt", api.LoaderText}, {".md", api.LoaderText}, {".csv", api.LoaderText}, {".html", api.LoaderText},
}

// resolver answers every import of an app's own files, so that none is looked for on the server's disk.
type resolver struct {
	files        change.Files
	dependencies map[string]string
	// packages is the folder that holds node_modules, once they are installed.
	packages string

	mu            sync.Mutex // esbuild calls from several goroutines
	wantsPackages bool
	loaded        []string
}

func (r *resolver) setup(build api.PluginBuild) {
	build.OnResolve(api.OnResolveOptions{Filter: ".*"}, func(args api.OnResolveArgs) (api.OnResolveResult, error) {
		return r.resolve(build, args)
	})
	build.OnLoad(api.OnLoadOptions{Filter: ".*", Namespace: appSpace}, r.load)
	build.OnLoad(api.OnLoadOptions{Filter: ".*", Namespace: builtInSpace}, func(args api.OnLoadArgs) (api.OnLoadResult, error) {
		return api.OnLoadResult{Contents: new(builtInCode(args.Path))}, nil
	})
	build.OnLoad(api.OnLoadOptions{Filter: ".*", Namespace: diskSpace}, r.loadFromPackage)
}

var address = pattern(`^([A-Za-z][\w+.-]*:|//)`)

func (r *resolver) resolve(build api.PluginBuild, args api.OnResolveArgs) (api.OnResolveResult, error) {
	name := args.Path
	inStyle := args.Kind == api.ResolveCSSURLToken || args.Kind == api.ResolveCSSImportRule || args.Kind == api.ResolveCSSComposesFrom
	relative := name == "." || name == ".." || strings.HasPrefix(name, "./") || strings.HasPrefix(name, "../")
	switch {
	case args.Kind == api.ResolveCSSURLToken && (strings.HasPrefix(name, "data:") || strings.HasPrefix(name, "#")):
		return api.OnResolveResult{Path: name, External: true}, nil
	case isBuiltIn(name):
		return api.OnResolveResult{Path: name, Namespace: builtInSpace}, nil
	case args.Namespace == diskSpace && args.ResolveDir != "" && r.packages != "":
		return api.OnResolveResult{}, r.checkPackageImport(args, relative || inStyle)
	case strings.HasPrefix(name, "node:"):
		return api.OnResolveResult{}, fmt.Errorf("%q is not in a browser; use it from a script in %s", name, BackendFolder)
	case address().MatchString(name):
		return api.OnResolveResult{}, fmt.Errorf("%q is outside the app's files: an app loads nothing by address, so add the file, or a package in %s", name, PackageFile)
	case strings.HasPrefix(name, "/") || strings.Contains(name, `\`):
		return api.OnResolveResult{}, fmt.Errorf("%q is outside the app's files: name one by a relative path, such as ./App", name)
	}
	from := "."
	if args.Namespace == appSpace {
		from = path.Dir(args.Importer)
	}
	if _, listed := r.dependencies[packageOf(name)]; relative || inStyle && !listed {
		return r.resolveOwn(name, path.Join(from, name))
	}
	return r.resolvePackage(build, args)
}

func (r *resolver) resolveOwn(name, target string) (api.OnResolveResult, error) {
	if !fs.ValidPath(target) {
		return api.OnResolveResult{}, fmt.Errorf("%q is outside the app's files", name)
	}
	if cut := strings.IndexAny(target, "?#"); cut >= 0 {
		target = target[:cut]
	}
	// TypeScript lets ./x.js name x.ts.
	stem := strings.TrimSuffix(strings.TrimSuffix(target, ".js"), ".jsx")
	if stem == clientModule || target == ClientFile {
		return api.OnResolveResult{Path: clientModule, Namespace: builtInSpace}, nil
	}
	file, found := findFile(r.files, target, []string{""})
	for _, start := range []string{stem, path.Join(target, "index")} {
		if !found {
			file, found = findFile(r.files, start, append(codeExtensions, ".json"))
		}
	}
	switch {
	case !found:
		stems := slices.Sorted(maps.Keys(r.files))
		for i, each := range stems {
			stems[i] = strings.TrimSuffix(each, path.Ext(each))
		}
		if nearest := diag.Nearest(stem, stems); nearest >= 0 && stems[nearest] != stem {
			return api.OnResolveResult{}, fmt.Errorf("the app has no file %s; did you mean %s?", target, stems[nearest])
		}
		return api.OnResolveResult{}, fmt.Errorf("the app has no file %s", target)
	case strings.HasPrefix(file, BackendFolder):
		return api.OnResolveResult{}, fmt.Errorf(`%s runs on the server and cannot be imported; call it through { backend } from "./wmill"`, file)
	}
	if _, known := loaderOf(file); !known {
		return api.OnResolveResult{}, fmt.Errorf("a %s file cannot be imported; an app is React, in TypeScript or JavaScript, with CSS, JSON, pictures, fonts and text", path.Ext(file))
	}
	return api.OnResolveResult{Path: file, Namespace: appSpace}, nil
}

func findFile(files change.Files, stem string, extensions []string) (name string, found bool) {
	for _, extension := range extensions {
		if _, found := files[stem+extension]; found {
			return stem + extension, true
		}
	}
	return "", false
}

func loaderOf(file string) (api.Loader, bool) {
	for _, each := range loaders {
		if strings.HasSuffix(file, each.suffix) {
			return each.loader, true
		}
	}
	return api.LoaderDataURL, IsBinary(file)
}

func (r *resolver) load(args api.OnLoadArgs) (api.OnLoadResult, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.loaded = append(r.loaded, args.Path)
	loader, _ := loaderOf(args.Path)
	if loader == api.LoaderDataURL {
		return api.OnLoadResult{Contents: new(ContentOf(args.Path, r.files[args.Path])), Loader: loader}, nil
	}
	return api.OnLoadResult{Contents: new(withoutSourceMap(r.files[args.Path])), Loader: loader}, nil
}

// withoutSourceMap spoils the comment by which code could have esbuild read any file, and moves no byte.
func withoutSourceMap(code string) string {
	return strings.ReplaceAll(code, " sourceMappingURL=", " sourceMappingUrl=")
}
