package change

import (
	"slices"
	"strings"

	"headrace/shared/graph"
	"headrace/shared/plan"
)

const (
	sourceParam = "source"
	// unnamedReader is what a reader is called until it has a file.
	unnamedReader = "table"
)

// SetSettings is SetArguments for a person's choice in a form, with what follows from it. A new
// reader that is given its file takes the file's name, and the arguments that were found in the
// file. One that is given another sheet no longer skips the title rows of the last.
func (p *Pipeline) SetSettings(id string, arguments, found []plan.Remedy) (Files, error) {
	step := p.Step(id)
	if step == nil || !strings.HasPrefix(step.Op, "read_") {
		return p.SetArguments(id, arguments)
	}
	node := p.Graph.Nodes[step.Index]
	if slices.ContainsFunc(arguments, func(a plan.Remedy) bool { return a.Param == "sheet_name" }) {
		arguments = append(slices.Clip(arguments), plan.Remedy{Param: "skip_rows"})
	}
	name := nameOfFile(arguments)
	if name == "" || !slices.ContainsFunc(node.Settings, func(s graph.Setting) bool { return s.Param == sourceParam && s.Code == "..." }) {
		return p.SetArguments(id, arguments)
	}
	found = slices.DeleteFunc(slices.Clone(found), func(a plan.Remedy) bool {
		return slices.ContainsFunc(node.Settings, func(given graph.Setting) bool { return given.Param == a.Param })
	})
	files, err := p.SetArguments(id, slices.Concat(arguments, found))
	if err != nil || strings.TrimRight(node.Name, "_0123456789") != unnamedReader {
		return files, err
	}
	// A step that cannot be renamed just now still gets its file.
	if renamed, err := p.Edited(files).Rename(id, p.edit().names().fresh(name)); err == nil {
		return renamed, nil
	}
	return files, nil
}
