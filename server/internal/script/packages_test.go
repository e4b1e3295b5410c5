package script

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"crypto/sha512"
	"encoding/base64"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"headrace/server/internal/testprog"
)

// registry serves files on loopback, to those who know its password.
type registry struct {
	*httptest.Server
	files sync.Map
}

func newRegistry(t *testing.T, password string) *registry {
	r := &registry{}
	r.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		_, given, _ := request.BasicAuth()
		content, ok := r.files.Load(request.URL.Path)
		switch {
		case given != password && request.Header.Get("Authorization") != "Bearer "+password:
			w.WriteHeader(http.StatusUnauthorized)
		case !ok:
			http.NotFound(w, request)
		default:
			w.Header().Set("Cache-Control", "no-store")
			_, _ = io.WriteString(w, content.(string))
		}
	}))
	t.Cleanup(r.Close)
	return r
}

func zipOf(files map[string]string) string {
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	for _, name := range slices.Sorted(maps.Keys(files)) { // a version published again must keep its digest
		file, _ := archive.Create(name)
		_, _ = io.WriteString(file, files[name])
	}
	archive.Close()
	return out.String()
}

func tarballOf(files map[string]string) string {
	var out bytes.Buffer
	compressed := gzip.NewWriter(&out)
	archive := tar.NewWriter(compressed)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		_ = archive.WriteHeader(&tar.Header{Name: name, Mode: 0o644, Size: int64(len(files[name]))})
		_, _ = io.WriteString(archive, files[name])
	}
	archive.Close()
	compressed.Close()
	return out.String()
}

// checkLocking locks code, whose main returns its package's version, and publishes a newer one before it runs.
func checkLocking(t *testing.T, language, code string, served *registry, publish func(version string)) (*Runtime, Job) {
	t.Helper()
	publish("1.0.0")
	r, job := newRuntime(t, language, Config{}), jobOf(language, code, "")
	var err error
	if job.Lock, err = r.Lock(t.Context(), Source{Language: job.Language, Code: code}); err != nil {
		t.Fatal(err)
	}
	if strings.Contains(job.Lock, served.Listener.Addr().String()) {
		t.Errorf("the lock names the registry:\n%s", job.Lock)
	}
	publish("1.1.0")
	expect(t, r.Session(SessionOptions{}), job, `"1.0.0"`)

	served.files.Clear()
	restarted := newRuntime(t, language, Config{CacheDir: r.config.CacheDir})
	expect(t, restarted.Session(SessionOptions{}), job, `"1.0.0"`)
	if kept, err := restarted.Relock(t.Context(), Source{Language: job.Language, Code: code}, job.Lock); kept != job.Lock {
		t.Errorf("a lock that fits became %q, %v", kept, err)
	}
	publish("1.0.0")
	publish("1.1.0")
	return r, job
}

func TestPythonPackages(t *testing.T) {
	testprog.Need(t, "uv")
	served, links := newRegistry(t, "hunter2"), "<html>"
	t.Setenv("UV_DEFAULT_INDEX", strings.Replace(served.URL, "://", "://operator1:hunter2@", 1)+"/simple")
	t.Setenv("UV_NO_CONFIG", "1")
	t.Setenv("UV_INDEX_URL", os.Getenv("UV_DEFAULT_INDEX"))
	r, job := checkLocking(t, Python, "import json\nfrom greeting_kit import VERSION\ndef main(): return VERSION", served, func(version string) {
		name, info := "greeting_kit-"+version+"-py3-none-any.whl", "greeting_kit-"+version+".dist-info/"
		links += fmt.Sprintf(`<a href="/%s">%[1]s</a>`, name)
		served.files.Store("/simple/greeting-kit/", links)
		served.files.Store("/"+name, zipOf(map[string]string{
			"greeting_kit.py": fmt.Sprintf("VERSION = %q", version), info + "RECORD": "",
			info + "METADATA": "Metadata-Version: 2.1\nName: greeting-kit\nVersion: " + version + "\n",
			info + "WHEEL":    "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
		}))
	})
	s := r.Session(SessionOptions{})
	job.Code = "#requirements:\n#greeting-kit>=1.1\n\n" + job.Code
	expect(t, s, job, `"1.1.0"`)

	served.files.Store("/simple/unbuilt/", `<html><a href="/unbuilt-1.0.tar.gz">unbuilt-1.0.tar.gz</a>`)
	expectFailure(t, s, jobOf(Python, "import unbuilt", ""), "HEADRACE_SCRIPT_BUILDS")
	if failure := expectFailure(t, s, jobOf(Python, "import no_such_kit", ""), "no-such-kit"); strings.Contains(failure.Message, "hunter2") {
		t.Errorf("the registry's password is in %q", failure.Message)
	}
	expectFailure(t, s, jobOf(Python, "#requirements:\n#-r other.txt\n", ""), "not a package of the registry")
}

func TestNPMPackages(t *testing.T) {
	testprog.Need(t, "npm")
	served, versions := newRegistry(t, "hunter2"), map[string]string{}
	settings := filepath.Join(t.TempDir(), "npmrc")
	if err := os.WriteFile(settings, []byte(strings.TrimPrefix(served.URL, "http:")+"/:_authToken=${REGISTRY_TOKEN}\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	t.Setenv("NPM_CONFIG_USERCONFIG", settings)
	t.Setenv("npm_config_registry", served.URL)
	t.Setenv("NPM_CONFIG_REGISTRY", served.URL)
	t.Setenv("REGISTRY_TOKEN", "hunter2")
	const code = `import kit, { version } from "greeting-kit"
import { join } from "path"
export const main = () => join(kit.version === require("greeting-kit").version && version)`
	r, job := checkLocking(t, "node", code, served, func(version string) {
		about := fmt.Sprintf(`"name": "greeting-kit", "version": %q, "hasInstallScript": true, "scripts": {"postinstall": "exit 1"}`, version)
		tarball := tarballOf(map[string]string{"package/package.json": "{" + about + "}", "package/index.js": fmt.Sprintf("Object.assign(exports, {version: %q})", version)})
		sum, path := sha512.Sum512([]byte(tarball)), "/greeting-kit/-/greeting-kit-"+version+".tgz"
		versions[version] = fmt.Sprintf(`%q: {%s, "dist": {"tarball": %q, "integrity": "sha512-%s"}}`, version, about, served.URL+path, base64.StdEncoding.EncodeToString(sum[:]))
		served.files.Store(path, tarball)
		served.files.Store("/greeting-kit", fmt.Sprintf(`{"name": "greeting-kit", "dist-tags": {"latest": %q}, "versions": {%s}}`,
			version, strings.TrimSuffix(versions["1.0.0"]+","+versions["1.1.0"], ",")))
	})
	expectFailure(t, r.Session(SessionOptions{}), jobOf("node", `import "jsr:@std/path"`, ""), "only npm packages and other scripts")
	t.Run("for a browser", func(t *testing.T) {
		building := newRuntime(t, "node", Config{BuildPackages: true})
		folder, lock, err := building.InstallForBrowser(t.Context(), map[string]string{"greeting-kit": "*"}, job.Lock)
		if code, _ := os.ReadFile(filepath.Join(folder, "node_modules/greeting-kit/index.js")); lock != job.Lock || !strings.Contains(string(code), "1.0.0") {
			t.Errorf("installed %q, %v", code, err)
		}
	})
	t.Run("bun", func(t *testing.T) {
		expect(t, newRuntime(t, "bun", Config{CacheDir: r.config.CacheDir}).Session(SessionOptions{}), job, `"1.0.0"`)
	})
}

func TestGoModules(t *testing.T) {
	testprog.ShareGoCache(t)
	served, list := newRegistry(t, ""), ""
	t.Setenv("GOPROXY", served.URL)
	t.Setenv("GOSUMDB", "off")
	const code = "package inner\nimport \"example.test/kit/version\"\nfunc main() (string, error) { return version.Text, nil }"
	r, _ := checkLocking(t, Go, code, served, func(version string) {
		at, root := "/example.test/kit/@v/", "example.test/kit@v"+version+"/"
		list += "v" + version + "\n"
		served.files.Store(at+"list", list)
		served.files.Store(at+"v"+version+".info", `{"Version": "v`+version+`"}`)
		served.files.Store(at+"v"+version+".mod", "module example.test/kit\n")
		served.files.Store(at+"v"+version+".zip", zipOf(map[string]string{
			root + "go.mod": "module example.test/kit\n", root + "version/version.go": fmt.Sprintf("package version\nconst Text = %q\n", version),
		}))
	})
	failure := expectFailure(t, r.Session(SessionOptions{}), jobOf(Go, "package inner\n\nfunc main() { missing() }", ""), "main.go:3:15: undefined: missing")
	if failure.Line != 3 {
		t.Errorf("it failed on line %d", failure.Line)
	}
}
