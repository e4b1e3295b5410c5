package check

import (
	"reflect"
	"slices"
	"sync"
)

// maxRememberedColumns bounds the memory that one remembered program holds, by the columns of all its steps.
const maxRememberedColumns = 20_000

// recent holds the last programs that were checked, the latest first.
var recent memory

type memory struct {
	sync.Mutex
	size    int
	entries []remembered
}

type remembered struct {
	program *Program
	options Options
}

// Remember makes Check keep its last n programs, and answer the same question with the same one.
// It suits a host that serves one editor, where diagnostics, graph, form and diff all ask about
// the same text. Such a host must change neither a Program nor the Options that it passed.
func Remember(n int) {
	recent.Lock()
	defer recent.Unlock()
	recent.size, recent.entries = n, nil
}

func (m *memory) find(text string, options Options) *Program {
	m.Lock()
	defer m.Unlock()
	for i, entry := range m.entries {
		if entry.program.File.Text == text && reflect.DeepEqual(entry.options, options) {
			m.entries = slices.Insert(slices.Delete(m.entries, i, i+1), 0, entry)
			return entry.program
		}
	}
	return nil
}

func (m *memory) keep(program *Program, options Options) {
	columns := 0
	for _, step := range program.Steps {
		columns += len(step.Outputs[0].Schema.Columns)
	}
	m.Lock()
	defer m.Unlock()
	if m.size > 0 && columns <= maxRememberedColumns {
		m.entries = slices.Insert(m.entries[:min(len(m.entries), m.size-1)], 0, remembered{program, options})
	}
}

// Remembers reports whether Check may answer with this very program again, so that what is derived from it is worth keeping.
func Remembers(program *Program) bool {
	recent.Lock()
	defer recent.Unlock()
	return slices.ContainsFunc(recent.entries, func(entry remembered) bool { return entry.program == program })
}
