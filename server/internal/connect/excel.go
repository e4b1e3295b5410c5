package connect

import (
	"slices"

	"headrace/shared/diag"
	"headrace/shared/plan"
	"headrace/shared/types"
)

// excelGrid prepares to read the sheets that a source asks for, in each of its workbooks.
func excelGrid(source plan.Source, files []dataFile) (*grid, error) {
	g := &grid{source: source}
	for i, file := range files {
		book, err := openWorkbook(file)
		if err != nil {
			return nil, asProblem(err, file.name)
		}
		chosen, err := book.choose(source)
		if err != nil {
			return nil, err
		}
		sheets := []sheet{chosen}
		named := source.Sheet != "" || source.SheetID != 0
		if source.StackSheets != "" || !named && i == 0 {
			alike := book.sheetsLike(chosen, source)
			if source.StackSheets != "" {
				sheets = alike
			}
			g.adviseSheets(book, chosen, alike)
		}
		if i == 0 {
			g.layout.Sheets = sheetNames(book.sheets)
			if !named && source.StackSheets == "" && chosen != book.sheets[0] {
				g.found("sheet_name", literal(chosen.Name, false))
			}
			if err := g.adviseMerges(book, chosen); err != nil {
				return nil, err
			}
		}
		for _, s := range sheets {
			g.parts = append(g.parts, part{place: place{file: file.name, sheet: s.Name}, open: func() (rowReader, error) { return g.openSheet(book, s) }})
		}
	}
	return g, nil
}

func sheetNames(sheets []sheet) []string {
	return mapped(sheets, func(s sheet) string { return s.Name })
}

func (g *grid) openSheet(book *workbook, s sheet) (rowReader, error) {
	var merges []merge
	if g.source.FillMerged {
		var err error
		if merges, err = book.mergesOf(s); err != nil {
			return nil, err
		}
	}
	rows, err := book.openSheet(s)
	if err != nil {
		return nil, err
	}
	rows.merges = merges
	rows.unsaved = func(at place) {
		g.warn(warn("unsaved-formula", "%s has a formula whose result is not stored in the file, and is read as null", at).
			hint("open the workbook in a spreadsheet program and save it"))
		rows.unsaved = nil
	}
	return rows, nil
}

// choose returns the sheet that a source names, or else the first that is visible and has a table.
func (w *workbook) choose(source plan.Source) (sheet, error) {
	names := sheetNames(w.sheets)
	switch at := slices.Index(names, source.Sheet); {
	case source.SheetID > len(names):
		return sheet{}, fail("unknown-sheet", "%q has only %s sheets", w.file.name, len(names)).blame("sheet_id")
	case source.SheetID > 0:
		return w.sheets[source.SheetID-1], nil
	case at >= 0:
		return w.sheets[at], nil
	case source.Sheet != "":
		unknown := fail("unknown-sheet", "no sheet %q in %q", source.Sheet, w.file.name).blame("sheet_name")
		unknown = unknown.hint("its sheets are %s", diag.Join(mapped(names, func(name string) diag.Text { return literal(name, false) }), ", "))
		if nearest := diag.Nearest(source.Sheet, names); nearest >= 0 {
			unknown.Remedies = append(unknown.Remedies, argument("sheet_name", literal(names[nearest], false)))
		}
		return sheet{}, unknown
	}
	at := slices.IndexFunc(w.sheets, func(s sheet) bool { return s.isVisible() && w.headerOf(s, source) != nil })
	return w.sheets[max(at, 0)], nil
}

func (s sheet) isVisible() bool { return s.State == "" || s.State == "visible" }

// headerOf returns a sheet's column names, sorted, or nil if it has none.
func (w *workbook) headerOf(s sheet, source plan.Source) []string {
	rows, err := w.openSheet(s)
	if err != nil {
		return nil
	}
	defer rows.Close()
	head, _, _ := readHead(rows, or(source.SkipRows, 0))
	if head = fromHeader(head, source); len(head) == 0 {
		return nil
	}
	found, _ := splitHeader(head, source, 0)
	return slices.Sorted(slices.Values(types.Schema{Columns: found.columns}.Names()))
}

// sheetsLike returns the chosen sheet and the visible ones with the same columns.
func (w *workbook) sheetsLike(chosen sheet, source plan.Source) []sheet {
	header := w.headerOf(chosen, source)
	return slices.DeleteFunc(slices.Clone(w.sheets), func(s sheet) bool {
		return s != chosen && (!s.isVisible() || !slices.Equal(w.headerOf(s, source), header))
	})
}

// adviseSheets warns of sheets that are left out though they may belong to the table.
func (g *grid) adviseSheets(book *workbook, chosen sheet, alike []sheet) {
	at := place{file: book.file.name, sheet: chosen.Name}
	if g.source.StackSheets == "" {
		if len(alike) > 1 {
			g.warn(warn("more-sheets", "only %s is read, but %s sheets have these columns", at, len(alike)).
				offer("stack_sheets", `"sheet"`, "to read them all").offer("sheet_name", literal(chosen.Name, false), "for this one alone"))
		} else if len(book.headerOf(chosen, g.source)) == 1 {
			isTable := func(s sheet) bool { return s.isVisible() && len(book.headerOf(s, g.source)) > 1 }
			if other := slices.IndexFunc(book.sheets, isTable); other >= 0 {
				g.warn(warn("notes-sheet", "%s is read, but has one column and may be a cover sheet", at).
					offer("sheet_name", literal(book.sheets[other].Name, false), "to read the next table"))
			}
		}
		return
	}
	others := slices.DeleteFunc(slices.Clone(book.sheets), func(s sheet) bool { return slices.Contains(alike, s) })
	if len(others) > 0 {
		g.warn(warn("sheets-left-out", "the sheets %s are left out: they are hidden, or their columns differ from those of %s", literals(sheetNames(others), false), at))
	}
}

// adviseMerges warns of cells merged across rows, whose value only the first row gets.
// Finding them takes a pass over the sheet, which large workbooks, being exports, are spared.
func (g *grid) adviseMerges(book *workbook, s sheet) error {
	const largestChecked = 1 << 20
	if g.source.FillMerged || book.file.info.Size() > largestChecked {
		return nil
	}
	merges, err := book.mergesOf(s)
	if len(merges) > 0 {
		if last := merges[len(merges)-1]; last.bottom > last.top && last.top > or(g.source.SkipRows, 0)+1 {
			g.warn(warn("merged-cells", "%s has cells merged across rows, and only the first row gets the value", place{file: book.file.name, sheet: s.Name, line: last.top}).
				offer("fill_merged", "True", "to repeat it"))
		}
	}
	return err
}
