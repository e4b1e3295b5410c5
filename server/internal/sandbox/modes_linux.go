package sandbox

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"unsafe"

	"golang.org/x/sys/unix"
)

// notice is struct seccomp_notif, and verdict is struct seccomp_notif_resp.
type (
	notice struct {
		id        uint64
		thread, _ uint32
		call, _   uint32
		_         uint64
		args      [6]uint64
	}
	verdict struct {
		id    uint64
		_     int64
		errno int32
		_     uint32
	}
)

// superviseModes does a program's chmod for it, within the folders that it may write: Landlock does not
// guard modes, and a filter cannot read a path. The program gets link, over which filterCalls answers.
func superviseModes(writable []string) (link *os.File, stop func(), err error) {
	ends, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_STREAM|unix.SOCK_CLOEXEC|unix.SOCK_NONBLOCK, 0)
	if err != nil {
		return nil, nil, err
	}
	ours, link := os.NewFile(uintptr(ends[0]), "link"), os.NewFile(uintptr(ends[1]), "link")
	life, stop := context.WithCancel(context.Background())
	go func() {
		listener := receiveFile(life, ours)
		link.Close()
		if listener == nil {
			return
		}
		whenReadable(life, listener, func(fd int) (done bool) {
			for isReadable(fd) { // receiving would block
				var asked notice
				if ioctl(fd, unix.SECCOMP_IOCTL_NOTIF_RECV, &asked) { // unless its sender has gone
					errno, _ := errors.AsType[unix.Errno](asked.changeMode(writable))
					ioctl(fd, unix.SECCOMP_IOCTL_NOTIF_SEND, &verdict{id: asked.id, errno: -int32(errno)})
				}
			}
			return false
		})
	}()
	return link, stop, nil
}

// whenReadable calls try until it is done or life ends, and closes the file. It holds no thread meanwhile.
func whenReadable(life context.Context, file *os.File, try func(fd int) (done bool)) {
	defer file.Close()
	defer context.AfterFunc(life, func() { file.Close() })()
	if raw, err := file.SyscallConn(); err == nil {
		_ = raw.Read(func(fd uintptr) bool { return try(int(fd)) }) // it fails once closed
	}
}

func receiveFile(life context.Context, socket *os.File) (received *os.File) {
	whenReadable(life, socket, func(fd int) (done bool) {
		control := make([]byte, unix.CmsgSpace(4))
		_, size, _, _, err := unix.Recvmsg(fd, make([]byte, 1), control, unix.MSG_CMSG_CLOEXEC)
		messages, _ := unix.ParseSocketControlMessage(control[:max(size, 0)])
		for _, message := range messages {
			if fds, _ := unix.ParseUnixRights(&message); len(fds) == 1 && unix.SetNonblock(fds[0], true) == nil {
				received = os.NewFile(uintptr(fds[0]), "listener")
			}
		}
		return !errors.Is(err, unix.EAGAIN)
	})
	return received
}

func isReadable(fd int) bool {
	polled := []unix.PollFd{{Fd: int32(fd), Events: unix.POLLIN}}
	for {
		if _, err := unix.Poll(polled, 0); !errors.Is(err, unix.EINTR) {
			return polled[0].Revents&unix.POLLIN != 0
		}
	}
}

func ioctl[T any](fd int, request uintptr, argument *T) (ok bool) {
	_, _, errno := unix.Syscall(unix.SYS_IOCTL, uintptr(fd), request, uintptr(unsafe.Pointer(argument)))
	return errno == 0
}

// changeMode judges the file that it has opened and changes that very one, so nothing can be swapped in between.
func (n notice) changeMode(writable []string) error {
	path, mode, err := n.target()
	if err != nil {
		return err
	}
	fd, err := unix.Open(path, unix.O_PATH|unix.O_CLOEXEC, 0)
	if err != nil {
		return err
	}
	defer unix.Close(fd)
	opened := fmt.Sprint("/proc/self/fd/", fd)
	place, _ := os.Readlink(opened)
	if !slices.ContainsFunc(writable, func(root string) bool { return within(place, root) }) {
		return unix.EPERM
	}
	return unix.Chmod(opened, uint32(mode)&^(unix.S_ISUID|unix.S_ISGID))
}

// target returns a path by which this process finds the file that the call names.
func (n notice) target() (path string, mode uint64, err error) {
	proc := fmt.Sprint("/proc/", n.thread, "/")
	base, args := proc+"cwd", n.args[:]
	if n.call != amd64Chmod {
		if fd := int32(args[0]); fd != unix.AT_FDCWD {
			base = fmt.Sprint(proc, "fd/", fd)
		}
		if args = args[1:]; n.call == unix.SYS_FCHMOD {
			return base, args[0], nil
		}
	}
	if path, err = readText(proc+"mem", args[0]); err != nil {
		return "", 0, err
	}
	switch own, isOwn := strings.CutPrefix(path, "/proc/self/"); {
	case isOwn:
		path = proc + own
	case path == "" && n.call == unix.SYS_FCHMODAT2 && args[2]&unix.AT_EMPTY_PATH != 0:
		return base, args[1], nil
	case path == "":
		return "", 0, unix.ENOENT
	case path[0] != '/':
		path = base + "/" + path
	}
	if n.call == unix.SYS_FCHMODAT2 && args[2]&unix.AT_SYMLINK_NOFOLLOW != 0 {
		if _, err := os.Readlink(path); err == nil {
			return "", 0, unix.ENOTSUP // a link has no mode
		}
	}
	return path, args[1], nil
}

func readText(memoryFile string, address uint64) (string, error) {
	memory, err := os.Open(memoryFile)
	if err != nil {
		return "", err
	}
	defer memory.Close()
	buffer := make([]byte, unix.PathMax)
	_, _ = memory.ReadAt(buffer, int64(address)) // it stops at memory that is not mapped
	return unix.ByteSliceToString(buffer), nil
}
