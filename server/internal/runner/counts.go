package runner

import (
	"context"
	"errors"
	"slices"

	"headrace/server/internal/connect"
	"headrace/server/internal/engine"
	"headrace/shared/check"
	"headrace/shared/plan"
)

const (
	cachedCounts = 1 << 14
	// A node is stored once this many queries have recomputed its inputs, if as many are still to
	// come. That keeps the work linear in the steps, and spares a short pipeline the copy.
	queriesPerStore = 6
)

// Count is how many rows one output of a step has.
type Count struct {
	Step, Port int
	Rows       int64
	// Failure is set instead of Rows if the step, or one before it, failed.
	Failure *Failure
	// Key changes with what the step computes and with the files that it reads.
	Key string
}

// Counts calls found for each output of each step that can run, as soon as its rows are known.
// It writes nothing and gives way to previews. An output is reported again if a guessed type
// proves wrong. The outcome fails only if the text could not be checked or ctx ended.
func (r *Runner) Counts(ctx context.Context, request Request, found func(Count)) *Outcome {
	return r.countWhere(ctx, request, func(string) bool { return true }, found)
}

// Recount is Counts for only the outputs that still have one of these keys.
func (r *Runner) Recount(ctx context.Context, request Request, keys []string, found func(Count)) *Outcome {
	return r.countWhere(ctx, request, func(key string) bool { return slices.Contains(keys, key) }, found)
}

func (r *Runner) countWhere(ctx context.Context, request Request, wanted func(key string) bool, found func(Count)) *Outcome {
	j := r.newJob(request)
	j.background = true
	return j.execute(ctx, func(*Outcome) error {
		frames := slices.DeleteFunc(framesOf(j.checked.Program), func(frame *check.Frame) bool { return !wanted(j.planKey(frame.Node)) })
		return j.backend.countFrames(ctx, frames, found)
	})
}

// counter counts the rows of many nodes of one plan with few queries.
type counter struct {
	*job
	nodes   []*plan.Node // inputs first
	wanted  map[*plan.Node]bool
	readers map[*plan.Node][]*plan.Node
	failed  map[*plan.Node]*Failure
	// passes is how many queries have computed a node's inputs since the last stored one.
	passes map[*plan.Node]int
	// unchained holds the filters that could not be counted together.
	unchained map[*plan.Node]bool
}

func (j local) countFrames(ctx context.Context, frames []*check.Frame, found func(Count)) error {
	c := &counter{
		job: j.job, wanted: map[*plan.Node]bool{}, readers: map[*plan.Node][]*plan.Node{},
		failed: map[*plan.Node]*Failure{}, passes: map[*plan.Node]int{}, unchained: map[*plan.Node]bool{},
	}
	var roots []*plan.Node
	for _, frame := range frames {
		roots = append(roots, frame.Node)
		c.wanted[decider(frame.Node)] = true
	}
	c.nodes = upstream(roots...)
	for _, node := range c.nodes {
		for _, input := range node.Inputs {
			c.readers[input] = append(c.readers[input], node)
		}
	}
	report := func() {
		frames = slices.DeleteFunc(frames, func(frame *check.Frame) bool {
			count := Count{Step: frame.Step.Index, Port: frame.Port, Key: j.planKey(frame.Node)}
			var known bool
			if count.Rows, known = j.knownRows(frame.Node); !known {
				count.Failure = c.failed[decider(frame.Node)]
			}
			if known = known || count.Failure != nil; known {
				found(count)
			}
			return known
		})
	}
	if report(); len(frames) == 0 {
		return nil
	}
	// One session for all is the aim. A source that cannot be opened fails again with the steps that read it.
	_ = j.backend.prepare(ctx, roots)
	j.runner.pool.Warm() // for the next preview
	for _, node := range c.nodes {
		if len(frames) == 0 {
			break
		}
		if err := c.visit(ctx, node); err != nil {
			return err
		}
		if c.wanted[node] {
			report()
		}
	}
	return nil
}

// visit counts a node if that is still to be done. It fails only if counting cannot go on.
func (c *counter) visit(ctx context.Context, node *plan.Node) error {
	for _, input := range node.Inputs {
		c.passes[node] = max(c.passes[node], c.passes[input])
		if failure, failed := c.failed[input]; failed {
			c.failed[node] = failure
			return nil
		}
	}
	err := c.compute(ctx, node)
	switch {
	case err == nil:
		return nil
	case ctx.Err() != nil || errors.Is(err, connect.ErrStale):
		return err
	}
	kind, _ := engine.KindOf(err)
	if kind == engine.BadValue && c.guessing() {
		return err
	}
	if kind == engine.Crashed {
		c.closeSession()
	}
	c.failed[node] = c.explain(ctx, blame(node, err))
	return nil
}

func (c *counter) compute(ctx context.Context, node *plan.Node) error {
	worthStoring := c.worthStoring(node)
	if !worthStoring && !c.pending(node) {
		return nil
	}
	if err := c.runner.previews.wait(ctx); err != nil {
		return err
	}
	if err := c.backend.prepare(ctx, []*plan.Node{node}); err != nil {
		return err
	}
	if worthStoring {
		// Storing computes every column, so it may fail where counting does not.
		table, err := c.store(ctx, node)
		if kind, _ := engine.KindOf(err); ctx.Err() != nil || kind == engine.Crashed {
			return err
		}
		c.passes[node] = 0
		if err == nil {
			c.remember(node, table.rows)
			return c.dropUnread(ctx)
		}
	}
	if !c.pending(node) {
		return nil
	}
	c.passes[node]++
	if counted, err := c.countChain(ctx, node); counted || err != nil {
		return err
	}
	rows, err := c.backend.count(ctx, node)
	if err == nil {
		c.remember(node, rows)
	}
	return err
}

func (c *counter) pending(node *plan.Node) bool {
	_, known := c.knownRows(node)
	return c.wanted[node] && !known && c.failed[node] == nil
}

func (c *counter) worthStoring(node *plan.Node) bool {
	switch op := node.Op.(type) {
	case *plan.Scan: // text is parsed once
		return op.Source.Format != plan.Parquet && slices.Contains(c.uncached, node) && c.pendingAfter(node, 2)
	case *plan.Aggregate: // dear to compute and cheap to hold
		return c.pending(node) && c.pendingAfter(node, 1)
	default:
		return c.pending(node) && c.passes[node] >= queriesPerStore && c.pendingAfter(node, queriesPerStore)
	}
}

// pendingAfter reports whether at least n nodes that are still to be counted are computed from node.
func (c *counter) pendingAfter(node *plan.Node, n int) bool {
	seen := map[*plan.Node]bool{}
	for queue := slices.Clone(c.readers[node]); len(queue) > 0 && n > 0; queue = queue[1:] {
		next := queue[0]
		if _, isStored := c.stored[next]; seen[next] || isStored {
			continue
		}
		seen[next] = true
		queue = append(queue, c.readers[next]...)
		if c.pending(next) {
			n--
		}
	}
	return n == 0
}

func (c *counter) dropUnread(ctx context.Context) error {
	for node := range c.stored {
		if !c.pendingAfter(node, 1) {
			if err := c.drop(ctx, node); err != nil {
				return err
			}
		}
	}
	return nil
}

// decider returns the nearest node, from this one up, that may have other rows than its input.
func decider(node *plan.Node) *plan.Node {
	for {
		switch op := node.Op.(type) {
		case *plan.Sort, *plan.Reverse, *plan.Write:
		case *plan.Project:
			if op.Rows.Narrowed() {
				return node
			}
		default:
			return node
		}
		node = node.Inputs[0]
	}
}

// knownRows returns a node's count if that takes no query.
func (j *job) knownRows(node *plan.Node) (int64, bool) {
	node = decider(node)
	if rows, ok := j.runner.counts.Get(j.planKey(node)); ok {
		return rows, true
	}
	switch op := node.Op.(type) {
	case *plan.Slice:
		if rows, ok := j.knownRows(node.Inputs[0]); ok && op.Offset >= 0 && op.Length >= 0 {
			return min(max(rows-op.Offset, 0), op.Length), true
		}
	case *plan.Concat:
		var total int64
		for _, input := range node.Inputs {
			rows, ok := j.knownRows(input)
			if !ok {
				return 0, false
			}
			total += rows
		}
		j.remember(node, total)
		return total, true
	}
	return 0, false
}

func (j *job) remember(node *plan.Node, rows int64) {
	j.runner.counts.Add(j.planKey(decider(node)), rows)
}
