// Package server holds the test of the import rules that docs/architecture.md describes.
package server

import (
	"go/parser"
	"go/token"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// layers lists the server's packages from the top. A package may import its own line and those
// below, so nothing that runs a pipeline can reach the copilot.
var layers = [][]string{
	{"cmd"},
	{"internal/cli", "internal/httpapi"},
	{"internal/eval"},
	{"internal/mcpserver", "internal/instance"},
	{"internal/copilot", "internal/aistep", "internal/plugins"},
	{"internal/flowassist", "internal/author"},
	{"internal/accounts", "internal/apphost", "internal/backup", "internal/schedule", "internal/remote", "internal/localflow"},
	{"internal/formfill", "internal/jobs", "internal/catalog"},
	{"internal/hub", "internal/resources", "internal/artifacts", "internal/templates"},
	{"internal/workspace"},
	{"internal/apps", "internal/export", "internal/flowfile"},
	{"internal/runner", "internal/workflow"},
	{"internal/agent"},
	{"internal/llm"},
	{"internal/drivers", "internal/bucket"},
	{"internal/connector"},
	{"internal/rest", "internal/spark", "internal/engine", "internal/script", "internal/pluginhost", "internal/apicatalog", "internal/manual", "internal/expr", "internal/database", "internal/siteicon"},
	{"internal/connect", "internal/wasmrt", "internal/mcpwire", "internal/schemas", "internal/npmregistry", "internal/keywords", "internal/cron", "internal/store", "internal/secrets", "internal/markdown", "internal/metrics", "internal/reach", "internal/throttle", "internal/servertest", "internal/pycode", "internal/testprog"},
	{"internal/sandbox", "internal/tether", "internal/pause", "internal/fingerprint"},
}

// ai lists the packages that need a model, and aiUsers the only others that may import them.
var (
	ai      = []string{"server/internal/flowassist", "server/internal/eval", "server/internal/copilot", "server/internal/author", "server/internal/aistep", "server/internal/agent", "server/internal/llm"}
	aiUsers = []string{"server/internal/cli", "server/internal/httpapi", "server/internal/instance", "server/internal/mcpserver", "server/cmd/bench", "server/cmd/replay"}
)

// heavy lists the dependencies that only one package may import.
var heavy = []string{
	"github.com/anthropics/anthropic-sdk-go",
	"github.com/apache/spark-connect-go",
	"github.com/aws",
	"github.com/chromedp",
	"github.com/danielgtaylor/huma",
	"github.com/duckdb/duckdb-go",
	"github.com/go-sql-driver/mysql",
	"github.com/gorilla/websocket",
	"github.com/jackc/pgx",
	"github.com/mattn/go-sqlite3",
	"github.com/microsoft/go-mssqldb",
	"github.com/minio/minio-go",
	"github.com/snowflakedb/gosnowflake",
	"github.com/modelcontextprotocol",
	"github.com/prometheus",
	"github.com/sashabaranov/go-openai",
	"github.com/spf13/cobra",
	"github.com/syumai/workers",
	"github.com/tetratelabs/wazero",
	"github.com/xuri/excelize",
	"github.com/yuin/goldmark",
	"go.etcd.io/bbolt",
	"google.golang.org/api/bigquery",
	"google.golang.org/genai",
}

// impure lists the standard packages through which shared/ could reach the world.
var impure = []string{"os", "net", "syscall", "log", "database", "plugin", "io/ioutil", "path/filepath"}

// edge is one import by a file that is not a test. Our packages are named from the module's root.
type edge struct {
	from, to string
	ours     bool
}

func TestImportRules(t *testing.T) {
	edges := readImports(t)
	if len(edges) == 0 {
		t.Fatal("found no imports to check")
	}
	for _, e := range edges {
		if rule := brokenRule(e); rule != "" {
			t.Errorf("%s imports %s, but %s", e.from, e.to, rule)
		}
	}
	for _, dependency := range heavy {
		var importers []string
		for _, e := range edges {
			// The bench is no part of the product, and plays its clients.
			if within(e.to, dependency) && e.from != "server/cmd/bench" && !slices.Contains(importers, e.from) {
				importers = append(importers, e.from)
			}
		}
		if len(importers) > 1 {
			t.Errorf("%s must have one importing package, but has %v", dependency, importers)
		}
	}
}

func brokenRule(e edge) string {
	switch {
	case slices.Contains([]string{"util", "utils"}, path.Base(e.from)):
		return "a package is named for its job, never util"
	case e.ours && within(e.from, "shared", "wasm") && !within(e.to, "shared"):
		return "shared/ and wasm/ import nothing of ours but shared/"
	case within(e.from, "plugins") && (e.ours && !within(e.to, "plugins") || strings.Contains(e.to, ".")):
		return "our plugins use the SDK and the standard library, and nothing else"
	case !e.ours && within(e.from, "shared") && within(e.to, impure...) && e != edge{from: "shared/lang", to: "net/http"}:
		return "shared/ does no I/O" // shared/lang is an http.Handler, which its hosts serve
	case e.ours && within(e.to, ai...) && !within(e.from, ai...) && !within(e.from, aiUsers...):
		return "all but the AI features works without a model"
	case e.ours && within(e.to, "server") && layer(e.to) < 0:
		return "that package is missing from this test's layers"
	case e.ours && within(e.to, "server") && layer(e.to) < layer(e.from):
		return "imports point down the layers"
	}
	return ""
}

func layer(pkg string) int {
	return slices.IndexFunc(layers, func(line []string) bool { return within(strings.TrimPrefix(pkg, "server/"), line...) })
}

func within(pkg string, roots ...string) bool {
	return slices.ContainsFunc(roots, func(root string) bool { return pkg == root || strings.HasPrefix(pkg, root+"/") })
}

// readImports parses the files itself, so that those for other platforms count too.
func readImports(t *testing.T) []edge {
	t.Helper()
	var edges []edge
	visit := func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && entry.Name() == "testdata":
			return filepath.SkipDir
		case !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_test.go"):
			return nil
		}
		file, err := parser.ParseFile(token.NewFileSet(), name, nil, parser.ImportsOnly)
		if err != nil {
			return err
		}
		from := strings.TrimPrefix(filepath.ToSlash(filepath.Dir(name)), "../")
		for _, spec := range file.Imports {
			imported, _ := strconv.Unquote(spec.Path.Value)
			to, ours := strings.CutPrefix(imported, "headrace/")
			edges = append(edges, edge{from, to, ours})
		}
		return nil
	}
	for _, root := range []string{"../server", "../shared", "../wasm", "../plugins"} {
		if err := filepath.WalkDir(root, visit); err != nil {
			t.Fatal(err)
		}
	}
	return edges
}
