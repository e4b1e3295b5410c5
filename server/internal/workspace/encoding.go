package workspace

import (
	"path"
	"slices"

	"headrace/shared/change"
	"headrace/shared/check"
	"headrace/shared/plan"
)

// sourceOf returns how a file is read outside any pipeline. Its encoding cannot be worked out, so it
// is the one that a pipeline gives it, if any does.
func (s *Service) sourceOf(caller Caller, name string) (plan.Source, error) {
	source := plan.Source{Format: plan.FormatOf(name), Path: name, NoGlob: true}
	if source.Format == "" {
		return source, Refuse(Invalid, "%q is not a kind of file that Headrace reads.", name)
	}
	pipelines, err := s.Search(caller, Query{Kinds: []Kind{PipelineKind}, Search: encodingParam, Paging: everything})
	for _, summary := range pipelines.Items {
		item, err := s.Get(caller, summary.ID)
		text := item.Files[change.CodeFile]
		if err != nil {
			continue
		}
		for _, need := range sourceNeeds(check.Check(text, check.Options{Facts: item.Facts})) {
			read := *need.Source
			if read.Encoding != "" && read.Format == source.Format && slices.Contains(s.Folder(caller).Matches(read), path.Clean(name)) {
				source.Encoding = read.Encoding
				return source, nil
			}
		}
	}
	return source, err
}

const encodingParam = "encoding"
