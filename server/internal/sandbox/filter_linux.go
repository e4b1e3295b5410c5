package sandbox

import (
	"errors"
	"fmt"
	"runtime"
	"slices"
	"unsafe"

	"golang.org/x/sys/unix"
)

// The calls that amd64 has and arm64 lacks. There their numbers mean others.
const (
	amd64Chmod  = 90
	amd64Chown  = 92
	amd64Lchown = 94
)

// Offsets in struct seccomp_data. An argument's is that of its lower half, which is all that the kernel reads of an int.
const (
	callNumber     = 0
	callMachine    = 4
	firstArgument  = 16
	secondArgument = 24
)

// rule is a part of a seccomp filter, which either answers a call or goes on to the next part.
type rule []unix.SockFilter

func answer(action uint32) rule { return rule{{Code: unix.BPF_RET, K: action}} }

func fail(errno unix.Errno) rule { return answer(unix.SECCOMP_RET_ERRNO | uint32(errno)) }

// branch runs then if a comparison of a field with value comes out as wanted.
func branch(field uint32, comparison uint16, value uint32, wanted bool, then rule) rule {
	jump := unix.SockFilter{Code: unix.BPF_JMP | comparison, K: value, Jf: uint8(len(then))}
	if !wanted {
		jump.Jt, jump.Jf = jump.Jf, 0
	}
	return append(rule{{Code: unix.BPF_LD | unix.BPF_W | unix.BPF_ABS, K: field}, jump}, then...)
}

func when(field, value uint32, then rule) rule { return branch(field, unix.BPF_JEQ, value, true, then) }

func unless(field, value uint32, then rule) rule {
	return branch(field, unix.BPF_JEQ, value, false, then)
}

func onCalls(then rule, numbers ...uint32) (all rule) {
	for _, number := range numbers {
		all = append(all, when(callNumber, number, then)...)
	}
	return all
}

// filterCalls closes the gaps in Landlock, and sends over link the descriptor by which changes of mode are asked for.
func filterCalls(link int) error {
	const x32Calls = 1 << 30
	var machine uint32
	modes, owners := []uint32{unix.SYS_FCHMOD, unix.SYS_FCHMODAT, unix.SYS_FCHMODAT2}, []uint32{unix.SYS_FCHOWN, unix.SYS_FCHOWNAT}
	switch runtime.GOARCH {
	case "amd64":
		machine, modes, owners = unix.AUDIT_ARCH_X86_64, append(modes, amd64Chmod), append(owners, amd64Chown, amd64Lchown)
	case "arm64":
		machine = unix.AUDIT_ARCH_AARCH64
	default:
		return nil
	}
	refuse, allow := fail(unix.EPERM), answer(unix.SECCOMP_RET_ALLOW)
	filter := slices.Concat(
		unless(callMachine, machine, refuse),
		branch(callNumber, unix.BPF_JGE, x32Calls, true, refuse),
		// A process may not shed its tag, or set the limits of the server.
		onCalls(when(firstArgument, tagLimit, refuse), unix.SYS_SETRLIMIT),
		onCalls(slices.Concat(unless(firstArgument, 0, refuse), when(secondArgument, tagLimit, refuse)), unix.SYS_PRLIMIT64),
		// Owners stay as they are. The calls succeed, since tar and cp would otherwise stop.
		onCalls(fail(0), owners...),
		// A file's access list is an extended attribute.
		onCalls(fail(unix.ENOTSUP), unix.SYS_SETXATTR, unix.SYS_LSETXATTR, unix.SYS_FSETXATTR, unix.SYS_SETXATTRAT,
			unix.SYS_REMOVEXATTR, unix.SYS_LREMOVEXATTR, unix.SYS_FREMOVEXATTR, unix.SYS_REMOVEXATTRAT),
		// No filter sees what io_uring does, and the keyrings are the operator's.
		onCalls(fail(unix.ENOSYS), unix.SYS_IO_URING_SETUP, unix.SYS_KEYCTL, unix.SYS_ADD_KEY, unix.SYS_REQUEST_KEY),
	)
	if !guardsSockets() { // Docker or systemd would start any program outside the sandbox
		filter = append(filter, onCalls(when(firstArgument, unix.AF_UNIX, fail(unix.EACCES)), unix.SYS_SOCKET)...)
	}
	listener, err := install(slices.Concat(filter, onCalls(answer(unix.SECCOMP_RET_USER_NOTIF), modes...), allow),
		unix.SECCOMP_FILTER_FLAG_NEW_LISTENER|unix.SECCOMP_FILTER_FLAG_WAIT_KILLABLE_RECV)
	switch {
	case err == nil:
		return unix.Sendmsg(link, []byte{0}, unix.UnixRights(listener), nil, 0)
	case errors.Is(err, unix.EBUSY), !Available(): // a process has one supervisor, and some containers are that already
		_, err = install(slices.Concat(filter, allow), 0)
	}
	return err
}

func install(filter rule, flags uintptr) (listener int, err error) {
	program := unix.SockFprog{Len: uint16(len(filter)), Filter: &filter[0]}
	result, _, errno := unix.Syscall(unix.SYS_SECCOMP, unix.SECCOMP_SET_MODE_FILTER, flags, uintptr(unsafe.Pointer(&program)))
	if errno != 0 {
		return 0, fmt.Errorf("filtering system calls: %w", errno)
	}
	return int(result), nil
}
