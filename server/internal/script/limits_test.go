package script

import (
	"context"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"
)

func TestLogIsLiveAndCancelEndsTheJob(t *testing.T) {
	for language, code := range map[string]string{
		Python: "def main():\n    print('started')\n    while True: pass",
		"bun":  "export function main() { console.log('started'); for (;;); }",
		"node": "export function main() { console.log('started'); for (;;); }",
		Bash:   "trap '' TERM; echo started; sleep 1000",
	} {
		t.Run(language, func(t *testing.T) {
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			job := jobOf(language, code, "")
			job.Log = onWrite(func(string) { cancel() })
			if _, err := newSession(t, language).Run(ctx, job); !errors.Is(err, context.Canceled) {
				t.Errorf("got %v", err)
			}
		})
	}
}

func TestAJobThatGoesWrongStopsAlone(t *testing.T) {
	s := newSession(t, Python)
	slow := jobOf(Python, "def main():\n    while True: pass", "")
	slow.Timeout = 100 * time.Millisecond
	if failure := expectFailure(t, s, slow, "timed out after 100ms"); failure.Name != ExecutionErr {
		t.Errorf("the error is a %s", failure.Name)
	}
	expectFailure(t, s, jobOf(Python, "def main():\n    print('last words')\n    __import__('os')._exit(3)", ""), "exit status 3: last words")
	expectFailure(t, s, jobOf(Python, "def main(): return 'x' * (65 << 20)", ""), "larger than 64 MiB")
	expectFailure(t, s, jobOf(Python, "def main(): input()", ""), "EOFError")
	expectFailure(t, s, jobOf(Python, "def other(): pass", ""), "no function main")
	expectFailure(t, s, jobOf(Python, "def main(): pass", "[1]"), "must be a JSON object")

	size, last := 0, ""
	noisy := jobOf(Python, "def main():\n    print('\\x1e' * (11 << 20))\n    return 1", "")
	noisy.Log = onWrite(func(text string) { size, last = size+len(text), text })
	expect(t, s, noisy, "1")
	if size-len(last) != largestLog || !strings.Contains(last, "The log is cut") {
		t.Errorf("the log has %d bytes and ends in %.80q", size, last)
	}
}

func TestStrayPromises(t *testing.T) {
	for _, language := range []string{"bun", "node"} {
		t.Run(language, func(t *testing.T) {
			s := newSession(t, language)
			expectFailure(t, s, jobOf(language, "export const main = () => new Promise(() => setTimeout(() => { throw new Error('late') }))", ""), "late")
			expectFailure(t, s, jobOf(language, "export const main = () => { throw 'plain text' }", ""), "Error: plain text")
		})
	}
}

func TestScriptsHaveTheNetwork(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "reached") }))
	defer server.Close()
	args := `{"url": "` + strings.Replace(server.URL, "127.0.0.1", "localhost", 1) + `"}`
	for language, code := range map[string]string{
		Python: "from urllib.request import urlopen\ndef main(url): return urlopen(url).read().decode()",
		"bun":  "export const main = async (url) => (await fetch(url)).text()",
	} {
		t.Run(language, func(t *testing.T) { expect(t, newSession(t, language), jobOf(language, code, args), `"reached"`) })
	}
}
