//go:build unix

package tether

import (
	"os/exec"
	"syscall"
)

// Start starts command so that it and its children die when cut is called, or when
// this process ends in any way. They join the process group of a shell, which kills that group
// once its input closes; only this process holds the other end. If this process dies, the shell
// first runs lastly, a command or nothing.
func Start(command *exec.Cmd, lastly string) (cut func(), err error) {
	guard := exec.Command("/bin/sh", "-c", "read -r line\n"+lastly+"\nkill -s KILL 0")
	guard.Env, guard.SysProcAttr = []string{}, &syscall.SysProcAttr{Setpgid: true}
	tether, err := guard.StdinPipe()
	if err != nil {
		return nil, err
	}
	if err := guard.Start(); err != nil {
		return nil, err
	}
	cut = func() {
		_ = syscall.Kill(-guard.Process.Pid, syscall.SIGKILL) // the group may have gone already
		tether.Close()
		_ = guard.Wait() // it was killed
	}
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pgid: guard.Process.Pid}
	if err := command.Start(); err != nil {
		cut()
		return nil, err
	}
	return cut, nil
}
