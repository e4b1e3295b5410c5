package local_test

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"headrace/server/internal/llm/local"
	"headrace/server/internal/llm/local/localtest"
)

var weights = []byte(localtest.Answers + strings.Repeat(" ", 200_000))

// offering returns a host whose model is served through intercept, and a setup that lacks only that model.
func offering(t *testing.T, intercept func(http.ResponseWriter, *http.Request) bool) (*local.Host, local.Setup) {
	config := localtest.Config(t)
	config.Models[0].Download = localtest.Publish(t, "tiny.gguf", weights, intercept)
	return newHost(t, config), local.Setup{Model: "tiny", Program: localtest.Program(t)}
}

func sendHalf(w http.ResponseWriter) {
	w.Header().Set("Content-Length", strconv.Itoa(len(weights)))
	_, _ = w.Write(weights[:len(weights)/2])
	w.(http.Flusher).Flush()
}

func quietly(local.Progress) {}

func TestABrokenDownloadGoesOnByItself(t *testing.T) {
	var ranges []string
	host, setup := offering(t, func(w http.ResponseWriter, r *http.Request) bool {
		if ranges = append(ranges, r.Header.Get("Range")); len(ranges) == 1 {
			sendHalf(w)
		}
		return len(ranges) == 1
	})
	wantError(t, host.Ready(setup), "has not been downloaded")
	var last local.Progress
	must(t, host.Install(t.Context(), setup, func(p local.Progress) { last = p }))
	must(t, host.Install(t.Context(), setup, quietly))
	if want := []string{"bytes=0-", "bytes=" + strconv.Itoa(len(weights)/2) + "-"}; !slices.Equal(ranges, want) {
		t.Errorf("asked for %q, want %q", ranges, want)
	}
	if last.Done != int64(len(weights)) || last.Total != last.Done {
		t.Errorf("the last progress was %+v", last)
	}
	wantReply(t, host, setup)

	must(t, host.Remove("tiny"))
	if host.Fetched(host.Models[0]) != 0 || host.Activity().State != "stopped" {
		t.Errorf("after removing it: %d bytes, %+v", host.Fetched(host.Models[0]), host.Activity())
	}
}

func TestACancelledDownloadIsKeptEvenIfTheServerHasNoRanges(t *testing.T) {
	var requests atomic.Int32
	host, setup := offering(t, func(w http.ResponseWriter, r *http.Request) bool {
		if requests.Add(1) > 1 {
			r.Header.Del("Range")
			return false
		}
		sendHalf(w)
		<-r.Context().Done()
		return true
	})
	ctx, cancel := context.WithCancel(t.Context())
	err := host.Install(ctx, setup, func(p local.Progress) {
		if p.Done > 0 {
			wantError(t, host.Remove("tiny"), "is being downloaded")
			cancel()
		}
	})
	if model := host.Models[0]; !errors.Is(err, context.Canceled) || host.Has(model) || host.Fetched(model) == 0 {
		t.Fatalf("%v, with %d bytes kept", err, host.Fetched(model))
	}
	must(t, host.Install(t.Context(), setup, quietly))
	wantReply(t, host, setup)
}

func TestABadDownloadIsExplainedAndNeverUsed(t *testing.T) {
	for want, answer := range map[string]func(http.ResponseWriter){
		"refused the download of tiny.gguf (HTTP 403)": func(w http.ResponseWriter) { w.WriteHeader(http.StatusForbidden) },
		"A proxy or a sign-in page":                    func(w http.ResponseWriter) { _, _ = w.Write([]byte("<html>")) },
		"wrong checksum":                               func(w http.ResponseWriter) { _, _ = w.Write(bytes.Repeat([]byte("x"), 2*len(weights))) },
		"broke off after 100 kB":                       sendHalf,
	} {
		mended := false
		host, setup := offering(t, func(w http.ResponseWriter, _ *http.Request) bool {
			if !mended {
				answer(w)
			}
			return !mended
		})
		wantError(t, host.Install(t.Context(), setup, quietly), want)
		wantError(t, host.Ready(setup), "has not been downloaded")
		mended = true
		must(t, host.Install(t.Context(), setup, quietly))
	}
}

// The lock is on an open file, so two hosts contend for it as two processes do.
func TestTwoHostsDownloadOnce(t *testing.T) {
	var requests atomic.Int32
	waiting := make(chan struct{})
	host, setup := offering(t, func(http.ResponseWriter, *http.Request) bool {
		requests.Add(1)
		<-waiting
		return false
	})
	var both sync.WaitGroup
	for _, host := range []*local.Host{host, newHost(t, host.Config)} {
		both.Go(func() {
			err := host.Install(t.Context(), setup, func(p local.Progress) {
				if strings.HasPrefix(p.Stage, "Waiting") {
					close(waiting)
				}
			})
			if err := errors.Join(err, host.Ready(setup)); err != nil {
				t.Error(err)
			}
		})
	}
	both.Wait()
	if requests.Load() != 1 {
		t.Errorf("%d downloads", requests.Load())
	}
}

func TestTheReleaseIsInstalledOnlyIfThereIsNoProgram(t *testing.T) {
	t.Setenv("PATH", "")
	config, setup := localtest.Config(t), local.Setup{Model: "tiny"}
	wantError(t, newHost(t, config).Ready(setup), "has no release for")
	config.Release = localtest.Release(t)
	host := newHost(t, config)

	t.Setenv("PATH", filepath.Dir(localtest.Program(t)))
	if missing, err := host.Missing(setup); err != nil || missing.Program.URL != "" || missing.Model.Name != "tiny" {
		t.Errorf("with one on PATH: %+v, %v", missing, err)
	}
	t.Setenv("PATH", "")
	must(t, host.Install(t.Context(), setup, quietly))
	wantReply(t, host, setup)
}

func TestAnArchiveStaysInItsFolder(t *testing.T) {
	t.Setenv("PATH", "")
	program := tar.Header{Name: "llama/llama-server", Mode: 0o755}
	link := func(target string) tar.Header {
		return tar.Header{Name: "llama/lib.so", Typeflag: tar.TypeSymlink, Linkname: target}
	}
	for _, test := range []struct {
		entries []tar.Header
		want    string
	}{
		{[]tar.Header{{Name: "llama/", Typeflag: tar.TypeDir}, program, link("lib.so.1"), {Name: "llama/lib.so.1"}}, ""},
		{[]tar.Header{program, {Name: "../outside"}}, "escapes"},
		{[]tar.Header{program, link("../../outside")}, "leads out"},
		{[]tar.Header{{Name: "README"}}, "holds no llama-server"},
	} {
		var archive bytes.Buffer
		zipped := gzip.NewWriter(&archive)
		files := tar.NewWriter(zipped)
		for _, entry := range test.entries {
			must(t, files.WriteHeader(&entry))
		}
		must(t, errors.Join(files.Close(), zipped.Close()))
		config, setup := localtest.Config(t), local.Setup{Model: localtest.ModelFile(t, localtest.Answers)}
		config.Release = localtest.Publish(t, "llama.tar.gz", archive.Bytes(), nil)
		host := newHost(t, config)

		err := host.Install(t.Context(), setup, quietly)
		if test.want == "" {
			must(t, errors.Join(err, host.Ready(setup)))
			continue
		}
		wantError(t, err, test.want)
		if left, _ := os.ReadDir(config.Dir); len(left) != 1 || filepath.Ext(left[0].Name()) != ".lock" {
			t.Errorf("%s: left %v", test.want, left)
		}
	}
}

func TestASetupIsCheckedBeforeAnythingRuns(t *testing.T) {
	host, program := newHost(t, localtest.Config(t)), localtest.Program(t)
	for want, setup := range map[string]local.Setup{
		"Choose tiny, or give the path":    {Model: "huge", Program: program},
		"There is no model file at":        {Model: filepath.Join(t.TempDir(), "gone.gguf"), Program: program},
		"not a model in the GGUF format":   {Model: localtest.ModelFile(t, "<html>"), Program: program},
		"There is no llama-server program": {Model: "tiny", Program: os.Args[0]},
	} {
		wantError(t, host.Ready(setup), want)
	}
	own := localtest.ModelFile(t, localtest.Answers)
	wantError(t, host.Remove(own), "There is no on-device model")
}

func TestPinnedHonoursMirrors(t *testing.T) {
	environment := map[string]string{"HF_ENDPOINT": "https://hub.example/", "HEADRACE_CACHE_DIR": "cache"}
	config := local.Pinned(func(name string) string { return environment[name] })
	if config.Dir != "cache" || !strings.HasPrefix(config.Models[0].URL, "https://hub.example/unsloth/") {
		t.Errorf("%+v", config)
	}
}
