package change

import (
	"slices"
	"sync"

	"headrace/shared/check"
	"headrace/shared/graph"
)

// A projection is the graph that a program has under a layout.
type projection struct {
	program *check.Program
	graph   *graph.Graph
	sidecar graph.Sidecar
	// given is the layout that it was made from, and layout the text of sidecar. Both lead to the same graph.
	given, layout string
}

// mostRecent is enough for the three sides of a merge and its result, each under two layouts.
const mostRecent = 8

// recent holds the last projections of the programs that the checker remembers, newest first.
var recent struct {
	sync.Mutex
	projections []*projection
}

// project builds the graph of a program under a layout, which it reads only if the graph is not remembered.
func project(program *check.Program, layout string, read func(string) graph.Sidecar) *projection {
	if found := recall(program, layout); found != nil {
		return found
	}
	made := &projection{program: program, given: layout}
	made.graph, made.sidecar = graph.Build(program, read(layout), nil)
	made.layout = made.sidecar.String()
	return made.remembered()
}

func recall(program *check.Program, layout string) *projection {
	recent.Lock()
	defer recent.Unlock()
	i := slices.IndexFunc(recent.projections, func(p *projection) bool {
		return p.program == program && (p.layout == layout || p.given == layout)
	})
	if i < 0 {
		return nil
	}
	found := recent.projections[i]
	recent.projections = slices.Insert(slices.Delete(recent.projections, i, i+1), 0, found)
	return found
}

func (p *projection) remembered() *projection {
	recent.Lock()
	defer recent.Unlock()
	if check.Remembers(p.program) {
		recent.projections = slices.Insert(recent.projections[:min(len(recent.projections), mostRecent-1)], 0, p)
	}
	return p
}
