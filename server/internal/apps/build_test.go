package apps

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/evanw/esbuild/pkg/api"

	"headrace/shared/change"
)

const marker = "marker-of-the-disk"

func filesOf(namesAndTexts ...string) change.Files {
	files := change.Files{}
	for i := 0; i < len(namesAndTexts); i += 2 {
		files[namesAndTexts[i]] = namesAndTexts[i+1]
	}
	return files
}

func writeAll(t *testing.T, files change.Files) string {
	t.Helper()
	dir, err := filepath.EvalSymlinks(t.TempDir())
	for name, text := range files {
		if err == nil {
			err = os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o700)
		}
		if err == nil {
			err = os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600)
		}
	}
	if err != nil {
		t.Fatal(err)
	}
	return dir
}

func link(t *testing.T, target, name string) {
	t.Helper()
	if err := os.Symlink(target, name); err != nil {
		t.Skip("links cannot be made here:", err)
	}
}

func expectError(t *testing.T, found []FileDiagnostic, start string) {
	t.Helper()
	if errors := Errors(found); len(errors) == 0 || !strings.HasPrefix(errors[0].String(), start) {
		t.Errorf("got %v, want %s", found, start)
	}
}

func TestTheStarterBuilds(t *testing.T) {
	for _, preview := range []bool{false, true} {
		bundle, found := Build(t.Context(), Starter(), Options{Preview: preview})
		if len(found) > 0 || !strings.Contains(bundle.Script, "Revenue by month") || (bundle.Map != "") != preview {
			t.Errorf("%v, with %v", bundle, found)
		}
		if strings.Contains(bundle.Script, "4200") {
			t.Error("the back end's code is in the bundle")
		}
	}
}

func TestWindmillsLayoutBuildsWithNoInstall(t *testing.T) {
	bundle, found := Build(t.Context(), filesOf(
		PackageFile, `{"dependencies": {"react": "19.0.0", "react-dom": "19.0.0", "windmill-client": "^1"}, "devDependencies": {"x": "file:.."}}`,
		SettingsFile, "summary: Sales\npublic: false\ndata:\n  tables: []\n",
		"index.tsx", `import React from "react"; import { createRoot } from "react-dom/client"; import App from "./src/App.js"; import "./index.css"
			createRoot(document.getElementById("root")!).render(<App />)`,
		"src/App.tsx", `import { backend, waitJob } from "../wmill"; import { Part } from "./parts"; import s from "./a.module.css"; import data from "./data.json"
			// backend.gone() is only a comment
			export default () => <Part className={s.wide} onClick={() => backend.a(data).then(waitJob)} />`,
		"src/parts/index.tsx", `export const Part = (props) => <b {...props} />`, "src/a.module.css", ".wide { width: 77px }", "src/data.json", `{"n": 1}`,
		"index.css", `@import "base.css"; b { background: url(logo.svg), url("data:image/png;base64,AA==") }`, "base.css", "i { color: red }", "logo.svg", "<svg/>",
		ClientFile, "what a folder has here is ignored", "backend/a.yaml", "type: script\npath: f/a/b\nfields: {}\n",
	), Options{})
	for _, want := range []string{"77px", "color:red", "data:image/svg+xml"} {
		if len(found) > 0 || !strings.Contains(bundle.Style, want) {
			t.Errorf("no %s in %q, with %v", want, bundle.Style, found)
		}
	}
}

func TestMistakesHaveTheirPlace(t *testing.T) {
	const shown = "\nexport default () => null"
	for want, files := range map[string]change.Files{
		`App.tsx:1: an app needs App.tsx`:                            filesOf("a.ts", ""),
		`App.tsx:1: App.tsx needs a default export`:                  filesOf("App.tsx", "export const App = 1"),
		`parts/é.tsx:3: Expected ";" but found "b"`:                  filesOf("App.tsx", `import "./parts/é"`+shown, "parts/é.tsx", "// é\r\n\r\nconst x = 'é' b"),
		`App.tsx:2: the app has no file Chrat; did you mean Chart?`:  filesOf("App.tsx", "\nimport './Chrat'"+shown, "Chart.tsx", ""),
		`App.tsx:1: No matching export in "@headrace/kit" for impor`: filesOf("App.tsx", `import { Tabel } from "@headrace/kit"; export default Tabel`),
		`App.tsx:1: "dayjs" is not built in; add it`:                 filesOf("App.tsx", `import "dayjs/locale/de"`+shown),
		`App.tsx:2: there is no runnable "sale"`:                     filesOf("App.tsx", "import { backend } from './wmill'\nbackend.sale()"+shown, "backend/sales.ts", ""),
		`App.tsx:1: backend/a.ts runs on the server`:                 filesOf("App.tsx", `import "./backend/a"`+shown, "backend/a.ts", ""),
		`App.tsx:1: a .vue file cannot be imported`:                  filesOf("App.tsx", `import "./A.vue"`+shown, "A.vue", ""),
		`package.json:2: this is not valid JSON`:                     filesOf("App.tsx", shown, PackageFile, "{\n,}"),
		`package.json:1: a package comes from the registry`:          filesOf("App.tsx", shown, PackageFile, `{"dependencies": {"a": "file:../a"}}`),
		`raw_app.yaml:2: public must be true or false`:               filesOf("App.tsx", shown, SettingsFile, "summary: a\npublic: yes"),
		`raw_app.yaml:1: custom_path must start with a letter`:       filesOf("App.tsx", shown, SettingsFile, "custom_path: ../x"),
	} {
		_, found := Build(t.Context(), files, Options{})
		expectError(t, found, want)
	}
}

func TestImportsStayInsideTheApp(t *testing.T) {
	dir := filepath.ToSlash(writeAll(t, filesOf("outside.js", `console.log("`+marker+`")`, "outside.css", "."+marker+"{top:0}",
		"outside.map", `{"version": 3, "sources": ["`+marker+`"], "mappings": "AAAA"}`)))
	t.Chdir(dir)
	const nowhere = "127.0.0.1:1/outside"
	for _, target := range []string{"../outside", "./a/../../outside", dir + "/outside", "file://" + dir + "/outside", "http://" + nowhere, "//" + nowhere, `..\\outside`, "listed/../../outside"} {
		for name, text := range map[string]string{
			"a.ts": `import "` + target + `.js"`, "b.ts": `import("` + target + `.js")`, "c.js": `require("` + target + `.js")`,
			"d.ts": `export * from "` + target + `.js"`, "e.css": `@import "` + target + `.css";`, "f.css": `a { background: url("` + target + `.css") }`,
		} {
			bundle, found := Build(t.Context(), filesOf("index.ts", `import "./`+name+`"`, name, text, PackageFile, `{"dependencies": {"listed": "1"}}`), Options{})
			if expectError(t, found, name+":1: "); bundle.Script != "" || !strings.Contains(found[0].Message, "outside the app's files") {
				t.Errorf("%s gave %v", text, found)
			}
		}
	}
	for _, text := range []string{`import "./outside.js"`, "import(`./out${name}.js`)", `require("./" + name)`, "console.log(1)\n//# sourceMappingURL=file://" + dir + "/outside.map"} {
		if bundle, _ := Build(t.Context(), filesOf("index.js", text), Options{Preview: true}); strings.Contains(bundle.Script+bundle.Map, marker) {
			t.Errorf("%s read the disk", text)
		}
	}
}

func TestPackagesStayInsideTheirFolder(t *testing.T) {
	const modules = "installed/node_modules/"
	dir := writeAll(t, filesOf("outside.js", `console.log("`+marker+`")`, "node_modules/above/index.js", `console.log("`+marker+`")`,
		"outside.map", `{"version": 3, "sources": ["`+marker+`"], "mappings": "AAAA"}`,
		modules+"good/package.json", `{"browser": {"./server.js": false}}`, modules+"good/server.js", `require("fs")`, modules+"helper/index.js", `exports.word = "helped"`,
		modules+"good/index.js", "require('./server.js'); require('react'); console.log(require('helper').word)\n//# sourceMappingURL=../../../outside.map",
		modules+"relative/index.js", `require("../../../outside.js")`, modules+"bare/index.js", `require("above")`, modules+"linked/package.json", "{}",
		modules+"main/package.json", `{"main": "../../../outside.js"}`, modules+"pattern/index.js", `require("../../../out" + name + ".js")`,
	))
	link(t, filepath.Join(dir, "outside.js"), filepath.Join(dir, modules, "linked/index.js"))
	for _, name := range []string{"good", "relative", "bare", "linked", "main", "pattern"} {
		r := newReport(filesOf("index.ts", `import "`+name+`"`))
		imports := &resolver{files: r.files, dependencies: map[string]string{name: "1"}, packages: filepath.Join(dir, "installed")}
		bundle := r.bundle(t.Context(), `import "./index.ts"`, imports, Options{Preview: true})
		switch all := bundle.Script + bundle.Map; {
		case strings.Contains(all, marker), strings.Contains(all, dir):
			t.Errorf("%s gave %s", name, all)
		case name == "good" && !strings.Contains(all, "helped"), name != "good" && (len(r.found) == 0 || !strings.Contains(r.found[0].Message, "outside")):
			t.Errorf("%s gave %v", name, r.found)
		}
	}
}

func TestAPreviewsPackagesAreBundledOnce(t *testing.T) {
	dir := writeAll(t, filesOf("node_modules/words/index.js", `export const used = "first", $é = 1, unused = "never"; export default 2`, "node_modules/words/a.css", "b{top:1px}"))
	cache := NewPackageCache()
	preview := func(code string) (Bundle, bool) {
		imports := &resolver{files: filesOf("index.js", code), dependencies: map[string]string{"words": "1"}}
		bundle := bundleOf(api.Build(buildOptions(`import "./index.js"`, imports, true)))
		imports.packages = dir
		joined := cache.join(&bundle, imports)
		return bundle, joined
	}
	const imports = "import two, {\n used as word, $é\n} from 'words'; import 'words/a.css'\n"
	for _, edit := range []string{"before", "after"} {
		bundle, joined := preview(imports + "console.log(two, word, $é, '" + edit + "')")
		for _, want := range []string{"var { two, word, $é } =", edit, "first"} {
			if !joined || !strings.Contains(bundle.Script, want) || strings.Contains(bundle.Script, "never") || !strings.Contains(bundle.Style, "top:1px") {
				t.Errorf("no %s in %v", want, bundle)
			}
		}
		if err := os.RemoveAll(filepath.Join(dir, "node_modules")); err != nil {
			t.Fatal(err)
		}
	}
	for _, code := range []string{"import { other } from 'words'; other()", "import('words')", "require('words')"} {
		if _, joined := preview(code); joined {
			t.Errorf("%s is not left to a whole build", code)
		}
	}
}

func TestALinkDoesNotLeadOutOfAFolder(t *testing.T) {
	dir := writeAll(t, filesOf("app/App.tsx", "own", "app/node_modules/a/index.js", "", "app/.env", "", "outside.ts", marker))
	app := filepath.Join(dir, "app")
	link(t, "App.tsx", filepath.Join(app, "same.tsx"))
	if files, err := ReadFolder(app); !IsFolder(app) || err != nil || len(files) != 2 || files["same.tsx"] != "own" {
		t.Errorf("got %v, %v", files, err)
	}
	link(t, "../outside.ts", filepath.Join(app, "other.ts"))
	if _, err := ReadFolder(app); err == nil || !strings.Contains(err.Error(), "other.ts") {
		t.Errorf("got %v", err)
	}
}
