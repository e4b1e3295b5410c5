package workspace

import (
	"cmp"
	"context"
	"errors"
	"path"
	"slices"

	"headrace/server/internal/connect"
	"headrace/server/internal/runner"
	"headrace/server/internal/store"
	"headrace/shared/change"
	"headrace/shared/check"
	"headrace/shared/plan"
)

// runsRecalled is how many of a pipeline's latest runs count towards its outputs.
const runsRecalled = 20

// FileUse is a pipeline that reads or writes a data file.
type FileUse struct {
	File     string  `json:"file"`
	Pipeline Summary `json:"pipeline"`
	Writes   bool    `json:"writes"`
}

// Break is an error that a change to a data file would add to a pipeline.
type Break struct {
	Pipeline Summary `json:"pipeline"`
	Node     string  `json:"node,omitempty" doc:"The id of the step at fault."`
	Step     string  `json:"step,omitempty" doc:"Its name, or else its operation."`
	Message  string  `json:"message"`
	Hint     string  `json:"hint,omitempty"`
}

// FileUses lists which pipelines read and write which files, in order of pipeline. Each must be checked, so a page is of pipelines.
func (s *Service) FileUses(ctx context.Context, caller Caller, paging store.OptionalPaging) (uses []FileUse, next string, err error) {
	list, err := s.List(caller, PipelineKind)
	list, next, pageErr := store.PageOf(list, paging, func(pipeline Summary) string { return pipeline.Path + " " + pipeline.ID })
	if err = cmp.Or(err, pageErr); err != nil {
		return nil, "", err
	}
	uses = []FileUse{}
	err = s.eachChecked(ctx, caller, list, func(item Item, checked *runner.Checked) error {
		var read, written []string
		for _, need := range sourceNeeds(checked.Program) {
			read = append(read, s.Folder(caller).Matches(*need.Source)...)
		}
		for _, write := range checked.Program.Writes() {
			if target := write.Op.(*plan.Write).Target; target.Remote == nil {
				written = append(written, path.Clean(target.Path))
			}
		}
		// A run also knows the outputs of a pipeline that is broken now, or whose paths are parameters.
		recent, err := s.Runs(caller, item.ID, runsRecalled)
		if err != nil && !errors.Is(err, errNoItem) {
			return err
		}
		for _, run := range recent {
			for _, output := range run.Written {
				if output.Connection == "" {
					written = append(written, path.Clean(output.Path))
				}
			}
		}
		add := func(names []string, writes bool) {
			slices.Sort(names)
			for _, name := range slices.Compact(names) {
				uses = append(uses, FileUse{File: name, Pipeline: item.Summary, Writes: writes})
			}
		}
		add(read, false)
		add(written, true)
		return nil
	})
	return uses, next, err
}

// eachChecked visits the pipelines, each checked against the data as it is now.
func (s *Service) eachChecked(ctx context.Context, caller Caller, list []Summary, visit func(Item, *runner.Checked) error) error {
	free, err := s.previewSlots.take(ctx)
	if err != nil {
		return err
	}
	defer free()
	for _, summary := range list {
		item, err := s.Get(caller, summary.ID)
		if errors.Is(err, errNoItem) {
			continue
		} else if err != nil {
			return err
		}
		text := item.Files[change.CodeFile]
		request := s.request(caller, text, item.Facts)
		request.FilesOnly = true
		checked, err := s.runner.Check(ctx, request)
		if err != nil { // one pipeline's failure must not hide the others
			checked = &runner.Checked{Program: check.Check(text, check.Options{Facts: item.Facts}), Facts: item.Facts}
		}
		if err := cmp.Or(ctx.Err(), visit(item, checked)); err != nil {
			return err
		}
	}
	return nil
}

func sourceNeeds(program *check.Program) []plan.Need {
	return slices.DeleteFunc(slices.Concat(program.Used, program.Needs), func(need plan.Need) bool { return need.Source == nil })
}

// BrokenWithout lists the errors that deleting a file would add.
func (s *Service) BrokenWithout(ctx context.Context, caller Caller, name string) ([]Break, error) {
	without, err := s.Folder(caller).Without(name)
	if err != nil {
		return nil, explainFileError(name, err)
	}
	_, breaks, err := s.tryFolder(ctx, caller, name, without, connect.Sample)
	return breaks, err
}

// tryFolder checks the pipelines that read a file against a folder in which it differs. It returns
// those pipelines, and the errors that they gain.
func (s *Service) tryFolder(ctx context.Context, caller Caller, name string, changed *connect.Folder, effort connect.Effort) ([]Summary, []Break, error) {
	readers, breaks := []Summary{}, []Break{}
	described := map[string]plan.Fact{}
	list, err := s.List(caller, PipelineKind)
	if err != nil {
		return nil, nil, err
	}
	err = s.eachChecked(ctx, caller, list, func(item Item, now *runner.Checked) error {
		facts, reads := union(now.Facts), false
		for _, need := range sourceNeeds(now.Program) {
			if !slices.Contains(s.Folder(caller).Matches(*need.Source), path.Clean(name)) {
				continue
			}
			if _, known := described[need.Key]; !known {
				fact, err := changed.Describe(ctx, *need.Source, effort)
				if err != nil {
					return err
				}
				described[need.Key] = fact
			}
			facts[need.Key], reads = described[need.Key], true
		}
		if !reads {
			return nil
		}
		readers = append(readers, item.Summary)
		then, err := s.runner.Check(ctx, runner.Request{Folder: changed, FilesOnly: true, Text: item.Files[change.CodeFile], Facts: facts})
		if err != nil {
			breaks = append(breaks, Break{Pipeline: item.Summary, Message: err.Error()})
			return ctx.Err()
		}
		breaks = append(breaks, newBreaks(item, now.Facts, then.Facts)...)
		return nil
	})
	return readers, breaks, err
}

func newBreaks(item Item, now, then plan.Facts) (breaks []Break) {
	before, after := change.Open(item.Files, check.Options{Facts: now}), change.Open(item.Files, check.Options{Facts: then})
	for _, added := range change.NewErrors(before, after) {
		found := Break{Pipeline: item.Summary, Message: added.Message.String(), Hint: added.Hint.String()}
		if node := after.Graph.At(added.Span); node != nil {
			found.Node, found.Step = node.ID, cmp.Or(node.Name, node.Op)
		}
		breaks = append(breaks, found)
	}
	return breaks
}
