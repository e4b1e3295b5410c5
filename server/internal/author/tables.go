package author

import (
	"context"
	"fmt"
	"runtime"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"headrace/server/internal/agent"
	"headrace/server/internal/connect"
	"headrace/shared/plan"
)

// A larger folder has only its likeliest files opened, and a larger workbook its first sheets.
const (
	maxOpened = 500
	maxSheets = 24
)

// FolderIndex lists a folder's tables with their columns. It remembers the files of its last listing.
type FolderIndex struct {
	mu    sync.Mutex
	known map[fileVersion][]agent.Table
}

type fileVersion struct{ dir, name, stamp string }

// Tables opens the files that a request is likeliest to be about.
func (c *FolderIndex) Tables(ctx context.Context, folder *connect.Folder, request string) ([]agent.Table, error) {
	files, err := folder.List()
	if err != nil {
		return nil, fmt.Errorf("listing the data files: %w", err)
	}
	names := make([]string, len(files))
	for i, file := range files {
		names[i] = file.Name
	}
	likely := agent.Likeliest(request, names, maxOpened)

	c.mu.Lock()
	earlier := c.known
	c.mu.Unlock()
	known := map[fileVersion][]agent.Table{}
	found := make([][]agent.Table, len(files))
	versions := map[int]fileVersion{}
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, file := range files {
		if !slices.Contains(likely, file.Name) {
			found[i] = []agent.Table{{File: file.Name, Format: file.Format}}
			continue
		}
		source := plan.Source{Format: file.Format, Path: file.Name, NoGlob: true}
		versions[i] = fileVersion{folder.Dir, file.Name, folder.Stamp(source)}
		if found[i] = earlier[versions[i]]; found[i] == nil {
			group.Go(func() (err error) {
				found[i], err = glance(ctx, folder, source)
				return err
			})
		}
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	for i, version := range versions {
		known[version] = found[i]
	}
	c.mu.Lock()
	c.known = known
	c.mu.Unlock()
	return slices.Concat(found...), nil
}

// glance returns a file's table, or one for each sheet. A file that cannot be read is
// listed without columns; the checker says why if a step reads it.
func glance(ctx context.Context, folder *connect.Folder, source plan.Source) ([]agent.Table, error) {
	first, err := folder.Describe(ctx, source, connect.Glance)
	if err != nil || first.Layout == nil || len(first.Layout.Sheets) < 2 {
		hasHeaderRow := source.Format == plan.CSV || source.Format == plan.Excel
		return []agent.Table{{File: source.Path, Format: source.Format, HasHeaderRow: hasHeaderRow, Columns: first.Columns}}, err
	}
	tables := make([]agent.Table, len(first.Layout.Sheets))
	for i, sheet := range first.Layout.Sheets {
		tables[i] = agent.Table{File: source.Path, Format: source.Format, Sheet: sheet, HasHeaderRow: true}
		if i < maxSheets {
			source.Sheet = sheet
			fact, err := folder.Describe(ctx, source, connect.Glance)
			if err != nil {
				return nil, err
			}
			tables[i].Columns = fact.Columns
		}
	}
	return tables, nil
}
