//go:build unix

package connect

import "syscall"

// linkCount is how many names a file has, or 0 if it cannot be read.
func linkCount(path string) int {
	var stat syscall.Stat_t
	_ = syscall.Stat(path, &stat)
	return int(stat.Nlink) //nolint:gosec // a small number
}
