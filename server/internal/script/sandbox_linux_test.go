package script

import (
	"bufio"
	"context"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"headrace/server/internal/sandbox"
	"headrace/server/internal/testprog"
)

func needSandbox(t *testing.T) {
	if !sandbox.Available() {
		t.Skip("this kernel has no Landlock 3")
	}
}

func writeFile(t *testing.T, path, content string) string {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// TestSandbox puts the data folder, and the scripts' folders within it, under a path that scripts may read.
func TestSandbox(t *testing.T) {
	needSandbox(t)
	allowed, home := t.TempDir(), t.TempDir()
	data := filepath.Join(allowed, "data")
	public, key := writeFile(t, filepath.Join(allowed, "public"), "text"), writeFile(t, filepath.Join(data, "key"), "marker")
	if err := os.Symlink(data, filepath.Join(allowed, "link")); err != nil {
		t.Fatal(err)
	}
	socket, err := new(net.ListenConfig).Listen(t.Context(), "unix", filepath.Join(home, "socket"))
	if err != nil {
		t.Fatal(err)
	}
	defer socket.Close()
	t.Setenv("SERVER_SECRET", "marker")
	r := newRuntime(t, Python, Config{
		Readable: []string{allowed}, Private: []string{data}, WorkDir: filepath.Join(data, "work"), CacheDir: filepath.Join(data, "cache"),
	})
	otherRun := result(t, r.Session(SessionOptions{}), jobOf(Python, "import os\ndef main(): return os.path.abspath('../code/main.py')", ""))

	s := r.Session(SessionOptions{})
	try := func(statement string) string {
		return result(t, s, jobOf(Python, `import os, resource
def main(statement, server):
    try:
        exec(statement)
    except (OSError, KeyError, ValueError):
        return "refused"
    return "done"`, fmt.Sprintf(`{"statement": %q, "server": %d}`, statement, os.Getpid())))
	}
	for _, statement := range []string{
		fmt.Sprintf("open(%q).read()", public),
		"open('own', 'w').close(); os.rename('own', os.environ['TMPDIR'] + '/own')",
		"assert os.system('sleep 5 & kill $!') == 0",
		"assert os.system('echo true >x; chmod 751 x && cp -p x y && tar cf a y && rm y && tar xpf a && ./y') == 0",
		"os.fchmod(os.open('own', os.O_CREAT), 0o4640); assert os.stat('own').st_mode & 0o7777 == 0o640",
		"import socket; socket.socketpair()",
	} {
		if got := try(statement); got != `"done"` {
			t.Errorf("%s was %s", statement, got)
		}
	}
	for _, statement := range []string{
		"os.environ['SERVER_SECRET']",
		"open(f'/proc/{server}/environ').read()",
		"open(f'/proc/{server}/cmdline').read()",
		fmt.Sprintf("open(%q).read()", key),
		fmt.Sprintf("open(%q).read()", filepath.Join(allowed, "link", "key")),
		fmt.Sprintf("os.truncate(%q, 0)", key),
		fmt.Sprintf("os.link(%q, 'own')", key),
		fmt.Sprintf("os.listdir(%q)", data),
		fmt.Sprintf("open(%q, 'w')", public),
		fmt.Sprintf("open(%q).read()", writeFile(t, filepath.Join(home, "notes"), "marker")),
		fmt.Sprintf("open(%q, 'w')", filepath.Join(data, "cache", packagesFolder, "planted")),
		"open(" + otherRun + ").read()",
		fmt.Sprintf("os.chmod(%q, 0o644)", key),
		fmt.Sprintf("os.symlink(%q, 'own'); os.chmod('own', 0o644)", key),
		fmt.Sprintf("os.chmod(f'/proc/self/fd/{os.open(%q, os.O_PATH)}', 0o644)", key),
		fmt.Sprintf("os.fchmod(os.open(%q, os.O_RDONLY), 0)", public),
		"os.chmod('../..', 0o777)",
		fmt.Sprintf("os.setxattr(%q, 'user.note', b'')", key),
		fmt.Sprintf("import socket; socket.socket(socket.AF_UNIX).connect(%q)", socket.Addr()),
		"resource.prlimit(server, resource.RLIMIT_NOFILE)",
		"resource.setrlimit(10, (1, 1))", // its tag
	} {
		if got := try(statement); got != `"refused"` {
			t.Errorf("%s was %s", statement, got)
		}
	}
	if sandbox.ScopesSignals() && try("os.kill(server, 0)") != `"refused"` {
		t.Error("a script may signal the server")
	}

	// The server follows no link that a script leaves where it reads a result.
	expectFailure(t, s, jobOf(Bash, "ln -s "+key+" result.json", ""), "escapes")
}

func TestSharedFolder(t *testing.T) {
	s, dir := newSession(t, Bash), t.TempDir()
	write, read := jobOf(Bash, "echo kept >shared/note", ""), jobOf(Bash, "cat shared/note", "")
	write.SharedDir, read.SharedDir = dir, dir
	result(t, s, write)
	expect(t, s, read, `"kept"`)
	expect(t, s, read, `"kept"`)
}

func TestMemoryLimit(t *testing.T) {
	s := newRuntime(t, Python, Config{Memory: 64 << 20}).Session(SessionOptions{})
	for _, hold := range []string{"held = b'x' * (80 << 20)", "held = mmap.mmap(-1, 80 << 20); held[::4096] = bytes(20480)"} {
		expectFailure(t, s, jobOf(Python, "import mmap, time\ndef main(): "+hold+"; time.sleep(600)", ""), "more than its 64 MiB of memory")
	}
}

// daemon prints the ids of itself, of a child, and of one that leaves its process group and its parent.
const daemon = `sleep 600 &
echo $$ $! $(setsid sh -c 'sleep 600 >/dev/null 2>&1 & echo $!')
wait`

func awaitEnd(t *testing.T, pids string) {
	t.Helper()
	if len(strings.Fields(pids)) != 3 {
		t.Fatalf("got %q instead of three ids", pids)
	}
	for pid := range strings.FieldsSeq(pids) {
		for deadline := time.Now().Add(time.Minute); ; time.Sleep(5 * time.Millisecond) {
			if state, err := os.ReadFile("/proc/" + pid + "/stat"); err != nil || strings.Contains(string(state), ") Z ") {
				break
			} else if time.Now().After(deadline) {
				t.Fatalf("this lives on: %s", state)
			}
		}
	}
}

func TestCancelEndsEveryDescendant(t *testing.T) {
	testprog.Need(t, "setsid")
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var pids string
	job := jobOf(Bash, daemon, "")
	job.Log = onWrite(func(text string) { pids += text; cancel() })
	_, _ = newSession(t, Bash).Run(ctx, job)
	awaitEnd(t, pids)
}

func TestScriptsDieWithTheServer(t *testing.T) {
	testprog.Need(t, "setsid")
	testprog.Need(t, Bash)
	if dir := os.Getenv("SERVER_TO_KILL"); dir != "" {
		job := jobOf(Bash, daemon, "")
		job.Log = os.Stdout
		_, _ = New(Config{CacheDir: dir, WorkDir: filepath.Join(dir, "work")}).Session(SessionOptions{}).Run(t.Context(), job)
		return
	}
	server := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
	server.Env = append(os.Environ(), "SERVER_TO_KILL="+t.TempDir())
	output, _ := server.StdoutPipe()
	if err := server.Start(); err != nil {
		t.Fatal(err)
	}
	pids, _ := bufio.NewReader(output).ReadString('\n')
	_ = server.Process.Kill()
	_ = server.Wait()
	awaitEnd(t, pids)
}
