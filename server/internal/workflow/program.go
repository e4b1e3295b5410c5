package workflow

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"headrace/server/internal/store"
	"headrace/shared/diag"
	"headrace/shared/openflow"
)

const programsKept = 128

// A workflow's files are stored once, under their digest, for as long as any run has used them.
const (
	sources    = store.Bucket[map[string]string]("workflow_sources")
	sourceUses = store.Bucket[int]("workflow_source_uses")
	runSources = store.Bucket[bool]("workflow_run_sources") // by run and digest
)

// program is a parsed workflow. Runs share it, and never change it.
type program struct {
	*openflow.Flow
	source     string
	files      map[string]string
	parameters []openflow.Parameter
	faults     []openflow.Diagnostic // those that leave its meaning in doubt
}

// Blocks reports whether a diagnostic keeps a workflow from starting. With any other it runs as it
// would in Windmill: a misplaced option does nothing, and a broken expression fails its step.
func Blocks(d openflow.Diagnostic) bool {
	return d.Severity == diag.Error && !slices.Contains([]string{
		"misplaced-option", "misspelt-option", "unknown-step", "later-step", "unknown-name", "javascript", "missing-input", "cannot-run",
	}, d.Code)
}

func (e *Engine) compile(files map[string]string) *program {
	var parts []string
	for _, name := range slices.Sorted(maps.Keys(files)) {
		parts = append(parts, name, files[name])
	}
	source := digest(parts...)
	if p, found := e.programs.Get(source); found {
		return p
	}
	flow, parsed := openflow.Parse(files)
	p := &program{Flow: flow, source: source, files: maps.Clone(files)}
	p.parameters, _ = openflow.Parameters(flow.Schema)
	p.faults = slices.DeleteFunc(openflow.Merge(parsed, openflow.Check(flow, openflow.Facts{})), func(d openflow.Diagnostic) bool {
		step := flow.Step(d.Step)
		return !Blocks(d) || d.Code == "unsupported" && step != nil && step.Mock != nil
	})
	e.programs.Add(source, p)
	return p
}

func (e *Engine) storedProgram(source string) (p *program, err error) {
	if p, found := e.programs.Get(source); found {
		return p, nil
	}
	var files map[string]string
	err = e.config.Store.View(func(tx *store.Tx) error {
		files, _, err = sources.Get(tx, store.Key(source))
		return err
	})
	return e.compile(files), err
}

// runnable returns the first fault, leaving out those in steps that flow, a part of the program, does not have.
func (p *program) runnable(flow *openflow.Flow) error {
	for _, fault := range p.faults {
		if fault.Step == "" || flow.Step(fault.Step) != nil {
			line, _ := diag.Position(p.Text, fault.Span.Start)
			return refuse(ErrInvalid, "%s, line %d: %s", openflow.File, line, fault.Message)
		}
	}
	return nil
}

// adopt makes files those of a new run.
func (e *Engine) adopt(tx *store.Tx, h *header, files map[string]string) (*program, error) {
	if _, taken, err := headers.Get(tx, store.Key(h.ID)); err != nil || taken || h.ID == "" {
		return nil, errors.Join(err, refuse(ErrConflict, "%q cannot be the id of a new run", h.ID))
	}
	p := e.compile(files)
	flow, err := h.part(p.Flow)
	if err != nil {
		flow = p.Flow // a fault may be why the step is missing
	}
	if err = errors.Join(p.runnable(flow), err); err != nil {
		return nil, err
	}
	h.Source = p.source
	return p, retainSource(tx, h.ID, p.source, p.files)
}

// retainSource needs files only if no run has the source yet.
func retainSource(tx *store.Tx, run, source string, files map[string]string) error {
	if _, found, err := runSources.Get(tx, store.KeyOf(run, source)); err != nil || found {
		return err
	}
	uses, _, err := sourceUses.Get(tx, store.Key(source))
	if err == nil && uses == 0 {
		err = sources.Put(tx, store.Key(source), files)
	}
	return errors.Join(err, sourceUses.Put(tx, store.Key(source), uses+1), runSources.Put(tx, store.KeyOf(run, source), true))
}

func releaseSources(tx *store.Tx, run string) error {
	for _, key := range runSources.Keys(tx, store.Key(run)) {
		source := store.Key(key.Parts()[1])
		uses, _, err := sourceUses.Get(tx, source)
		if uses > 1 {
			err = errors.Join(err, sourceUses.Put(tx, source, uses-1))
		} else {
			err = errors.Join(err, sourceUses.Delete(tx, source), sources.Delete(tx, source))
		}
		if err = errors.Join(err, runSources.Delete(tx, key)); err != nil {
			return fmt.Errorf("releasing a workflow's files: %w", err)
		}
	}
	return nil
}
