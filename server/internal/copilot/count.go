package copilot

import (
	"context"
	"slices"

	"headrace/server/internal/agent"
	"headrace/server/internal/author"
	"headrace/shared/check"
	"headrace/shared/diag"
	"headrace/shared/graph"
	"headrace/shared/ops"
	"headrace/shared/types"
)

const (
	// maxTallies bounds the engine's work for one order. The prompter bounds the figures that are shown.
	maxTallies = 6
	// A model that cannot ask is given the counts of so many joins, and columns.
	joinsUnasked, columnsUnasked = 2, 2
)

type countArguments struct {
	Step    string   `json:"step"`
	Columns []string `json:"columns,omitempty"`
}

func (w *work) countTool() agent.Tool {
	const description = "Counts a step's rows and, of a join, the unmatched and repeated keys. With columns: their nulls, distinct and duplicate keys."
	return agent.NewTool("count", description, func(ctx context.Context, call countArguments, hidden agent.Hidden) (agent.Observation, error) {
		port, found := w.names().ports[call.Step]
		if !found {
			return agent.Mistake(diag.Textf("there is no step %q", call.Step)), nil
		}
		all := w.columnsOf(port)
		var columns []types.Column
		for _, written := range call.Columns {
			// A column that is named after a value answers only to its placeholder, so that no guess is confirmed.
			name := hidden.Text(written)
			at := slices.IndexFunc(all, func(c types.Column) bool { return c.Name == name && (!c.FromData || name != written) })
			if at < 0 {
				return agent.Mistake(diag.Textf("%s has no column %q", call.Step, written)), nil
			}
			if !slices.ContainsFunc(columns, func(c types.Column) bool { return c.Name == name }) {
				columns = append(columns, all[at])
			}
		}
		return w.count(ctx, port, columns), ctx.Err()
	})
}

func (w *work) columnsOf(port graph.Port) []types.Column {
	return w.current.Step(port.Node).Outputs[port.Port].Schema.Columns
}

// count returns a frame's counts, or a note that says why there are none.
func (w *work) count(ctx context.Context, port graph.Port, columns []types.Column) agent.Observation {
	name, step := w.names().of[port], w.current.Step(port.Node)
	if w.current.Graph.Downstream(author.Unapproved(w.saved, w.current, ops.RunsCode)...)[port.Node] {
		return agent.Observation{Note: diag.Textf("%s needs a code step that the user has not approved, so it cannot be counted.", name)}
	}
	if w.tallies++; w.tallies > maxTallies {
		return agent.Observation{Note: diag.Textf("This request has had all the counts that it may. Go on without more.")}
	}
	w.tell("Counting the rows of %s", name)
	ctx, stop := context.WithTimeout(ctx, countingTime)
	defer stop()
	var keys []string
	var labels []diag.Text
	for _, column := range columns {
		keys, labels = append(keys, column.Name), append(labels, column.Label())
	}
	frame := func(program *check.Program) *check.Frame { return program.Steps[step.Index].Outputs[port.Port] }
	tally, failure := w.runner.Tally(ctx, w.checker().Request(w.current.Files()), frame, keys)
	switch {
	case failure != nil && ctx.Err() != nil:
		return agent.Observation{Note: diag.Textf("Counting %s took too long.", name)}
	case failure != nil:
		return agent.Observation{Note: diag.Textf("%s cannot be counted: it fails to run, with an error of class %q.", name, failure.Class)}
	}

	var counts []agent.Count
	add := func(rows int64, format string, args ...any) {
		counts = append(counts, agent.Count{Of: diag.Textf(format, args...), Rows: rows})
	}
	add(tally.Rows, "%s", name)
	if key := diag.Join(labels, ", "); len(columns) > 0 {
		add(tally.Distinct, "%s, one for each distinct (%s)", name, key)
		add(tally.Repeated, "%s sharing their (%s) with another", name, key)
	}
	for i, nulls := range tally.Nulls {
		add(nulls, "%s where %s is null", name, labels[i])
	}
	inputs := w.current.Graph.Nodes[step.Index].Inputs
	for i, side := range tally.Sides {
		own, other := w.names().of[inputs[i]], w.names().of[inputs[1-i]]
		add(side.Rows, "%s", own)
		add(side.Unmatched, "%s with no match in %s", own, other)
		add(side.RepeatedKeys, "%s, one for each matched key that it has more than once", own)
		if side.RepeatedKeys > 0 {
			add(side.Most, "%s with its most repeated key", own)
		}
	}
	return agent.Observation{Counts: counts}
}

// likelyCounts returns what a model would ask for if it could call tools: the counts of the last
// joins before the selected step or the result, and of its columns that the request names.
func (w *work) likelyCounts(ctx context.Context) []diag.Text {
	g := w.current.Graph
	focus := g.Result
	if len(w.Steps) > 0 && w.current.Step(w.Steps[0]) != nil {
		focus = &graph.Port{Node: w.Steps[0]}
	}
	if focus == nil {
		return nil
	}
	var seen []agent.Observation
	upstream := g.Upstream(focus.Node)
	for _, node := range slices.Backward(g.Nodes) {
		if node.Op == "join" && upstream[node.ID] && len(seen) < joinsUnasked {
			seen = append(seen, w.count(ctx, graph.Port{Node: node.ID}, nil))
		}
	}
	joins := len(seen)
	for _, column := range w.columnsOf(*focus) {
		if len(seen) < joins+columnsUnasked && hasWord(w.Request, column.Name) {
			seen = append(seen, w.count(ctx, *focus, []types.Column{column}))
		}
	}
	if len(seen) == 0 {
		seen = append(seen, w.count(ctx, *focus, nil))
	}
	var lines []diag.Text
	for _, observation := range seen {
		for _, count := range observation.Counts {
			lines = append(lines, diag.Textf("%s: %s rows", count.Of, count.Rows))
		}
	}
	return lines
}
