package script

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/evanw/esbuild/pkg/api"
)

const (
	typeScriptMain = "main.ts"
	bundleFile     = "bundle.mjs"
	nodeBuiltins   = " assert async_hooks buffer bun child_process cluster console constants crypto dgram diagnostics_channel dns domain events fs http http2" +
		" https inspector module net os path perf_hooks process punycode querystring readline repl stream string_decoder timers tls tty url util v8 vm worker_threads zlib "
)

// bundle is a script and those that it imports, as the body of one function. A process loads
// the packages once, and calls that function for each job, so that each starts from the first line.
type bundle struct {
	code, sourceMap []byte
	// modules are what its import statements name.
	modules []string
	wanted  []requirement

	mu      sync.Mutex // esbuild calls from several goroutines
	scripts int
}

func bundleTypeScript(ctx context.Context, source Source) (*bundle, error) {
	b := &bundle{}
	built := api.Build(api.BuildOptions{
		Stdin:  &api.StdinOptions{Contents: `import * as script from "` + typeScriptMain + `"; __headrace.script = script`},
		Bundle: true, Format: api.FormatESModule, Platform: api.PlatformNode, Target: api.ES2022, TreeShaking: api.TreeShakingFalse,
		Outfile: bundleFile, Sourcemap: api.SourceMapExternal, SourcesContent: api.SourcesContentExclude, TsconfigRaw: "{}",
		Plugins: []api.Plugin{{Name: "scripts", Setup: func(build api.PluginBuild) {
			build.OnResolve(api.OnResolveOptions{Filter: ".*"}, func(args api.OnResolveArgs) (api.OnResolveResult, error) {
				return b.resolve(ctx, source, args)
			})
			build.OnLoad(api.OnLoadOptions{Filter: ".*"}, func(args api.OnLoadArgs) (api.OnLoadResult, error) {
				return api.OnLoadResult{Contents: new(args.PluginData.(string)), Loader: api.LoaderTS}, nil
			})
		}}},
	})
	if len(built.Errors) > 0 {
		first, file, name := built.Errors[0], typeScriptMain, "SyntaxError"
		if first.Location != nil {
			file = strings.TrimPrefix(first.Location.File, "script:")
		}
		if first.PluginName != "" {
			name = "ImportError"
		}
		return nil, esbuildFault(first).failure(name, file)
	}
	b.sourceMap, b.code, b.wanted = built.OutputFiles[0].Contents, built.OutputFiles[1].Contents, sortedRequirements(b.wanted)
	b.modules = slices.Compact(slices.Sorted(slices.Values(b.modules)))
	return b, nil
}

func esbuildFault(message api.Message) fault {
	at := message.Location
	if at == nil {
		return fault{Message: message.Text, Line: 1}
	}
	return fault{message.Text, at.Line, len([]rune(at.LineText[:min(at.Column, len(at.LineText))])) + 1}
}

// resolve answers every import, so that esbuild never looks at the server's files.
func (b *bundle) resolve(ctx context.Context, source Source, args api.OnResolveArgs) (api.OnResolveResult, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if args.Namespace != "script" {
		return api.OnResolveResult{Path: typeScriptMain, Namespace: "script", PluginData: source.Code}, nil
	}
	if strings.HasPrefix(args.Path, ".") || strings.HasPrefix(args.Path, "/") {
		from := args.Importer
		if from == typeScriptMain {
			from = source.Path
		}
		at := path.Join(path.Dir(strings.TrimPrefix(from, "/")), args.Path)
		if path.IsAbs(args.Path) {
			at = path.Clean(args.Path)[1:]
		}
		for _, extension := range []string{".js", ".ts", ".bun", ".deno"} {
			at = strings.TrimSuffix(at, extension)
		}
		if b.scripts++; b.scripts > 10*mostImports {
			return api.OnResolveResult{}, errors.New("the script imports too many others")
		}
		code, err := source.load(ctx, at)
		if errors.Is(err, fs.ErrNotExist) {
			err = fmt.Errorf("there is no TypeScript script at %s", at)
		}
		return api.OnResolveResult{Path: "/" + at + ".ts", Namespace: "script", PluginData: code}, err
	}
	module, err := b.require(args.Path)
	if args.Kind != api.ResolveJSImportStatement {
		return api.OnResolveResult{Path: module, External: true}, err
	}
	b.modules = append(b.modules, module)
	return api.OnResolveResult{Path: module, Namespace: "package", PluginData: fmt.Sprintf("module.exports = __headrace.packages[%q]", module)}, err
}

var packageSpecifier = pattern(`^(?:npm:)?((?:@[^/@]+/)?[^/@]+)(?:@([^/]+))?(/.*)?$`)

// require notes the package that a specifier such as npm:name@1.2/part needs, and returns name/part.
func (b *bundle) require(specifier string) (string, error) {
	top, _, _ := strings.Cut(specifier, "/")
	if strings.HasPrefix(top, "node:") || strings.HasPrefix(top, "bun:") || strings.Contains(nodeBuiltins, " "+top+" ") {
		return specifier, nil
	}
	match := packageSpecifier().FindStringSubmatch(specifier)
	if match == nil || !npmName().MatchString(match[1]) || !npmSpec().MatchString(match[2]) {
		return "", fmt.Errorf("%q cannot be imported: only npm packages and other scripts can", specifier)
	}
	b.wanted = append(b.wanted, requirement{match[1], match[2]})
	return match[1] + match[3], nil
}

func (r *Runtime) buildTypeScript(ctx context.Context, source Source, job Job) (*program, error) {
	b, err := bundleTypeScript(ctx, source)
	if err != nil {
		return nil, err
	}
	entries, faults := typeScriptEntries(source.Code)
	if faults != nil && job.Entry == Main {
		return nil, faults[0].failure("TypeError", typeScriptMain)
	}
	params := []param{}
	for _, each := range entries[job.Entry] {
		params = append(params, param{Name: each.Name, Schema: each.Schema.settle(), HasDefault: each.HasDefault && !each.Schema.Nullable || each.Default != nil})
	}
	encoded, _ := json.Marshal(params)
	modules, _ := json.Marshal(append([]string{}, b.modules...))
	head := strings.NewReplacer("MODULES", string(modules), "PARAMS", string(encoded)).Replace(string(harness("bundle.txt")))
	p := &program{
		launch: launch{File: bundleFile},
		files:  map[string][]byte{bundleFile: slices.Concat([]byte(head), b.code, []byte("}\n"))},
		locate: func(e *Error) { locateInBundle(e, b.sourceMap, strings.Count(head, "\n")) },
	}
	if len(b.wanted) > 0 {
		p.nodeModules, err = npm{runtime: r}.install(ctx, b.wanted, job)
	}
	return p, err
}

var (
	bundlePlace  = pattern(`(?:file://)?[^\s(]*bundle\.mjs:(\d+)(?::(\d+))?`)
	harnessFrame = pattern(`^\s+at .*(worker\.mjs|node:internal|native|unknown)`)
)

// locateInBundle rewrites the places in an error's stack, and drops the frames that are not the user's.
func locateInBundle(e *Error, encodedMap []byte, headLines int) {
	places := decodeSourceMap(encodedMap)
	var kept []string
	for frame := range strings.SplitSeq(e.Stack, "\n") {
		if match := bundlePlace().FindStringSubmatch(frame); match != nil {
			line, _ := strconv.Atoi(match[1])
			column, _ := strconv.Atoi(match[2])
			at, ok := places.find(line-1-headLines, column-1)
			file, isScript := strings.CutPrefix(at.file, "script:")
			if !ok || !isScript {
				continue
			}
			if file == typeScriptMain {
				e.Line = cmp.Or(e.Line, at.line+1)
			}
			frame = strings.Replace(frame, match[0], fmt.Sprintf("%s:%d:%d", strings.TrimPrefix(file, "/"), at.line+1, at.column+1), 1)
		} else if harnessFrame().MatchString(frame) {
			continue
		}
		kept = append(kept, frame)
	}
	e.Stack = strings.Join(kept, "\n")
}

func outlineTypeScript(code string) *outline {
	found := &outline{}
	for _, message := range api.Transform(code, api.TransformOptions{Loader: api.LoaderTS}).Errors {
		found.Errors = append(found.Errors, esbuildFault(message))
	}
	if found.Errors == nil {
		found.Entries, found.Errors = typeScriptEntries(code)
	}
	return found
}
