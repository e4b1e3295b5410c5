// Package npm is the plugin that looks up packages on npm.
package npm

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/url"
	"path"
	"strings"

	"headrace/plugins/sdk"
)

// The registry has a package's files only as one archive, which a guest would be slow to unpack, so they come from a mirror.
const registry, mirror = "registry.npmjs.org", "cdn.jsdelivr.net"

const (
	packagesListed = 5
	fileBytes      = 6000
)

// Plugin has search_npm_packages.
func Plugin() sdk.Plugin {
	return sdk.Plugin{Name: "npm", Version: "1", Description: "Finds npm packages, with their documentation and types.", Tools: []sdk.Tool{
		sdk.NewTool(sdk.ToolSpec{
			Name: "search_npm_packages", Grants: sdk.Grants{Hosts: []string{registry, mirror}},
			Description: "Searches npm for JavaScript and TypeScript libraries. The first package comes with its README and type definitions; " +
				"search for another's exact name to get those. Link the package that you use.",
		}, search),
	}}
}

type found struct {
	Name        string `json:"name"`
	Version     string `json:"version"`
	Description string `json:"description,omitempty"`
	Link        string `json:"link"`
	Readme      string `json:"readme,omitempty"`
	Types       string `json:"types,omitempty"`
}

func search(in sdk.Query) ([]found, error) {
	var results struct{ Objects []struct{ Package found } }
	if err := getJSON(fmt.Sprintf("https://%s/-/v1/search?size=%d&text=%s", registry, packagesListed, url.QueryEscape(in.Query)), &results); err != nil {
		return nil, err
	}
	packages := make([]found, len(results.Objects))
	for i, object := range results.Objects {
		p := object.Package
		packages[i] = found{Name: p.Name, Version: p.Version, Description: p.Description, Link: "https://www.npmjs.com/package/" + p.Name}
		if p.Name == strings.TrimSpace(in.Query) {
			packages[0], packages[i] = packages[i], packages[0]
		}
	}
	if len(packages) > 0 {
		best := &packages[0]
		release := best.Name + "@" + best.Version
		best.Readme = firstFile(release, "README.md", "readme.md", "Readme.md")
		// DefinitelyTyped names the types of @scope/name as @types/scope__name.
		if best.Types = ownTypes(release); best.Types == "" {
			best.Types = ownTypes("@types/" + strings.NewReplacer("@", "", "/", "__").Replace(best.Name))
		}
	}
	return packages, nil
}

func getJSON(address string, into any) error {
	response, err := sdk.Fetch.Call(sdk.HTTPRequest{URL: address})
	if err != nil {
		return err
	}
	if response.Status != 200 {
		return fmt.Errorf("%s answered %d", address, response.Status)
	}
	return json.Unmarshal([]byte(response.Body), into)
}

func fileURL(release, name string) string {
	return "https://" + mirror + "/npm/" + release + path.Join("/", name)
}

// firstFile returns the start of the first of the files that a release has.
func firstFile(release string, names ...string) string {
	for _, name := range names {
		response, err := sdk.Fetch.Call(sdk.HTTPRequest{URL: fileURL(release, name), MaxBytes: fileBytes})
		switch {
		case err != nil:
			return ""
		case response.Status == 200 && response.Cut:
			return response.Body + "\n(cut short)"
		case response.Status == 200:
			return response.Body
		}
	}
	return ""
}

// ownTypes looks where TypeScript does: at what package.json names, and then beside the main file.
func ownTypes(release string) string {
	var manifest struct {
		Types, Typings, Main string
		Exports              any
	}
	if getJSON(fileURL(release, "package.json"), &manifest) != nil {
		return ""
	}
	name := cmp.Or(exportedTypes(manifest.Exports), manifest.Types, manifest.Typings, manifest.Main, "index")
	if !strings.HasSuffix(name, "ts") {
		name = strings.TrimSuffix(name, ".js") + ".d.ts"
	}
	return firstFile(release, name)
}

func exportedTypes(exports any) string {
	conditions, _ := exports.(map[string]any)
	if name, ok := conditions["types"].(string); ok || conditions == nil {
		return name
	}
	return cmp.Or(exportedTypes(conditions["."]), exportedTypes(conditions["import"]), exportedTypes(conditions["default"]))
}
