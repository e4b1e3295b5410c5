//go:build unix

package servertest

import (
	"os"
	"os/exec"
	"syscall"
)

// nobody runs the database servers in the place of root, whom they refuse.
const nobody = 65534

func handOver(path string) error {
	if os.Geteuid() != 0 {
		return nil
	}
	return os.Chown(path, nobody, nobody)
}

// unprivileged also has the command stopped by SIGQUIT, on which a database ends its own children.
func unprivileged(command *exec.Cmd) *exec.Cmd {
	if os.Geteuid() == 0 {
		command.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
	}
	command.Cancel = func() error { return command.Process.Signal(syscall.SIGQUIT) }
	return command
}
