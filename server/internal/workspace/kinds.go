package workspace

import (
	"cmp"
	"context"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"headrace/server/internal/store"
	"headrace/shared/change"
)

// Kind is what sort of thing an item is.
type Kind string

// The kinds.
const (
	PipelineKind Kind = "pipeline"
	ScriptKind   Kind = "script"
	WorkflowKind Kind = "workflow"
	AppKind      Kind = "app"
	ScheduleKind Kind = "schedule"
	TriggerKind  Kind = "trigger"
	ResourceKind Kind = "resource"
	VariableKind Kind = "variable"
)

const (
	// maxTextBytes is above what the checker reads, so that overlong code is kept while it is put right.
	maxTextBytes = 4 << 20
	maxItemBytes = 12 << 20
	maxItemFiles = 1000
)

// KindRules is all that the lifecycle knows of a kind. Only Kind is required.
type KindRules struct {
	Kind Kind
	// Blank is what a new item holds if it is given no files.
	Blank change.Files
	// Check refuses files that are not of this kind. A draft may be half typed, so mistakes in them are Prepare's.
	Check func(change.Files) error
	// Allows refuses a caller who may not write such files, even as a draft.
	Allows func(Caller, change.Files) error
	// Complete adds to an edit what follows from it. Before is nil for a new item.
	Complete func(before, after change.Files) change.Files
	// Summary is the line that lists show.
	Summary func(change.Files) string
	// Describe says what an edit did; by default, to which files.
	Describe func(before, after change.Files) string
	// Merge keeps the edits of both sides; by default line by line.
	Merge func(base, ours, theirs change.Files) (change.Files, []change.Conflict)
	// Cosmetic names the files that do not affect a run, which are not searched either.
	Cosmetic []string
	// Private keeps the contents out of searches, through which they could be guessed.
	Private bool
	// MaxReleases, if set, is how many deployed versions are kept, for a kind that programs write.
	MaxReleases int
	// Prepare checks and finishes files before they are deployed. It runs in no transaction.
	Prepare func(context.Context, Candidate) (Prepared, error)
	// Deployed is called in the transaction that deploys, renames, trashes or restores a deployed
	// item. It is never called in a fork, where nothing fires.
	Deployed func(*store.Tx, Deployment) error
	// Follow returns the files with their references to a renamed item updated, or nil if they have none.
	Follow func(change.Files, Move) change.Files
}

// Candidate is an item on its way to being deployed.
type Candidate struct {
	Caller Caller
	Path   string
	Files  change.Files
	// Peer returns another item as it will be once everything that goes with this one is deployed.
	Peer func(kind Kind, path string) (change.Files, bool)
}

// Prepared is what Prepare makes of a Candidate.
type Prepared struct {
	// Files replace the candidate's, unless they are nil.
	Files change.Files
	// Problems stop the deployment, unless its caller allows them.
	Problems []string
}

// Deployment is a change to what is deployed.
type Deployment struct {
	Caller Caller
	ID     string
	// OldPath is set if the item has moved.
	Path, OldPath string
	// Release is nil if the item has gone to the trash.
	Release *Release
	// Fork is the workspace that the change comes from, if that is a fork.
	Fork string
}

// Move is the renaming of an item.
type Move struct {
	Kind     Kind
	From, To string
}

// Register adds a kind. It must be called before the service is used.
func (s *Service) Register(rules KindRules) { s.kinds[rules.Kind] = rules }

func (s *Service) rulesOf(kind Kind) (KindRules, error) {
	rules, known := s.kinds[kind]
	if !known {
		return rules, Refuse(Invalid, "There is no kind of item called %q.", kind)
	}
	return rules, nil
}

func (r KindRules) check(files change.Files) error {
	if len(files) > maxItemFiles {
		return Refuse(TooLarge, "An item can hold at most %d files.", maxItemFiles)
	}
	total := 0
	for _, name := range slices.Sorted(maps.Keys(files)) {
		total += len(files[name])
		switch {
		case !isPlainPath(name) || utf8.RuneCountInString(name) > maxPathLength:
			return Refuse(Invalid, "%q cannot name a file of an item.", name)
		case len(files[name]) > maxTextBytes:
			return Refuse(TooLarge, "%s is larger than %d MB.", name, maxTextBytes>>20)
		case total > maxItemBytes:
			return Refuse(TooLarge, "An item's files can take at most %d MB together.", maxItemBytes>>20)
		}
	}
	if r.Check != nil {
		if err := r.Check(files); err != nil {
			return err
		}
	}
	if len(files) == 0 {
		return Refuse(Invalid, "A %s needs at least one file.", r.Kind)
	}
	return nil
}

// admit is check for files that a caller writes.
func (r KindRules) admit(caller Caller, files change.Files) error {
	if err := r.check(files); err != nil || r.Allows == nil {
		return err
	}
	return r.Allows(caller, files)
}

// Admit refuses files that the caller could not save as an item of a kind.
func (s *Service) Admit(caller Caller, kind Kind, files change.Files) error {
	rules, err := s.rulesOf(kind)
	if err != nil {
		return err
	}
	return cmp.Or(caller.Need(EditItems), rules.admit(caller, files))
}

func isPlainPath(path string) bool {
	return path != "." && fs.ValidPath(path) && !strings.ContainsFunc(path, unicode.IsControl)
}

func (r KindRules) complete(before, after change.Files) change.Files {
	if r.Complete == nil {
		return after
	}
	return r.Complete(before, after)
}

func (r KindRules) summary(files change.Files) string {
	const maxLength = 200
	if r.Summary == nil {
		return ""
	}
	words := []rune(strings.Join(strings.Fields(r.Summary(files)), " "))
	return string(words[:min(len(words), maxLength)])
}

func (r KindRules) describe(before, after change.Files) string {
	switch {
	case before == nil:
		return "created"
	case after == nil:
		return "deleted"
	case r.Describe == nil:
		return change.DescribeFiles(before, after)
	}
	return r.Describe(before, after)
}

// merge applies the edit from base to theirs onto ours.
func (r KindRules) merge(base, ours, theirs change.Files) (change.Files, []change.Conflict) {
	switch {
	case maps.Equal(base, ours):
		return theirs, nil
	case maps.Equal(base, theirs), maps.Equal(ours, theirs):
		return ours, nil
	}
	merge := r.Merge
	if merge == nil || base == nil {
		merge = change.MergeFiles
	}
	files, conflicts := merge(base, ours, theirs)
	if conflicts != nil {
		return files, conflicts
	}
	if err := r.check(files); err != nil {
		return files, []change.Conflict{{Message: "with both edits: " + strings.TrimSuffix(err.Error(), ".")}}
	}
	return files, nil
}

// essential returns the files without the cosmetic ones.
func (r KindRules) essential(files change.Files) change.Files {
	files = maps.Clone(files)
	for _, name := range r.Cosmetic {
		delete(files, name)
	}
	return files
}

// Describe says in words what an edit does to an item of a kind.
func (s *Service) Describe(kind Kind, before, after change.Files) string {
	return s.kinds[kind].describe(before, after)
}
