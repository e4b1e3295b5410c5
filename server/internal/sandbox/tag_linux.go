package sandbox

import (
	"fmt"
	"iter"
	"os"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

// tagLimit carries the tag. The kernel no longer enforces this limit, yet every child
// inherits it, so it finds the daemons that have left their process group.
const tagLimit = unix.RLIMIT_LOCKS

func (t tag) wear() error {
	return unix.Setrlimit(tagLimit, &unix.Rlimit{Cur: uint64(t), Max: uint64(t)})
}

// tagged yields every process that wears a tag.
func tagged() iter.Seq2[int, tag] {
	return func(yield func(int, tag) bool) {
		proc, err := os.Open("/proc")
		if err != nil {
			return
		}
		defer proc.Close()
		names, _ := proc.Readdirnames(-1)
		for _, name := range names {
			var limit unix.Rlimit
			pid, err := strconv.Atoi(name)
			if err == nil && unix.Prlimit(pid, tagLimit, nil, &limit) == nil && limit.Max != unix.RLIM_INFINITY && !yield(pid, tag(limit.Max)) {
				return
			}
		}
	}
}

// kill ends the processes that wear the tag. It looks again while it finds new ones, which may have been forking.
func (t tag) kill() {
	killed := map[int]bool{}
	for before, start := -1, time.Now(); len(killed) > before && time.Since(start) < time.Second; {
		before = len(killed)
		for pid, worn := range tagged() {
			if worn == t {
				_ = unix.Kill(pid, unix.SIGKILL) // it may have gone
				killed[pid] = true
			}
		}
	}
}

// killCommand is kill for the shell that outlives this process.
func (t tag) killCommand() string {
	return fmt.Sprintf(`for file in $(grep -ls '^Max file locks  *%d ' /proc/[0-9]*/limits); do
	file=${file#/proc/}; kill -s KILL "${file%%/limits}"
done`, uint64(t))
}

func measure() map[tag]usage {
	used := map[tag]usage{}
	for pid, worn := range tagged() {
		used[worn] = usage{used[worn].processes + 1, used[worn].memory + memoryOf(pid)}
	}
	return used
}

// memoryOf leaves out the files that a process has mapped, which the kernel can take back.
func memoryOf(pid int) (total int64) {
	status, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/status") // one that has gone counts as empty
	for line := range strings.Lines(string(status)) {
		if name, value, _ := strings.Cut(line, ":"); name == "RssAnon" || name == "RssShmem" || name == "VmSwap" {
			var kibibytes int64
			_, _ = fmt.Sscan(value, &kibibytes)
			total += kibibytes << 10
		}
	}
	return total
}
