package apps

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/evanw/esbuild/pkg/api"

	"headrace/server/internal/script"
	"headrace/shared/diag"
)

// dependencies returns the packages of package.json that are not built in. Nothing else in that file counts.
func (r *report) dependencies() map[string]string {
	text, dependencies := r.files[PackageFile], map[string]string{}
	if fault, broken := errors.AsType[*json.SyntaxError](json.Unmarshal([]byte(text), new(any))); broken && strings.TrimSpace(text) != "" {
		at := max(0, int(fault.Offset)-1)
		r.errorf(PackageFile, diag.Span{Start: at, End: at + 1}, "syntax", "this is not valid JSON: %s", fault.Error())
		return dependencies
	}
	for _, entry := range entriesOf(r.mapping(PackageFile).Get("dependencies")) {
		name, version := entry.Key.Text, entry.Value.Scalar()
		switch {
		case isBuiltIn(name), strings.HasPrefix(name, "@types/"):
		case script.IsRegistryPackage(name, version):
			dependencies[name] = version
		default:
			r.errorf(PackageFile, entry.Key.Span.To(entry.Value.Span), "import", "a package comes from the registry, by its name and a version such as ^1.2.0; not from a path or an address")
		}
	}
	return dependencies
}

// install returns the folder that holds node_modules, or reports why there is none.
func (r *report) install(ctx context.Context, scripts *script.Runtime, dependencies map[string]string) (folder, lock string) {
	err := errors.New("packages cannot be installed here")
	if scripts != nil {
		folder, lock, err = scripts.InstallForBrowser(ctx, dependencies, r.files[LockFile])
	}
	if err == nil {
		folder, err = filepath.Abs(folder)
	}
	if err == nil {
		folder, err = filepath.EvalSymlinks(folder)
	}
	if err != nil {
		r.errorf(PackageFile, spanOf(newReport(r.files).mapping(PackageFile).Entry("dependencies").Key), "packages", "%s", err.Error())
		return "", ""
	}
	return folder, lock
}

// packageOf returns the package that a bare import is of.
func packageOf(module string) string {
	parts := strings.SplitN(module, "/", 3)
	if strings.HasPrefix(module, "@") && len(parts) > 1 {
		return parts[0] + "/" + parts[1]
	}
	return parts[0]
}

func (r *resolver) resolvePackage(build api.PluginBuild, args api.OnResolveArgs) (api.OnResolveResult, error) {
	name := packageOf(args.Path)
	if _, listed := r.dependencies[name]; !fs.ValidPath(strings.TrimSuffix(args.Path, "/")) {
		return api.OnResolveResult{}, fmt.Errorf("%q is outside the app's files", args.Path)
	} else if isBuiltIn(name) {
		return api.OnResolveResult{}, fmt.Errorf("%q is not among the parts of %s that are built in", args.Path, name)
	} else if !listed {
		return api.OnResolveResult{}, fmt.Errorf("%q is not built in; add it to the dependencies in %s", name, PackageFile)
	}
	if r.packages == "" {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.wantsPackages = true
		return api.OnResolveResult{Path: packageMark + args.Path, External: true}, nil
	}
	found := build.Resolve(args.Path, api.ResolveOptions{ResolveDir: r.packages, Namespace: diskSpace, Kind: args.Kind})
	if len(found.Errors) > 0 {
		return api.OnResolveResult{}, fmt.Errorf("the package %s has no module %q for a browser", name, args.Path)
	}
	result := api.OnResolveResult{Path: found.Path, Namespace: found.Namespace, Suffix: found.Suffix}
	if !found.SideEffects {
		result.SideEffects = api.SideEffectsFalse
	}
	return result, nil
}

var errOutsidePackages = errors.New("this import leads outside the app's packages")

// checkPackageImport leaves to esbuild an import by a package that stays among the packages, as far as its text tells.
func (r *resolver) checkPackageImport(args api.OnResolveArgs, relative bool) error {
	switch name := args.Path; {
	case strings.HasPrefix(name, "node:"):
	case address().MatchString(name), strings.HasPrefix(name, "/"), strings.Contains(name, `\`):
		return errOutsidePackages
	case relative && !r.holds(filepath.Join(args.ResolveDir, name)), !relative && strings.Contains(name, "/../"):
		return errOutsidePackages
	}
	return nil
}

func (r *resolver) holds(file string) bool {
	inside, err := filepath.Rel(r.packages, file)
	return r.packages != "" && err == nil && filepath.IsLocal(inside)
}

// loadFromPackage has the last word, since a link, a main field or a pattern may lead anywhere. esbuild gives it real paths.
func (r *resolver) loadFromPackage(args api.OnLoadArgs) (api.OnLoadResult, error) {
	if !r.holds(args.Path) {
		return api.OnLoadResult{}, errOutsidePackages
	}
	content, err := os.ReadFile(args.Path)
	// esbuild reads what needs no change itself, since it alone knows which files a package leaves out of browsers.
	if code := withoutSourceMap(string(content)); err == nil && code != string(content) {
		return api.OnLoadResult{Contents: &code, Loader: api.LoaderDefault}, nil
	}
	return api.OnLoadResult{}, nil
}

// packageLoaders put the pictures and fonts of a package's styles in the bundle.
func packageLoaders() map[string]api.Loader {
	byExtension := map[string]api.Loader{}
	for extension := range strings.FieldsSeq(".svg " + binaryExtensions) {
		byExtension[extension] = api.LoaderDataURL
	}
	return byExtension
}
