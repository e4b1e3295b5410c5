package npm

import (
	"errors"
	"testing"

	"headrace/plugins/sdk"
)

func TestSearchGivesTheReadmeAndTypes(t *testing.T) {
	host := sdk.NewFakeHost(Plugin())
	sdk.Stub(host, sdk.SearchNPM, func(in sdk.Query) ([]sdk.Package, error) {
		if in.Query != "a parser" {
			return nil, errors.New("refused")
		}
		return []sdk.Package{{Name: "typed"}, {Name: "other"}}, nil
	})
	sdk.Stub(host, sdk.NPMPackage, func(in sdk.Named) (sdk.Package, error) {
		types, known := map[string]string{"typed": "own", "@old/plain": "", "@types/old__plain": "borrowed"}[in.Name]
		if !known {
			return sdk.Package{}, errors.New("absent")
		}
		return sdk.Package{Name: in.Name, Version: "1", Readme: "Read", Types: types}, nil
	})
	const link = `{"link":"https://www.npmjs.com/package/`
	for query, want := range map[string]string{
		"a parser":   "[" + link + `typed","name":"typed","version":"1","readme":"Read","types":"own"},` + link + `other","name":"other","version":""}]`,
		"@old/plain": "[" + link + `@old/plain","name":"@old/plain","version":"1","readme":"Read","types":"borrowed"}]`,
		"down":       "",
	} {
		if got, err := host.Call("search_npm_packages", `{"query": "`+query+`"}`); got != want || (err != nil) != (want == "") {
			t.Errorf("%s: got %s, %v", query, got, err)
		}
	}
}
