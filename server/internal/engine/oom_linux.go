package engine

import "os"

// volunteerForOOMKiller makes the kernel end a run, and not the server, when the machine is out of memory.
func volunteerForOOMKiller() { _ = os.WriteFile("/proc/self/oom_score_adj", []byte("1000"), 0) }
