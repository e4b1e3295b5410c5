package apps

import (
	"context"
	"encoding/json"
	"slices"
	"strings"

	"github.com/evanw/esbuild/pkg/api"

	"headrace/server/internal/script"
	"headrace/shared/change"
	"headrace/shared/diag"
)

const maxBundleBytes = 32 << 20

// Options say what an app is built and checked with. The zero value serves one with no packages.
type Options struct {
	// Scripts installs packages, and reads the parameters of inline scripts.
	Scripts *script.Runtime
	// Library returns the JSON Schema of a deployed item's inputs. Without it, such items are not checked.
	Library func(ctx context.Context, kind, path string) (json.RawMessage, error)
	// Preview keeps the code readable, and tells where each element was written.
	Preview bool
	// Packages spares a preview from bundling again what the last one imported.
	Packages *PackageCache
}

// Bundle is an app's front end. React, the kit and the client are not in it: the frame has them.
type Bundle struct {
	Script string `json:"script" doc:"An ES module."`
	Style  string `json:"style"`
	Map    string `json:"map,omitempty" doc:"The script's source map, in a preview."`
	// Lock pins the packages that were used, if any were.
	Lock string `json:"-"`
}

// Build bundles the front end, and reads the rest as far as that starts no process. The bundle is empty if the front end has errors.
func Build(ctx context.Context, files change.Files, options Options) (Bundle, []FileDiagnostic) {
	r := newReport(files)
	bundle, _ := r.build(ctx, options)
	return bundle, r.found
}

func (r *report) build(ctx context.Context, options Options) (Bundle, Backend) {
	imports := &resolver{files: r.files, dependencies: r.dependencies()}
	var bundle Bundle
	if entry, found := entryOf(r.files); found {
		bundle = r.bundle(ctx, entry, imports, options)
	} else {
		r.errorf("App.tsx", diag.Span{}, "no-entry", "an app needs App.tsx, whose default export is shown, or index.tsx, which mounts on #root")
	}
	r.settings()
	backend := r.backend()
	slices.Sort(imports.loaded)
	r.calls(backend, slices.Compact(imports.loaded))
	return bundle, backend
}

// entryOf returns the code that starts an app.
func entryOf(files change.Files) (code string, found bool) {
	if index, found := findFile(files, "index", codeExtensions); found {
		return `import "./` + index + `"`, true
	}
	root, found := findFile(files, "App", codeExtensions)
	code = `import { createElement } from "react"; import { createRoot } from "react-dom/client"; import App from "./` + root + `";`
	if _, styled := files["index.css"]; styled {
		code += `import "./index.css";`
	}
	return code + `createRoot(document.getElementById("root")).render(createElement(App))`, found
}

func (r *report) bundle(ctx context.Context, entry string, imports *resolver, options Options) (bundle Bundle) {
	built := api.Build(buildOptions(entry, imports, options.Preview))
	bundle = bundleOf(built)
	// Packages are installed only for an app that imports one, and only while the rest of it is right.
	if imports.wantsPackages && len(built.Errors) == 0 {
		var lock string
		if imports.packages, lock = r.install(ctx, options.Scripts, imports.dependencies); imports.packages == "" {
			return Bundle{}
		}
		if options.Packages == nil || !options.Packages.join(&bundle, imports) {
			built = api.Build(buildOptions(entry, imports, options.Preview))
			bundle = bundleOf(built)
		}
		bundle.Lock = lock
	}
	r.messages(built.Errors, diag.Error)
	r.messages(built.Warnings, diag.Warning)
	if len(bundle.Script)+len(bundle.Style) > maxBundleBytes {
		r.errorf(PackageFile, diag.Span{}, "too-large", "the bundle is larger than %s MB", maxBundleBytes>>20)
		return Bundle{}
	}
	if len(built.Errors) == 0 && bundle.Script == "" {
		bundle.Script = "\n" // an app that does nothing has still been built
	}
	return bundle
}

func bundleOf(built api.BuildResult) (bundle Bundle) {
	for _, output := range built.OutputFiles {
		switch text := string(output.Contents); {
		case strings.HasSuffix(output.Path, ".js"):
			bundle.Script = text
		case strings.HasSuffix(output.Path, ".css"):
			bundle.Style = text
		case strings.HasSuffix(output.Path, ".js.map"):
			bundle.Map = text
		}
	}
	return bundle
}

func buildOptions(entry string, imports *resolver, preview bool) api.BuildOptions {
	options := api.BuildOptions{
		Stdin:  &api.StdinOptions{Contents: entry},
		Bundle: true, Format: api.FormatESModule, Platform: api.PlatformBrowser, Target: api.ES2022, Outfile: "app.js",
		JSX: api.JSXAutomatic, TsconfigRaw: "{}", Charset: api.CharsetUTF8, LegalComments: api.LegalCommentsEndOfFile,
		Define:        map[string]string{"process.env.NODE_ENV": `"production"`, "global": "globalThis"},
		LogOverride:   map[string]api.LogLevel{"import-is-undefined": api.LogLevelError},
		AbsWorkingDir: imports.packages, Loader: packageLoaders(),
		Plugins: []api.Plugin{{Name: "app", Setup: imports.setup}},
	}
	if preview {
		options.JSXDev, options.Sourcemap, options.SourcesContent = true, api.SourceMapExternal, api.SourcesContentExclude
	} else {
		options.MinifyWhitespace, options.MinifySyntax, options.MinifyIdentifiers = true, true, true
	}
	return options
}

func (r *report) messages(messages []api.Message, severity diag.Severity) {
	for _, message := range messages {
		found := diag.Diagnostic{Code: "build", Severity: severity, Message: diag.Textf("%s", plainNames().Replace(message.Text))}
		if message.PluginName != "" {
			found.Code = "import"
		}
		at := message.Location
		if at == nil {
			at = &api.Location{}
		}
		file, own := strings.CutPrefix(at.File, appSpace+":")
		switch {
		case own:
			found.Span = spanAt(r.files[file], at)
			for _, note := range message.Notes {
				// A JSON file's keys may be cells, and a model reads the hint.
				if note.Location != nil && note.Location.Suggestion != "" && !strings.HasSuffix(note.Location.File, ".json") {
					found.Hint = diag.Textf("did you mean %q?", note.Location.Suggestion)
				}
			}
		case severity == diag.Warning:
			continue
		case at.File == "<stdin>":
			file, _ = findFile(r.files, "App", codeExtensions)
			found.Message = diag.Textf("%s needs a default export, the component to show", file)
		default:
			file, found.Message = PackageFile, diag.Textf("in %s: %s", at.File, found.Message)
		}
		r.add(file, found)
	}
}

func plainNames() *strings.Replacer {
	return strings.NewReplacer(`"`+appSpace+":", `"`, `"`+builtInSpace+":", `"`)
}

func spanAt(text string, at *api.Location) diag.Span {
	start := 0
	for range at.Line - 1 {
		start += strings.IndexByte(text[start:], '\n') + 1
	}
	start = min(start+at.Column, len(text))
	return diag.Span{Start: start, End: min(start+at.Length, len(text))}
}
