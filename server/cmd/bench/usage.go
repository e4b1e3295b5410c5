package main

// What a running process has used. Only Linux says, and elsewhere all is 0.

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// cpuSoFar adds up the threads' times, since the process's own total counts in steps of 10 ms.
func cpuSoFar(pid int) (total time.Duration) {
	threads, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/schedstat", pid))
	for _, thread := range threads {
		var spent time.Duration
		stat, _ := os.ReadFile(thread)
		_, _ = fmt.Sscan(string(stat), &spent)
		total += spent
	}
	return total
}

func forgetPeak(pid int) {
	const resetPeak = "5"
	_ = os.WriteFile(fmt.Sprintf("/proc/%d/clear_refs", pid), []byte(resetPeak), 0)
}

func peakSoFarMB(pid int) int64 { return statusMB(pid, "VmHWM") }

// residentMB leaves out the children, since one that is being started counts as a second copy of its parent.
func residentMB(pid int) int64 { return statusMB(pid, "VmRSS") }

func statusMB(pid int, field string) int64 {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	return int64(numberAfter(string(status), field+":")) << 10 / 1e6
}

func numberAfter(text, label string) (number float64) {
	_, after, _ := strings.Cut(text, label)
	_, _ = fmt.Sscan(after, &number)
	return number
}
