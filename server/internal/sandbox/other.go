//go:build !linux

package sandbox

import "os/exec"

const selfLink = ""

// Available reports whether programs are confined.
func Available() bool { return false }

// ServeIfChild has nothing to do where programs are started as they are.
func ServeIfChild() {}

func confine(*exec.Cmd, confinement) (release func(), err error) { return func() {}, nil }

func (tag) kill()               {}
func (tag) killCommand() string { return "" }
func measure() map[tag]usage    { return nil }
