package resources

import (
	"slices"
	"strings"

	"headrace/server/internal/store"
	"headrace/server/internal/workspace"
)

// ResourceSummary is a resource without its value.
type ResourceSummary struct {
	workspace.Summary
	Type        string `json:"type"`
	Description string `json:"description,omitempty"`
}

// ResourceList is a page of deployed resources, in order of path.
type ResourceList struct {
	Resources []ResourceSummary `json:"resources"`
	Next      string            `json:"next,omitempty"`
}

// Resources lists those of some types, or with none of all. A page may be short and still have a next.
func (s *Service) Resources(caller workspace.Caller, types []string, search string, paging store.Paging) (ResourceList, error) {
	page, err := s.items.Search(caller, workspace.Query{Paging: paging, Search: search, Kinds: []workspace.Kind{workspace.ResourceKind}, Deployed: true})
	list := ResourceList{Resources: []ResourceSummary{}, Next: page.Next}
	for _, item := range page.Items {
		resourceType, description, _ := strings.Cut(item.Summary, typeSeparator)
		if len(types) == 0 || slices.Contains(types, resourceType) {
			list.Resources = append(list.Resources, ResourceSummary{Summary: item, Type: resourceType, Description: description})
		}
	}
	return list, err
}

// VariableSummary is a variable without its value. Its summary is its description.
type VariableSummary struct {
	workspace.Summary
	Secret bool `json:"secret"`
}

// VariableList is a page of deployed variables, in order of path.
type VariableList struct {
	Variables []VariableSummary `json:"variables"`
	Next      string            `json:"next,omitempty"`
}

// Variables lists them.
func (s *Service) Variables(caller workspace.Caller, search string, paging store.Paging) (VariableList, error) {
	page, err := s.items.Search(caller, workspace.Query{Paging: paging, Search: search, Kinds: []workspace.Kind{workspace.VariableKind}, Deployed: true})
	list := VariableList{Variables: []VariableSummary{}, Next: page.Next}
	for _, item := range page.Items {
		if _, text, err := s.variable(caller, item.Path); err == nil { // it may have just been deleted
			list.Variables = append(list.Variables, VariableSummary{Summary: item, Secret: text.IsSecret})
		}
	}
	return list, err
}
