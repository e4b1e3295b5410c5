package cli

import (
	"fmt"
	"os"
	"strings"
	"syscall"
)

// unmapProgram takes the program's own pages out of the process's resident memory. Starting touches
// most of them once, and the system maps megabytes around each. They stay in its cache.
func unmapProgram() {
	program, _ := os.Executable()
	mappings, _ := os.ReadFile("/proc/self/smaps") // without it, the pages merely stay
	var start, end uintptr
	var unwritable bool
	for line := range strings.Lines(string(mappings)) {
		switch fields := strings.Fields(line); {
		case len(fields) > 1 && !strings.HasSuffix(fields[0], ":"):
			_, err := fmt.Sscanf(fields[0], "%x-%x", &start, &end)
			unwritable = err == nil && !strings.Contains(fields[1], "w") && strings.HasSuffix(line, " "+program+"\n")
		// A part that the loader has written to has pages of its own, which would be lost.
		case unwritable && strings.Join(fields, " ") == "Anonymous: 0 kB":
			_, _, _ = syscall.Syscall(syscall.SYS_MADVISE, start, end-start, syscall.MADV_DONTNEED)
		}
	}
}
