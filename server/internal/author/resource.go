package author

import (
	"context"
	"slices"
	"strings"

	"headrace/server/internal/resources"
	"headrace/server/internal/workspace"
	"headrace/shared/change"
	"headrace/shared/diag"
	"headrace/shared/openflow"
	"headrace/shared/yamltext"
)

func resourceCraft() Craft {
	return Craft{
		Kind:   workspace.ResourceKind,
		Guides: []Guide{guide("resource", `(add|create|make|new|set ?up|change|edit|update) (\w+ ){0,3}(resource|connection)`)},
		Text: func(item Item, _ string) (Shown, error) {
			return showSettings(item.Files[resources.ResourceFile], func(root *node, path []string, value *node) bool {
				if len(path) > 1 || path[0] != "value" {
					return path[0] != "resource_type" && path[0] != "description"
				}
				// A state's keys may be cells too.
				return !value.Is(yamltext.Mapping) || root.Get("resource_type").Scalar() == resources.StateType
			})
		},
		Build: buildResource,
	}
}

func buildResource(_ context.Context, item Item, text Writing) (Proposal, error) {
	file, faults := readSettings(item.Files[resources.ResourceFile], text)
	if len(faults) > 0 {
		return Proposal{Faults: faults}, nil
	}
	if text.Summary != "" && file.root.Get("description") == nil {
		file.root = with(file.root, "description", yamltext.Text(text.Summary))
	}
	typeName := file.root.Get("resource_type").Scalar()
	if !resources.IsTypeName(typeName) || file.root.Get("value") == nil {
		return refuse("it needs resource_type, in letters, digits, _ and -, and value"), nil
	}
	value, _ := openflow.ParseYAML(file.root.Get("value").JSON())
	var proposal Proposal
	for _, problem := range resources.Misfits(typeName, value) {
		if field, missing := strings.CutSuffix(problem, " is missing"); missing {
			file.dropped = append(file.dropped, field)
		} else {
			proposal.Faults = append(proposal.Faults, refuse("%s", problem).Faults...)
		}
	}
	written, err := file.write()
	if err != nil {
		return refuse("%s", err), nil
	}
	if len(proposal.Faults) == 0 {
		proposal.Files, proposal.Note = change.Files{resources.ResourceFile: written}, diag.Textf("%s", strings.TrimSpace(file.note()))
	}
	return proposal, nil
}

// resourceFields lists the fields of all built-in types with their choices, or only those that code tends to read.
func resourceFields(all bool) string {
	var lines []string
	for _, resourceType := range resources.Types() {
		var fields []string
		for _, field := range resourceType.Fields {
			switch {
			case all && len(field.Choices) > 0:
				fields = append(fields, field.Name+"("+strings.Join(field.Choices, "|")+")")
			case all || slices.Contains([]string{"postgresql", "mysql", "s3", "rest", "graphql"}, resourceType.Name):
				fields = append(fields, field.Name)
			}
		}
		if len(fields) > 0 {
			lines = append(lines, resourceType.Name+": "+strings.Join(fields, " "))
		}
	}
	return strings.Join(lines, "\n")
}
