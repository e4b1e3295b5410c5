package sandbox

import (
	"fmt"
	"iter"
	"os"
	"runtime"
	"strconv"
	"time"
	"unsafe"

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
		var size, resident, shared int64
		pages, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/statm")
		_, _ = fmt.Sscan(string(pages), &size, &resident, &shared) // one that has gone counts as empty
		used[worn] = usage{used[worn].processes + 1, used[worn].memory + (resident-shared)*int64(os.Getpagesize())}
	}
	return used
}

// filterCalls closes a gap in Landlock: a process could shed its tag, or set the limits of the server.
func filterCalls() error {
	const (
		load, equal, atLeast, answer   = unix.BPF_LD | unix.BPF_W | unix.BPF_ABS, unix.BPF_JMP | unix.BPF_JEQ, unix.BPF_JMP | unix.BPF_JGE, unix.BPF_RET
		number, machine, first, second = 0, 4, 16, 24 // offsets in struct seccomp_data
		x32Calls                       = 1 << 30
	)
	var native uint32
	switch runtime.GOARCH {
	case "amd64":
		native = unix.AUDIT_ARCH_X86_64
	case "arm64":
		native = unix.AUDIT_ARCH_AARCH64
	default:
		return nil
	}
	filter := []unix.SockFilter{ // a jump counts the lines that it skips
		{Code: load, K: machine},
		{Code: equal, K: native, Jf: 11},
		{Code: load, K: number},
		{Code: atLeast, K: x32Calls, Jt: 9},
		{Code: equal, K: unix.SYS_SETRLIMIT, Jf: 2},
		{Code: load, K: first},
		{Code: equal, K: tagLimit, Jt: 6, Jf: 5},
		{Code: equal, K: unix.SYS_PRLIMIT64, Jf: 4},
		{Code: load, K: first},
		{Code: equal, K: 0, Jf: 3},
		{Code: load, K: second},
		{Code: equal, K: tagLimit, Jt: 1},
		{Code: answer, K: unix.SECCOMP_RET_ALLOW},
		{Code: answer, K: unix.SECCOMP_RET_ERRNO | uint32(unix.EPERM)},
	}
	program := unix.SockFprog{Len: uint16(len(filter)), Filter: &filter[0]}
	if _, _, errno := unix.Syscall(unix.SYS_PRCTL, unix.PR_SET_SECCOMP, unix.SECCOMP_MODE_FILTER, uintptr(unsafe.Pointer(&program))); errno != 0 {
		return fmt.Errorf("filtering system calls: %w", errno)
	}
	return nil
}
