package change

import (
	"slices"
	"strings"

	"headrace/shared/graph"
	"headrace/shared/ops"
	"headrace/shared/types"
)

// Diff is what an edit does to a pipeline or a workflow.
type Diff struct {
	// Summary is computed from the rest, and is "no changes" if there is nothing.
	Summary string `json:"summary"`
	// Steps and Bindings list the nodes that differ.
	Steps    []NodeDiff `json:"steps"`
	Bindings []NodeDiff `json:"bindings"`
	// ResultMoved means that another frame is now the result. Result is then its name, if it has one.
	ResultMoved bool   `json:"result_moved,omitempty"`
	Result      string `json:"result,omitempty"`
	// Columns are those that the result gains and loses, where both sides are known.
	Columns ColumnDiff `json:"columns"`
	// Lines is the diff of the code: the changed lines with a little context.
	Lines []Line `json:"lines"`
	// Files names the item's other files that differ, such as its charts. The layout is never one.
	Files []string `json:"files,omitempty"`
}

// Kind is what happened to a node or a line.
type Kind string

// The kinds.
const (
	Added   Kind = "added"
	Removed Kind = "removed"
	Changed Kind = "changed" // in its operation or settings, and perhaps rewired too
	Rewired Kind = "rewired" // only in its inputs
	Renamed Kind = "renamed" // only in its name
	Kept    Kind = "kept"
)

// NodeDiff is what happened to one step or binding.
type NodeDiff struct {
	ID   string `json:"id"`
	Kind Kind   `json:"kind" enum:"added,removed,changed,rewired,renamed"`
	// Before is missing for an added node, and After for a removed one.
	Before   *graph.Node   `json:"before,omitempty"`
	After    *graph.Node   `json:"after,omitempty"`
	Settings []SettingDiff `json:"settings,omitempty"`
	Rewired  bool          `json:"rewired,omitempty"`
	Renamed  bool          `json:"renamed,omitempty"`
	// Columns compares a step with its old self, or an added step with its first input.
	Columns ColumnDiff `json:"columns"`
}

// SettingDiff is a setting's code on both sides, empty where it is not given.
type SettingDiff struct {
	Param  string `json:"param"`
	Before string `json:"before"`
	After  string `json:"after"`
}

// ColumnDiff lists columns gained and lost. One that changes type is in both.
type ColumnDiff struct {
	Gained []types.Column `json:"gained,omitempty"`
	Lost   []types.Column `json:"lost,omitempty"`
}

// Compare returns what differs between two versions of a pipeline. Nodes are paired by id,
// so reformatting or moving a node changes no step, and renaming one does only that.
func Compare(before, after *Pipeline) Diff {
	others := slices.DeleteFunc(differing(before.files, after.files), func(name string) bool { return name == CodeFile })
	return CompareVersions(Version{before.Graph, before.Text}, Version{after.Graph, after.Text}, others)
}

// Version is an item of any kind that has steps: their graph, and the text that they are written in.
type Version struct {
	Graph *graph.Graph
	Text  string
}

// CompareVersions is Compare for any such item. Others name its other files that differ.
func CompareVersions(before, after Version, others []string) Diff {
	diff := compareGraphs(before.Graph, after.Graph)
	diff.Lines, diff.Files = compareLines(before.Text, after.Text), others
	diff.Summary = diff.summary(after.Graph)
	return diff
}

// Empty reports whether the code is the same on both sides.
func (d Diff) Empty() bool { return len(d.Lines) == 0 }

// Drifts reports whether the edit does more than move, rename, reformat or comment.
func (d Diff) Drifts() bool {
	return d.ResultMoved || slices.ContainsFunc(slices.Concat(d.Steps, d.Bindings), func(node NodeDiff) bool { return node.Kind != Renamed })
}

func compareGraphs(before, after *graph.Graph) Diff {
	was, is := nodesByID(before.Nodes), nodesByID(after.Nodes)
	diff := Diff{Steps: compareNodes(before.Nodes, after.Nodes), Bindings: compareNodes(before.Bindings, after.Bindings)}
	for i, step := range diff.Steps {
		switch {
		case step.Kind == Added && len(step.After.Inputs) > 0:
			diff.Steps[i].Columns = compareColumns(is.output(&step.After.Inputs[0]), &step.After.Outputs[0])
		case step.Kind == Added:
			diff.Steps[i].Columns = compareColumns(&graph.Output{}, &step.After.Outputs[0])
		case step.Kind != Removed:
			diff.Steps[i].Columns = compareColumns(&step.Before.Outputs[0], &step.After.Outputs[0])
		}
	}
	diff.ResultMoved = resultOf(before) != resultOf(after)
	diff.Columns = compareColumns(was.output(before.Result), is.output(after.Result))
	if diff.ResultMoved && after.Result != nil {
		diff.Result = is[after.Result.Node].Outputs[after.Result.Port].Name
	}
	return diff
}

func resultOf(g *graph.Graph) graph.Port {
	if g.Result == nil {
		return graph.Port{}
	}
	return *g.Result
}

type nodeIndex map[string]*graph.Node

func nodesByID(nodes []graph.Node) nodeIndex {
	index := make(nodeIndex, len(nodes))
	for i := range nodes {
		index[nodes[i].ID] = &nodes[i]
	}
	return index
}

func (index nodeIndex) output(port *graph.Port) *graph.Output {
	if port == nil || index[port.Node] == nil {
		return nil
	}
	return &index[port.Node].Outputs[port.Port]
}

func compareNodes(before, after []graph.Node) []NodeDiff {
	was, is, diffs := nodesByID(before), nodesByID(after), []NodeDiff{}
	passedOn := namesPassedOn(was, is)
	for i := range after {
		node := &after[i]
		diff := NodeDiff{ID: node.ID, Kind: Added, Before: was[node.ID], After: node}
		if old := diff.Before; old != nil {
			diff.Settings, diff.Rewired = compareSettings(old, node), !slices.Equal(old.Inputs, node.Inputs) || old.Parent != node.Parent
			diff.Renamed = isRenamed(old, node, passedOn)
			switch {
			case old.Op != node.Op || diff.Settings != nil:
				diff.Kind = Changed
			case diff.Rewired:
				diff.Kind = Rewired
			case diff.Renamed:
				diff.Kind = Renamed
			default:
				continue
			}
		}
		diffs = append(diffs, diff)
	}
	for i := range before {
		if node := &before[i]; is[node.ID] == nil {
			diffs = append(diffs, NodeDiff{ID: node.ID, Kind: Removed, Before: node})
		}
	}
	return diffs
}

// namesPassedOn returns the names of the nodes that only one version has.
func namesPassedOn(was, is nodeIndex) map[string]bool {
	names := map[string]bool{}
	for _, versions := range [][2]nodeIndex{{was, is}, {is, was}} {
		for id, node := range versions[0] {
			if versions[1][id] == nil && node.Name != "" {
				names[node.Name] = true
			}
		}
	}
	return names
}

// isRenamed leaves out what merely follows from other edits: a name that passes
// from a removed step or to an added one, and the numbered name of a chain's part.
func isRenamed(before, after *graph.Node, passedOn map[string]bool) bool {
	variable := before.Name
	if len(before.Outputs) > 0 {
		variable = before.Outputs[0].Name
	}
	switch {
	case after.Name == "" || after.Name == before.Name || after.Name == variable:
		return false
	case (variable == "" || variable != before.Name) && strings.HasSuffix(strings.TrimRight(after.Name, "0123456789"), "_"):
		return false
	default:
		return !passedOn[before.Name] && !passedOn[after.Name]
	}
}

func compareSettings(before, after *graph.Node) []SettingDiff {
	find := func(node *graph.Node, param string) graph.Setting {
		if i := slices.IndexFunc(node.Settings, func(s graph.Setting) bool { return s.Param == param }); i >= 0 {
			return node.Settings[i]
		}
		return graph.Setting{}
	}
	var diffs []SettingDiff
	for _, setting := range after.Settings {
		if old := find(before, setting.Param); old.Meaning != setting.Meaning {
			diffs = append(diffs, SettingDiff{Param: setting.Param, Before: old.Code, After: setting.Code})
		}
	}
	for _, old := range before.Settings {
		if find(after, old.Param).Param == "" {
			diffs = append(diffs, SettingDiff{Param: old.Param, Before: old.Code})
		}
	}
	if before.Description != after.Description {
		diffs = append(diffs, SettingDiff{Param: ops.Description, Before: before.Description, After: after.Description})
	}
	return diffs
}

func compareColumns(before, after *graph.Output) ColumnDiff {
	if before == nil || after == nil || before.Open || after.Open {
		return ColumnDiff{}
	}
	return ColumnDiff{Gained: columnsNotIn(after.Columns, before.Columns), Lost: columnsNotIn(before.Columns, after.Columns)}
}

func columnsNotIn(columns, others []types.Column) []types.Column {
	typeOf := make(map[string]types.Type, len(others))
	for _, other := range others {
		typeOf[other.Name] = other.Type
	}
	var missing []types.Column
	for _, column := range columns {
		if other, ok := typeOf[column.Name]; !ok || !other.Equal(column.Type) {
			missing = append(missing, column)
		}
	}
	return missing
}
