// Package npm is the plugin that looks up packages on npm.
package npm

import (
	"fmt"
	"slices"
	"strings"

	"headrace/plugins/sdk"
)

// Plugin has search_npm_packages.
func Plugin() sdk.Plugin {
	return sdk.Plugin{Name: "npm", Version: "1", Description: "Finds npm packages, with their documentation and types.", Tools: []sdk.Tool{
		sdk.NewTool(sdk.ToolSpec{
			Name: "search_npm_packages", Grants: sdk.Grants{NPM: true},
			Description: "Searches npm for JavaScript and TypeScript libraries. The first package comes with its README and type definitions; " +
				"search for another's exact name to get those. Link the package that you use.",
		}, search),
	}}
}

type found struct {
	Link string `json:"link"`
	sdk.Package
}

func search(in sdk.Query) ([]found, error) {
	packages, searchErr := sdk.SearchNPM.Call(in)
	best, err := sdk.NPMPackage.Call(sdk.Named{Name: strings.TrimSpace(in.Query)})
	if err != nil && searchErr != nil {
		return nil, fmt.Errorf("the search failed (%w); if the registry cannot search, give a package's exact name", searchErr)
	}
	if err != nil && len(packages) > 0 {
		best, err = sdk.NPMPackage.Call(sdk.Named{Name: packages[0].Name})
	}
	if err == nil {
		others := slices.DeleteFunc(packages, func(other sdk.Package) bool { return other.Name == best.Name })
		packages = append([]sdk.Package{withTypes(best)}, others...)
	}
	linked := make([]found, len(packages))
	for i, p := range packages {
		linked[i] = found{"https://www.npmjs.com/package/" + p.Name, p}
	}
	return linked, nil
}

// withTypes borrows from DefinitelyTyped, which names the types of @scope/name as @types/scope__name.
func withTypes(p sdk.Package) sdk.Package {
	if p.Types == "" {
		typed, _ := sdk.NPMPackage.Call(sdk.Named{Name: "@types/" + strings.NewReplacer("@", "", "/", "__").Replace(p.Name)}) // many have none
		p.Types = typed.Types
	}
	return p
}
