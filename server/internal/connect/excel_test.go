package connect_test

import (
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"headrace/server/internal/connect"
	"headrace/shared/plan"
)

type sheet struct {
	name string
	rows [][]any
}

// formatted is a number with a format.
type formatted struct {
	number float64
	code   string
}

func (f folder) writeBook(adjust func(*excelize.File) error, sheets ...sheet) {
	f.Helper()
	book := excelize.NewFile()
	f.must(book.SetSheetName("Sheet1", sheets[0].name))
	for _, s := range sheets {
		_, err := book.NewSheet(s.name)
		f.must(err)
		for y, row := range s.rows {
			for x, value := range row {
				at := string(rune('A'+x)) + strconv.Itoa(y+1)
				if cell, ok := value.(formatted); ok {
					style, err := book.NewStyle(&excelize.Style{CustomNumFmt: &cell.code})
					f.must(err)
					f.must(book.SetCellStyle(s.name, at, at, style))
					value = cell.number
				}
				f.must(book.SetCellValue(s.name, at, value))
			}
		}
	}
	if adjust != nil {
		f.must(adjust(book))
	}
	f.must(book.SaveAs(filepath.Join(f.Dir, "a.xlsx")))
}

func TestExcelCells(t *testing.T) {
	f := newFolder(t, nil)
	f.writeBook(nil, sheet{"Cover", nil}, sheet{"Data", [][]any{
		{nil, "Report"},
		{},
		{nil, "day", " at ", "zip", "share", "ok", "note"},
		{nil, formatted{46205, "dd/mm/yyyy"}, formatted{0.5, "h:mm"}, formatted{42, "00000"}, formatted{0.125, "0%"}, true, "a_x000D_b"},
		{},
		{nil, formatted{46205.75, "d mmm"}, nil, 12345, formatted{2, `0" days"`}, false, 7},
	}})
	got := f.run(`ff.read_excel("a.xlsx")`)
	f.wantTable(got, `day:Datetime at:Time zip:String share:Float64 ok:Boolean note:String `+
		`["2026-07-02T00:00:00","12:00:00","00042",0.125,true,"a\rb"] ["2026-07-02T18:00:00",null,"12345",2.0,false,"7"]`)
	if want := `sheet_name="Data", skip_rows=2, drop_empty_rows=True`; got.found != want {
		t.Errorf("worked out %s, want %s", got.found, want)
	}
	f.wantTable(f.run(`ff.read_excel("a.xlsx", sheet_id=2, skip_rows=2, columns=["ok", "day"], n_rows=1, schema_overrides={"day": ff.Date})`),
		`ok:Boolean day:Date [true,"2026-07-02"]`)
	f.wantSaid(f.run(`ff.read_excel("a.xlsx", sheet_name="data")`), `its sheets are "Cover", "Data"`)
	if sheets := f.describe(plan.Source{Format: plan.Excel, Path: "a.xlsx"}, connect.Glance).Layout.Sheets; !slices.Equal(sheets, []string{"Cover", "Data"}) {
		t.Errorf("got the sheets %v", sheets)
	}
}

func TestExcelFixes(t *testing.T) {
	header := []any{"city", "n"}
	for name, c := range map[string]struct {
		sheets []sheet
		adjust func(*excelize.File) error
		want   string
	}{
		"a sheet per month": {
			sheets: []sheet{{"Jan", [][]any{header, {"Oslo", 1}}}, {"Feb", [][]any{{"February"}, {"n", "city"}, {2.5, "Lyon"}}}},
			want:   `city:String n:Float64 sheet:String ["Oslo",1.0,"Jan"] ["Lyon",2.5,"Feb"]`,
		},
		"merged cells": {
			sheets: []sheet{{"S", [][]any{header, {"Oslo", 1}, {nil, 2}}}},
			adjust: func(book *excelize.File) error { return book.MergeCell("S", "A2", "A3") },
			want:   `city:String n:Int64 ["Oslo",1] ["Oslo",2]`,
		},
		"a cover sheet":   {sheets: []sheet{{"Notes", [][]any{{"Read me"}}}, {"S", [][]any{header, {"Oslo", 1}}}}, want: `city:String n:Int64 ["Oslo",1]`},
		"error cells":     {sheets: []sheet{{"S", [][]any{header, {"Oslo", 1}, {"Lyon", "#DIV/0!"}}}}, want: `city:String n:Int64 ["Oslo",1] ["Lyon",null]`},
		"numbers as text": {sheets: []sheet{{"S", [][]any{header, {"Oslo", "1"}}}}, want: `city:String n:Int64 ["Oslo",1]`},
		"totals":          {sheets: []sheet{{"S", [][]any{header, {"Oslo", 1}, {}, {"Grand total", 1}}}}, want: `city:String n:Int64 ["Oslo",1]`},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f := newFolder(t, nil)
			f.writeBook(c.adjust, c.sheets...)
			f.wantTable(f.fixed(f.run(`ff.read_excel("a.xlsx")`)), c.want)
		})
	}
}

func TestExcelFormulaWithoutResult(t *testing.T) {
	f := newFolder(t, nil)
	f.writeBook(func(book *excelize.File) error { return book.SetCellFormula("S", "B2", "A2*2") }, sheet{"S", [][]any{{"a", "b"}, {1}}})
	f.wantSaid(f.run(`ff.read_excel("a.xlsx")`), `row 2 has a formula whose result is not stored`)
}

func TestARunWarnsOfTotalsThatEndALargeWorkbook(t *testing.T) {
	f := newFolder(t, nil)
	rows := slices.Repeat([][]any{{strings.Repeat("x", 30_000), 1}}, 150)
	f.writeBook(nil, sheet{"Data", slices.Concat([][]any{{"note", "n"}}, rows, [][]any{{"Total", 150}})})
	if !f.describe(plan.Source{Format: plan.Excel, Path: "a.xlsx"}, connect.Sample).Layout.Guessed {
		t.Fatal("the file is too small to be sampled")
	}
	f.wantSaid(f.run(`ff.read_excel("a.xlsx").select(ff.col("n").sum())`), "seems to be a footer")
}
