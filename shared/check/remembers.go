package check

import "slices"

// Remembers reports whether Check may answer with this very program again, so that what is derived from it is worth keeping.
func Remembers(program *Program) bool {
	recent.Lock()
	defer recent.Unlock()
	return slices.ContainsFunc(recent.entries, func(entry remembered) bool { return entry.program == program })
}
