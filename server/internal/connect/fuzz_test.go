package connect

import (
	"archive/zip"
	"bytes"
	"encoding/csv"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"headrace/shared/plan"
)

// FuzzCSVRows holds that where encoding/csv reads a text, we read the same cells.
func FuzzCSVRows(f *testing.F) {
	for _, text := range []string{"a,b\n1,2\n", "\"a\"\"b\",\"c\nd\"\n\n,\n", "a,\"b", "\"\"\n x ,\"y\" \r\n"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		rows := newCSVRows(&textFile{Reader: strings.NewReader(text)}, dialect{separator: ",", quote: `"`}, 0)
		var got [][]string
		next, err := rows.next()
		for ; err == nil; next, err = rows.next() {
			if len(next.cells) > 1 || !next.cells[0].isNull() { // the other reader hides empty lines
				got = append(got, mapped(next.cells, func(c cell) string { return c.text }))
			}
		}
		peer := csv.NewReader(strings.NewReader(text))
		peer.FieldsPerRecord = -1
		want, refused := peer.ReadAll()
		alike := refused == nil && utf8.ValidString(text) && !strings.ContainsAny(text, "\r\x00")
		if alike && (!errors.Is(err, io.EOF) || !slices.EqualFunc(got, want, slices.Equal)) {
			t.Fatalf("got %q, %v; want %q", got, err, want)
		}
	})
}

// describeSoundly holds that a file is either refused with a reason, or has columns whose names differ.
func describeSoundly(t *testing.T, folder Folder, source plan.Source, content []byte) {
	source.Path = "data"
	file := filepath.Join(folder.Dir, source.Path)
	if err := os.WriteFile(file, content, 0o600); err != nil {
		t.Fatal(err)
	}
	defer os.Remove(file)
	fact, err := folder.Describe(t.Context(), source, Whole)
	if err != nil {
		t.Fatalf("a bad file must give a diagnostic, not %v", err)
	}
	var names []string
	for _, column := range fact.Columns {
		if slices.Contains(names, column.Name) || !utf8.ValidString(column.Name) {
			t.Fatalf("column %q follows %q", column.Name, names)
		}
		names = append(names, column.Name)
	}
}

func FuzzDescribeCSV(f *testing.F) {
	for _, text := range []string{
		"Report\n\nid;amount;day\n1;1.234,5;31.01.2024\n2;N/A;01.02.2024 09:30\nTotal;;\n",
		"a,a,,a_1\n$5,(5),5%,\"January 31, 2024\"\n00042,1e3,true,2024-01-31T09:30:00+01:00\n", "\xff\xfea\x00\t\x00b\x00",
	} {
		f.Add([]byte(text))
	}
	folder := Folder{Dir: f.TempDir()}
	f.Fuzz(func(t *testing.T, content []byte) { describeSoundly(t, folder, plan.Source{Format: plan.CSV}, content) })
}

func FuzzDescribeJSON(f *testing.F) {
	f.Add([]byte(`[{"a": 1, "b": [1.5, null], "c": {"d": "x"}}, {"a": "one", "c": {"e": []}}]`))
	f.Add([]byte("{\"a\": 18446744073709551616}\n{\"A\": true, \"\": {}}\n"))
	folder := Folder{Dir: f.TempDir()}
	f.Fuzz(func(t *testing.T, content []byte) {
		describeSoundly(t, folder, plan.Source{Format: plan.JSON}, content)
	})
}

// FuzzDescribeWorkbook varies the parts of a workbook, since varying the archive would only break its checksums.
func FuzzDescribeWorkbook(f *testing.F) {
	f.Add(`<sheetData><row r="1"><c r="A1" t="s"><v>0</v></c><c t="inlineStr"><is><t>day</t></is></c></row>`+
		`<row r="3"><c r="A3" t="b"><f/><v>1</v></c><c r="B3" s="0"><v>45000.5</v></c></row></sheetData><mergeCell ref="A3:A4"/>`,
		`<si><r><t>a_x000D_</t></r></si>`, `[$-409]d/m/yy\ h:mm;@`, true)
	folder := Folder{Dir: f.TempDir()}
	f.Fuzz(func(t *testing.T, sheet, texts, format string, fillMerged bool) {
		var content bytes.Buffer
		archive := zip.NewWriter(&content)
		for name, text := range map[string]string{
			"workbook.xml": `<sheets><sheet name="Data" id="1"/></sheets>`,
			"_rels/workbook.xml.rels": `<Relationship Id="1" Type="worksheet" Target="sheet.xml"/>` +
				`<Relationship Type="sharedStrings" Target="texts.xml"/><Relationship Type="styles" Target="styles.xml"/>`,
			"sheet.xml": sheet, "texts.xml": texts,
			"styles.xml": `<numFmts><numFmt numFmtId="164" formatCode='` + format + `'/></numFmts><cellXfs><xf numFmtId="164"/></cellXfs>`,
		} {
			part, _ := archive.CreateHeader(&zip.FileHeader{Name: "xl/" + name}) // it writes to memory
			_, _ = io.WriteString(part, "<part>"+text+"</part>")
		}
		_ = archive.Close()
		describeSoundly(t, folder, plan.Source{Format: plan.Excel, FillMerged: fillMerged}, content.Bytes())
	})
}
