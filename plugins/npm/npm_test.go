package npm

import (
	"encoding/json"
	"testing"

	"headrace/plugins/sdk"
)

func TestSearchGivesTheReadmeAndTypes(t *testing.T) {
	const files = "https://cdn.jsdelivr.net/npm/"
	const results = `{"objects": [{"package": {"name": "typed", "version": "2.0.0"}}, {"package": {"name": "@old/plain", "version": "1.0.0"}}]}`
	pages := map[string]string{
		"https://registry.npmjs.org/-/v1/search?size=5&text=a+parser":       results,
		"https://registry.npmjs.org/-/v1/search?size=5&text=%40old%2Fplain": results,
		files + "typed@2.0.0/README.md":                                     "# Typed",
		files + "typed@2.0.0/package.json":                                  `{"exports": {".": {"import": {"types": "./dist/i.d.mts"}}}}`,
		files + "typed@2.0.0/dist/i.d.mts":                                  "own types",
		files + "@old/plain@1.0.0/readme.md":                                "# Plain",
		files + "@old/plain@1.0.0/package.json":                             `{"main": "lib.js", "exports": "./lib.js"}`,
		files + "@types/old__plain/package.json":                            `{"types": "index.d.ts"}`,
		files + "@types/old__plain/index.d.ts":                              "borrowed types",
	}
	host := sdk.NewFakeHost(Plugin())
	sdk.Stub(host, sdk.Fetch, func(request sdk.HTTPRequest) (sdk.HTTPResponse, error) {
		if body, ok := pages[request.URL]; ok {
			return sdk.HTTPResponse{Status: 200, Body: body}, nil
		}
		return sdk.HTTPResponse{Status: 404}, nil
	})
	for query, want := range map[string]found{
		"a parser":   {Name: "typed", Version: "2.0.0", Link: "https://www.npmjs.com/package/typed", Readme: "# Typed", Types: "own types"},
		"@old/plain": {Name: "@old/plain", Version: "1.0.0", Link: "https://www.npmjs.com/package/@old/plain", Readme: "# Plain", Types: "borrowed types"},
	} {
		var got []found
		result, err := host.Call("search_npm_packages", `{"query": "`+query+`"}`)
		if err != nil || json.Unmarshal([]byte(result), &got) != nil || len(got) != 2 || got[0] != want {
			t.Errorf("%s: got %s, %v", query, result, err)
		}
	}
	if _, err := host.Call("search_npm_packages", `{"query": "down"}`); err == nil {
		t.Error("a failed search gave no error")
	}
}
