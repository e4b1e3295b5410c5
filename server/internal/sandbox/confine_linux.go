package sandbox

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"syscall"

	"github.com/landlock-lsm/go-landlock/landlock"
	kernel "github.com/landlock-lsm/go-landlock/landlock/syscall"
	"golang.org/x/sys/unix"
)

const (
	// confineFlag looks like a flag so that a program that forgets ServeIfChild refuses it.
	confineFlag    = "-headrace-confine"
	confinementEnv = "HEADRACE_CONFINEMENT"
	// selfLink outlives an upgrade that replaces the program's file.
	selfLink    = "/proc/self/exe"
	largestFile = 16 << 30
)

// Available reports whether programs are confined. Before Landlock 3, in Linux 6.2, they could truncate any file.
func Available() bool { return landlockVersion() >= 3 }

func landlockVersion() int {
	version, err := kernel.LandlockGetABIVersion()
	if err != nil {
		return 0
	}
	return version
}

// confine makes command start this program, which confines itself and then becomes the one that was meant.
// release is for when it has ended.
func confine(command *exec.Cmd, c confinement) (release func(), err error) {
	link, release, err := superviseModes(resolve(c.Write))
	if err != nil {
		return nil, err
	}
	command.ExtraFiles = append(slices.Clip(command.ExtraFiles), link)
	c.Path, c.Link = command.Path, syscall.Stderr+len(command.ExtraFiles)
	encoded, _ := json.Marshal(c)
	command.Path, command.Args = selfLink, append([]string{"headrace", confineFlag}, command.Args...)
	command.Env = append(slices.Clip(command.Env), confinementEnv+"="+string(encoded))
	return release, nil
}

// ServeIfChild never returns if this process was started by a Sandbox. Call it first in main.
func ServeIfChild() {
	if len(os.Args) < 3 || os.Args[1] != confineFlag {
		return
	}
	runtime.LockOSThread() // capabilities and filters belong to the thread, which alone survives exec
	var c confinement
	err := errors.Join(json.Unmarshal([]byte(os.Getenv(confinementEnv)), &c), os.Unsetenv(confinementEnv))
	if err == nil {
		err = c.enter()
	}
	if err == nil {
		err = syscall.Exec(c.Path, os.Args[2:], os.Environ())
	}
	fmt.Fprintf(os.Stderr, "starting %s in the sandbox: %v\n", c.Path, err)
	os.Exit(126)
}

func (c confinement) enter() error {
	_ = os.WriteFile("/proc/self/oom_score_adj", []byte("1000"), 0)                         // the kernel should end a script, not the server
	_ = unix.Setrlimit(unix.RLIMIT_FSIZE, &unix.Rlimit{Cur: largestFile, Max: largestFile}) // unless it is lower already
	// The link, and whatever the server inherited, stay behind. Every kernel with a sandbox can do this.
	_ = unix.CloseRange(uint(c.Link), math.MaxUint32, unix.CLOSE_RANGE_CLOEXEC)
	return errors.Join(
		unix.Setrlimit(unix.RLIMIT_CORE, &unix.Rlimit{}),
		c.Tag.wear(),
		c.restrictFiles(),
		unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0),
		// Root keeps no capability, and with no_new_privs exec gives none back.
		unix.Capset(&unix.CapUserHeader{Version: unix.LINUX_CAPABILITY_VERSION_3}, &new([2]unix.CapUserData)[0]),
		filterCalls(c.Link),
	)
}

func (c confinement) restrictFiles() error {
	private := resolve(c.Private)
	var rules []landlock.Rule
	for _, path := range without(resolve(slices.Concat(systemPrograms, systemFiles, c.Read, []string{c.Path})), private) {
		rules = append(rules, ruleFor(path, landlock.RODirs, landlock.ROFiles))
	}
	for _, path := range without(resolve(slices.Concat(systemSinks, c.Write)), private) {
		rules = append(rules, ruleFor(path, writableDirs, landlock.RWFiles))
	}
	all := landlock.V9
	return landlock.Config{HandledAccessFS: all.HandledAccessFS, Scoped: all.Scoped}.BestEffort().Restrict(rules...)
}

func ruleFor(path string, forDir, forFile func(...string) landlock.FSRule) landlock.Rule {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return forDir(path).IgnoreIfMissing()
	}
	return forFile(path).IgnoreIfMissing()
}

func writableDirs(paths ...string) landlock.FSRule {
	rule := landlock.RWDirs(paths...).WithResolveUnix()
	if landlockVersion() < 2 { // asking for more than it knows would switch Landlock off
		return rule
	}
	return rule.WithRefer()
}

// ScopesSignals reports whether a program can signal only its own descendants, as from Linux 6.12.
func ScopesSignals() bool { return landlockVersion() >= 6 }

// guardsSockets reports whether Landlock keeps a program from the local sockets outside its folders.
func guardsSockets() bool { return landlockVersion() >= 9 }
