package workspace

import (
	"context"
	"maps"
	"slices"
	"strings"

	"headrace/shared/change"
	"headrace/shared/check"
	"headrace/shared/diag"
	"headrace/shared/plan"
)

const newPipeline = "import flowfile as ff\n"

func (s *Service) pipelineRules() KindRules {
	return KindRules{
		Kind: PipelineKind, Blank: change.Files{change.CodeFile: newPipeline}, Cosmetic: []string{change.LayoutFile, change.ChartsFile},
		Check: checkPipelineFiles, Allows: s.allowsPipeline, Complete: withLayout, Summary: firstComment, Describe: describePipeline, Prepare: s.preparePipeline,
		Merge: func(base, ours, theirs change.Files) (change.Files, []change.Conflict) {
			return change.ItemChange{Before: base, After: theirs}.Onto(ours, nil)
		},
	}
}

func checkPipelineFiles(files change.Files) error {
	if _, ok := files[change.CodeFile]; !ok {
		return Refuse(Invalid, "A pipeline needs the file %s.", change.CodeFile)
	}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if name != change.CodeFile && name != change.LayoutFile && name != change.ChartsFile {
			return Refuse(Invalid, "A pipeline holds only %s, %s and %s, not %q.", change.CodeFile, change.LayoutFile, change.ChartsFile, name)
		}
	}
	return nil
}

// checkFiles refuses what cannot be a version of a pipeline.
func checkFiles(files change.Files) error {
	return KindRules{Kind: PipelineKind, Check: checkPipelineFiles}.check(files)
}

// withLayout carries step ids and positions over to an edit that comes without them.
func withLayout(before, after change.Files) change.Files {
	switch {
	case before == nil:
		return change.Open(after, check.Options{}).Files()
	case after[change.LayoutFile] == "":
		return change.Open(before, check.Options{}).Edited(after).Files()
	}
	return after
}

func firstComment(files change.Files) string {
	line, _, _ := strings.Cut(files[change.CodeFile], "\n")
	if comment, found := strings.CutPrefix(line, "#"); found {
		return comment
	}
	return ""
}

func describePipeline(before, after change.Files) string {
	switch sameCode := before[change.CodeFile] == after[change.CodeFile]; {
	case sameCode && before[change.ChartsFile] != after[change.ChartsFile]:
		return "edits the charts"
	case sameCode && !maps.Equal(before, after):
		return "rearranges the canvas"
	}
	return change.Compare(change.Open(before, check.Options{}), change.Open(after, check.Options{})).Summary
}

// preparePipeline checks the code against the data as it is now.
func (s *Service) preparePipeline(ctx context.Context, candidate Candidate) (prepared Prepared, err error) {
	if err := s.allowsPipeline(candidate.Caller, candidate.Files); err != nil {
		return prepared, err
	}
	free, err := s.previewSlots.take(ctx)
	if err != nil {
		return prepared, err
	}
	defer free()
	checked, err := s.runner.Check(ctx, s.request(candidate.Caller, candidate.Files[change.CodeFile], nil))
	if err != nil {
		return Prepared{Problems: []string{"it could not be checked: " + err.Error()}}, ctx.Err()
	}
	for _, found := range checked.Program.Diagnostics {
		if found.Severity == diag.Error {
			prepared.Problems = append(prepared.Problems, found.Message.String())
		}
	}
	return prepared, nil
}

// checkAddsNoError judges both sides by the data as it is now, and returns the facts of the new side.
func (s *Service) checkAddsNoError(ctx context.Context, caller Caller, current Item, files change.Files) (plan.Facts, error) {
	old, err := s.runner.Check(ctx, s.request(caller, current.Files[change.CodeFile], current.Facts))
	if err != nil {
		return nil, err
	}
	edited, err := s.runner.Check(ctx, s.request(caller, files[change.CodeFile], union(current.Facts, old.Facts)))
	if err != nil {
		return nil, err
	}
	before := change.Open(current.Files, check.Options{Facts: union(old.Facts, edited.Facts)})
	if added := change.NewErrors(before, before.Edited(files)); len(added) > 0 {
		return nil, Refuse(AddsErrors, "The change cannot be accepted, because it adds an error: %s.", added[0].Message)
	}
	return edited.Facts, nil
}
