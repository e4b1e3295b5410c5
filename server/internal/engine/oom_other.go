//go:build !linux

package engine

func volunteerForOOMKiller() {}
