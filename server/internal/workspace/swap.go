package workspace

import (
	"context"
	"crypto/rand"
	"slices"
	"time"

	"headrace/server/internal/connect"
	"headrace/shared/plan"
	"headrace/shared/types"
)

const (
	// swapLife is how long a replacement waits to be confirmed.
	swapLife = time.Hour
	// largestReadWhole bounds, in bytes, the files whose types a swap takes from every row.
	largestReadWhole = 256 << 20
)

// Swap is what replacing a data file would do. Nothing is overwritten until it is confirmed.
type Swap struct {
	ID       string        `json:"id"`
	File     connect.File  `json:"file" doc:"The file as it would be."`
	Tables   []TableChange `json:"tables" doc:"One for each sheet of a workbook, and otherwise one. There is none if either file cannot be read."`
	Problems []string      `json:"problems" doc:"What is wrong with the new file."`
	Readers  []Summary     `json:"readers" doc:"The pipelines that read the file."`
	Breaks   []Break       `json:"breaks"`
	Sampled  bool          `json:"sampled" doc:"Types and row counts come from the start of the files."`
}

// TableChange compares a table in a file with the one that would replace it.
type TableChange struct {
	Sheet      string         `json:"sheet,omitempty"`
	RowsBefore int64          `json:"rows_before"`
	RowsAfter  int64          `json:"rows_after"`
	Added      []types.Column `json:"added"`
	Lost       []types.Column `json:"lost"`
	Retyped    []Retyped      `json:"retyped"`
}

// Retyped is a column whose type changes.
type Retyped struct {
	Name   string     `json:"name"`
	Before types.Type `json:"before"`
	After  types.Type `json:"after"`
}

type pendingSwap struct {
	staged   *connect.Staged
	replaces connect.File
	expiry   *time.Timer
}

// StartSwap takes in a replacement for the named file, and works out what it would change.
// The upload's own name only tells its format.
func (s *Service) StartSwap(ctx context.Context, caller Caller, name string, upload Upload) (Swap, error) {
	old, err := s.Folder(caller).Stat(name)
	switch format := plan.FormatOf(upload.Name); {
	case err != nil:
		return Swap{}, explainFileError(name, err)
	case upload.Size > MaxUploadBytes:
		return Swap{}, errUploadTooLarge
	case format != "" && !connect.SameFamily(format, old.Format):
		return Swap{}, Refuse(Invalid, "%q cannot replace %q, since one is %s and the other %s. Upload it as a new file, and point the steps at it.",
			upload.Name, name, format, old.Format)
	}
	staged, err := s.Folder(caller).Stage(name, &meter{Reader: upload.Content})
	if err != nil {
		return Swap{}, explainFileError(name, err)
	}
	swap, err := s.describeSwap(ctx, caller, old, staged.Folder())
	if err != nil {
		staged.Discard()
		return Swap{}, err
	}
	id := rand.Text()
	s.mu.Lock()
	defer s.mu.Unlock()
	s.swaps[caller.Key(id)] = &pendingSwap{staged, old, time.AfterFunc(swapLife, func() { s.CancelSwap(caller, id) })}
	swap.ID = id
	return swap, nil
}

func (s *Service) describeSwap(ctx context.Context, caller Caller, old connect.File, changed *connect.Folder) (swap Swap, err error) {
	if swap.File, err = changed.Stat(old.Name); err != nil {
		return Swap{}, err
	}
	source, err := s.sourceOf(caller, old.Name)
	if err != nil {
		return Swap{}, err
	}
	effort := connect.Whole
	if swap.Sampled = max(old.Size, swap.File.Size) > largestReadWhole; swap.Sampled {
		effort = connect.Sample
	}
	describe := func(folder *connect.Folder, sheet string) plan.Fact {
		source.Sheet = sheet
		fact, _ := folder.Describe(ctx, source, effort) // the only error is the context's, which tryFolder meets too
		return fact
	}
	before, after := describe(s.Folder(caller), ""), describe(changed, "")
	swap.Problems, swap.Tables = problemsOf(after), []TableChange{compareTables("", before, after)}
	if before.Layout == nil || after.Layout == nil {
		swap.Tables = []TableChange{}
	} else if sheets := sheetsOf(before); len(sheets) > 1 || len(sheetsOf(after)) > 1 {
		swap.Tables = nil
		for _, sheet := range slices.Concat(sheets, sheetsOf(after)) {
			if !slices.ContainsFunc(swap.Tables, func(table TableChange) bool { return table.Sheet == sheet }) {
				swap.Tables = append(swap.Tables, compareTables(sheet, describe(s.Folder(caller), sheet), describe(changed, sheet)))
			}
		}
	}
	swap.Readers, swap.Breaks, err = s.tryFolder(ctx, caller, old.Name, changed, effort)
	return swap, err
}

func compareTables(sheet string, before, after plan.Fact) TableChange {
	table := TableChange{Sheet: sheet, RowsBefore: before.Size, RowsAfter: after.Size, Added: []types.Column{}, Lost: []types.Column{}, Retyped: []Retyped{}}
	unmatched := map[string]types.Type{}
	for _, column := range before.Columns {
		unmatched[column.Name] = column.Type
	}
	for _, column := range after.Columns {
		if was, had := unmatched[column.Name]; !had {
			table.Added = append(table.Added, column)
		} else if !was.Equal(column.Type) {
			table.Retyped = append(table.Retyped, Retyped{column.Name, was, column.Type})
		}
		delete(unmatched, column.Name)
	}
	for _, column := range before.Columns {
		if _, lost := unmatched[column.Name]; lost {
			table.Lost = append(table.Lost, column)
		}
	}
	return table
}

// ConfirmSwap puts a replacement in place, unless the file has changed since the two were compared.
func (s *Service) ConfirmSwap(caller Caller, id string) (connect.File, error) {
	swap := s.takeSwap(caller, id)
	if swap == nil {
		return connect.File{}, Refuse(NotFound, "That upload is no longer waiting; choose the file again.")
	}
	defer swap.staged.Discard()
	name := swap.replaces.Name
	if now, err := s.Folder(caller).Stat(name); err == nil && (now.Size != swap.replaces.Size || !now.Modified.Equal(swap.replaces.Modified)) {
		return connect.File{}, Refuse(Conflict, "%q has changed since it was compared, so it was not replaced; choose the file again.", name)
	}
	if err := swap.staged.Commit(true); err != nil {
		return connect.File{}, err
	}
	if err := s.fileChanged(caller, "replace file", name); err != nil {
		return connect.File{}, err
	}
	return s.Folder(caller).Stat(name)
}

// CancelSwap drops a replacement, if it is still waiting.
func (s *Service) CancelSwap(caller Caller, id string) {
	if swap := s.takeSwap(caller, id); swap != nil {
		swap.staged.Discard()
	}
}

func (s *Service) takeSwap(caller Caller, id string) *pendingSwap {
	s.mu.Lock()
	defer s.mu.Unlock()
	swap := s.swaps[caller.Key(id)]
	if swap != nil {
		swap.expiry.Stop()
		delete(s.swaps, caller.Key(id))
	}
	return swap
}
