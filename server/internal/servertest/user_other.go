//go:build !unix

package servertest

import "os/exec"

func handOver(string) error { return nil }

func unprivileged(command *exec.Cmd) *exec.Cmd { return command }
