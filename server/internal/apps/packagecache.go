package apps

import (
	"slices"
	"strings"

	"github.com/evanw/esbuild/pkg/api"
	lru "github.com/hashicorp/golang-lru/v2"
)

const (
	// packageMark starts the name of a package's module in a bundle that has left the packages out.
	packageMark = "headrace-package:"
	keptImports = 16
)

var (
	// packageImport is an import statement as esbuild prints it in a preview.
	packageImport = pattern(`(?m)^import (?:([^"]+ from )|)"` + packageMark + `[^"]+";$`)
	importedName  = pattern(`([\pL\pN_$]+)(?:,|\s*\}| from $)`)
)

// PackageCache keeps what previews import from packages, bundled on its own. It is safe for concurrent use.
type PackageCache struct {
	bundles *lru.Cache[string, Bundle] // by the packages' folder and the import statements
}

// NewPackageCache returns an empty one.
func NewPackageCache() *PackageCache {
	bundles, _ := lru.New[string, Bundle](keptImports) // fails only for a size below 1
	return &PackageCache{bundles}
}

// join adds the packages to a preview that has left them out, and moves none of its lines. It declines where they
// have errors, whose places only a whole build can tell, and where they are loaded by import(), require or @import.
func (c *PackageCache) join(app *Bundle, imports *resolver) (joined bool) {
	var statements, names []string
	script := packageImport().ReplaceAllStringFunc(app.Script, func(statement string) string {
		statements = append(statements, strings.Replace(statement, packageMark, "", 1))
		var own []string
		for _, match := range importedName().FindAllStringSubmatch(packageImport().FindStringSubmatch(statement)[1], -1) {
			own = append(own, match[1])
		}
		names = append(names, own...)
		return "var { " + strings.Join(own, ", ") + " } = __headracePackages();" + strings.Repeat("\n", strings.Count(statement, "\n"))
	})
	if strings.Contains(script, packageMark) || strings.Contains(app.Style, packageMark) {
		return false
	}
	entry := strings.Join(slices.Concat(statements, []string{"export { " + strings.Join(names, ", ") + " }"}), "\n")
	key := imports.packages + "\n" + entry
	packages, known := c.bundles.Get(key)
	if !known {
		options := buildOptions(entry, imports, false)
		options.Format, options.GlobalName = api.FormatIIFE, "__headraceExports"
		packages = bundleOf(api.Build(options))
		c.bundles.Add(key, packages)
	}
	if packages.Script == "" {
		return false
	}
	app.Script = script + "function __headracePackages() {\nif (__headracePackages.all) return __headracePackages.all;\n" +
		packages.Script + "return __headracePackages.all = __headraceExports;\n}\n"
	app.Style = packages.Style + app.Style
	return true
}
