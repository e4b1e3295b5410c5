package suggest

import (
	"cmp"
	"slices"
	"strings"

	"headrace/shared/change"
	"headrace/shared/check"
	"headrace/shared/form"
	"headrace/shared/ops"
	"headrace/shared/syntax"
	"headrace/shared/types"
)

const maxJoins = 2

// joins looks up what other frames and unread files know about a frame's keys.
func (o Output) joins(r roles, files []KnownFile) []idea {
	type scored struct {
		idea
		score int
	}
	var found []scored
	own, keys := map[string]bool{}, types.Schema{}
	for _, c := range o.Frame.Schema.Columns {
		own[c.Name] = true
	}
	for _, c := range slices.Concat(r.keys, r.groups) {
		keys.Columns = append(keys.Columns, c.Column)
	}
	consider := func(title, name string, other *check.Frame, file *KnownFile) {
		// A table with no other column is more of the same rows, or has been joined already.
		if other.Schema.Open || !slices.ContainsFunc(other.Schema.Columns, func(c types.Column) bool { return !own[c.Name] }) {
			return
		}
		pairs := form.RankKeys(keys, other.Schema, o.sourceName(), name)
		if i := slices.IndexFunc(pairs, func(p form.KeyPair) bool { return !strings.EqualFold(p.Left+p.Right, "idid") }); i >= 0 {
			pair := pairs[i]
			call := "join(other, " + joinKeys(pair.Left, pair.Right) + `, how="left")`
			found = append(found, scored{idea{"Join " + title + " on " + pair.Left, call, other, name, file}, pair.Score})
		}
	}
	for _, frame := range o.strangers() {
		name := cmp.Or(o.pipeline.NameOf(frame), frame.Step.Op)
		consider(name, name, frame, nil)
	}
	for _, file := range files {
		if !o.mentions(file.Path) {
			other := &check.Frame{Schema: types.Schema{Columns: file.Columns}}
			file.Columns = nil
			consider(file.Path, change.NameFor(file.Path), other, &file)
		}
	}
	slices.SortStableFunc(found, func(a, b scored) int { return b.score - a.score })
	var ideas []idea
	for _, best := range found[:min(len(found), maxJoins)] {
		ideas = append(ideas, best.idea)
	}
	return ideas
}

func joinKeys(left, right string) string {
	if left == right {
		return "on=" + syntax.Quote(left)
	}
	return "left_on=" + syntax.Quote(left) + ", right_on=" + syntax.Quote(right)
}

// sourceName is that of the frame that the output's rows began in, which says what they are rows of.
func (o Output) sourceName() string {
	frame := o.Frame
	for len(frame.Step.Inputs) > 0 && frame.Step.Inputs[0] != nil {
		frame = frame.Step.Inputs[0]
	}
	return o.pipeline.NameOf(frame)
}

// strangers returns the last frame of each line of steps that shares no source with the output.
func (o Output) strangers() (frames []*check.Frame) {
	g, steps := o.pipeline.Graph, o.pipeline.Program.Steps
	upstream := g.Upstream(o.portOf(o.Frame).Node)
	related, continued := map[*check.Step]bool{}, map[*check.Frame]bool{}
	for i, step := range steps {
		related[step] = upstream[g.Nodes[i].ID] ||
			slices.ContainsFunc(step.Inputs, func(input *check.Frame) bool { return input != nil && related[input.Step] })
		if !related[step] && !writes(step) && len(step.Inputs) > 0 {
			continued[step.Inputs[0]] = true
		}
	}
	for _, step := range steps {
		for _, frame := range step.Outputs {
			if !related[step] && !continued[frame] && !writes(step) {
				frames = append(frames, frame)
			}
		}
	}
	return frames
}

func writes(step *check.Step) bool {
	return step.Calls[0].Op != nil && step.Calls[0].Op.Effect == ops.Writes
}

// Sides returns the two inputs of a step, if it has two and their columns are known.
func Sides(step *check.Step) (left, right *check.Frame, ok bool) {
	if len(step.Inputs) != 2 || slices.ContainsFunc(step.Inputs, func(f *check.Frame) bool { return f == nil || f.Schema.Open }) {
		return nil, nil, false
	}
	return step.Inputs[0], step.Inputs[1], true
}

// Joinable reports whether the checker accepts a join of two frames on a column of each.
func Joinable(left, right *check.Frame, leftKey, rightKey string) bool {
	l, r := left.Schema.Index(leftKey), right.Schema.Index(rightKey)
	return l >= 0 && r >= 0 && form.Comparable(left.Schema.Columns[l].Type, right.Schema.Columns[r].Type)
}
