package connect

import (
	"archive/zip"
	"bufio"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/xuri/nfp"
)

// maxSharedText bounds the part of a workbook that has to be held in memory.
const maxSharedText = 1 << 30

// workbook is what is needed to read an .xlsx file's sheets. excelize is not used for this,
// since it gives a cell's type and format only by loading the whole sheet.
type workbook struct {
	file     dataFile
	sheets   []sheet
	texts    []string
	formats  []numberFormat // by style
	date1904 bool
}

type sheet struct {
	Name  string `xml:"name,attr"`
	State string `xml:"state,attr"`
	ID    string `xml:"id,attr"`
	part  string
}

// numberFormat is what a cell's format says about the meaning of its number.
type numberFormat struct {
	date, clock bool
	zeros       int // the width of a code such as 00042
}

func legacyWorkbook(name string) *problem {
	return fail("legacy-workbook", "%q is a legacy .xls workbook, or one with a password, and cannot be read", name).
		hint("save it as .xlsx, without a password")
}

func openArchive(file dataFile) (*zip.ReadCloser, error) {
	archive, err := zip.OpenReader(file.path)
	if !errors.Is(err, zip.ErrFormat) {
		return archive, err
	}
	if opened, err := os.Open(file.path); err == nil {
		defer opened.Close()
		if startsWith(bufio.NewReader(opened), legacyMagic) {
			return nil, legacyWorkbook(file.name)
		}
	}
	return nil, notWorkbook(file.name)
}

func notWorkbook(name string) *problem {
	if strings.HasSuffix(strings.ToLower(name), ".xls") {
		return legacyWorkbook(name)
	}
	return fail("wrong-format", "%q is not an .xlsx workbook, or is damaged", name).hint("save it as .xlsx, or read text with read_csv")
}

func openWorkbook(file dataFile) (*workbook, error) {
	archive, err := openArchive(file)
	if err != nil {
		return nil, err
	}
	defer archive.Close()
	var book struct {
		Properties struct {
			Date1904 bool `xml:"date1904,attr"`
		} `xml:"workbookPr"`
		Sheets []sheet `xml:"sheets>sheet"`
	}
	var links struct {
		All []struct {
			ID     string `xml:"Id,attr"`
			Type   string `xml:"Type,attr"`
			Target string `xml:"Target,attr"`
		} `xml:"Relationship"`
	}
	if errors.Join(decodePart(archive, "xl/workbook.xml", &book), decodePart(archive, "xl/_rels/workbook.xml.rels", &links)) != nil {
		return nil, notWorkbook(file.name)
	}
	w := &workbook{file: file, date1904: book.Properties.Date1904}
	for _, link := range links.All {
		part, absolute := strings.CutPrefix(link.Target, "/")
		if !absolute {
			part = path.Join("xl", part)
		}
		switch at := slices.IndexFunc(book.Sheets, func(s sheet) bool { return s.ID == link.ID }); path.Base(link.Type) {
		case "worksheet":
			if at >= 0 {
				book.Sheets[at].part = part
			}
		case "sharedStrings":
			err = w.readTexts(archive, part)
		case "styles":
			err = w.readFormats(archive, part)
		}
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, notWorkbook(file.name)
		}
	}
	if w.sheets = slices.DeleteFunc(book.Sheets, func(s sheet) bool { return s.part == "" }); len(w.sheets) == 0 {
		return nil, notWorkbook(file.name)
	}
	return w, nil
}

func decodePart(archive fs.FS, name string, into any) error {
	part, err := archive.Open(name)
	if err != nil {
		return err
	}
	defer part.Close()
	return xml.NewDecoder(io.LimitReader(part, maxSharedText)).Decode(into)
}

func (w *workbook) readTexts(archive fs.FS, name string) error {
	var shared struct {
		Items []richText `xml:"si"`
	}
	err := decodePart(archive, name, &shared)
	w.texts = mapped(shared.Items, richText.String)
	return err
}

// richText is a text, whole or in runs that differ in style.
type richText struct {
	Text string   `xml:"t"`
	Runs []string `xml:"r>t"`
}

// String undoes the format's escapes, such as _x000D_ for a carriage return.
func (t richText) String() string {
	rest := t.Text + strings.Join(t.Runs, "")
	if !strings.Contains(rest, "_x") {
		return rest
	}
	const escape = len("_x000D_")
	var text strings.Builder
	for rest != "" {
		var code rune
		if strings.HasPrefix(rest, "_x") && len(rest) >= escape && rest[escape-1] == '_' {
			if _, err := fmt.Sscanf(rest[:escape], "_x%4X_", &code); err == nil {
				text.WriteRune(code)
				rest = rest[escape:]
				continue
			}
		}
		text.WriteByte(rest[0])
		rest = rest[1:]
	}
	return text.String()
}

func (w *workbook) readFormats(archive fs.FS, name string) error {
	type format struct {
		ID   int    `xml:"numFmtId,attr"`
		Code string `xml:"formatCode,attr"`
	}
	var styles struct {
		Custom []format `xml:"numFmts>numFmt"`
		Cells  []format `xml:"cellXfs>xf"`
	}
	err := decodePart(archive, name, &styles)
	custom := map[int]numberFormat{}
	for _, format := range styles.Custom {
		custom[format.ID] = parseNumberFormat(format.Code)
	}
	for _, style := range styles.Cells {
		format, ok := custom[style.ID]
		if !ok {
			format = builtInFormat(style.ID)
		}
		w.formats = append(w.formats, format)
	}
	return err
}

// builtInFormat knows the ids of ECMA-376 part 1, section 18.8.30, with the East Asian dates.
func builtInFormat(id int) numberFormat {
	return numberFormat{
		date:  id >= 14 && id <= 17 || id == 22 || id >= 27 && id <= 31 || id == 36 || id >= 50 && id <= 58,
		clock: id >= 18 && id <= 21 || id >= 32 && id <= 35 || id == 45 || id == 47,
	}
}

func parseNumberFormat(code string) numberFormat {
	if len(code) > 1 && strings.Trim(code, "0") == "" {
		return numberFormat{zeros: len(code)}
	}
	var codes strings.Builder
	parser := nfp.NumberFormatParser()
	for _, section := range parser.Parse(code) {
		for _, token := range section.Items {
			if token.TType == nfp.TokenTypeElapsedDateTimes {
				return numberFormat{} // a length of time, which stays a number of days
			}
			if token.TType == nfp.TokenTypeDateTimes {
				codes.WriteString(token.TValue)
			}
		}
	}
	letters := strings.ToLower(codes.String())
	clock := strings.ContainsAny(letters, "hs")
	return numberFormat{date: strings.ContainsAny(letters, "yd") || letters != "" && !clock, clock: clock}
}
