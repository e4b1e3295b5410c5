package connect

import (
	"bufio"
	"compress/gzip"
	"io"
	"os"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/ianaindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// The first bytes of files that are not plain UTF-8.
const (
	gzipMagic    = "\x1f\x8b"
	zipMagic     = "PK\x03\x04"
	legacyMagic  = "\xd0\xcf\x11\xe0"
	parquetMagic = "PAR1"
)

const lossyUTF8 = "utf8-lossy"

// textFile yields a file's text as UTF-8, without a byte-order mark.
type textFile struct {
	io.Reader
	io.Closer
	name     string
	encoding string
	gzipped  bool
	decoded  bool // the bytes in the file are not UTF-8
}

func openText(file dataFile, encodingName string) (*textFile, error) {
	named, err := encodingNamed(encodingName)
	if err != nil {
		return nil, err
	}
	opened, err := os.Open(file.path)
	if err != nil {
		return nil, err
	}
	text := &textFile{Closer: opened, name: file.name, encoding: encodingName}
	bytes := bufio.NewReader(opened)
	if text.gzipped = startsWith(bytes, gzipMagic); text.gzipped {
		unzipped, err := gzip.NewReader(bytes)
		if err != nil {
			opened.Close()
			return nil, err
		}
		bytes = bufio.NewReader(unzipped)
	}
	if wrong := notText(bytes, file.name); wrong != nil {
		opened.Close()
		return nil, wrong
	}
	text.decoded = named != encoding.Nop || startsWith(bytes, "\xff\xfe") || startsWith(bytes, "\xfe\xff")
	text.Reader = transform.NewReader(bytes, unicode.BOMOverride(named.NewDecoder()))
	return text, nil
}

func startsWith(r *bufio.Reader, magic string) bool {
	start, _ := r.Peek(len(magic))
	return string(start) == magic
}

func notText(r *bufio.Reader, name string) *problem {
	switch {
	case startsWith(r, legacyMagic):
		return legacyWorkbook(name)
	case startsWith(r, zipMagic):
		return fail("wrong-format", "%q is a workbook or a zip archive, not text", name).hint("read a workbook with read_excel")
	case startsWith(r, parquetMagic+"\x15"):
		return fail("wrong-format", "%q is a Parquet file, not text", name).hint("read it with read_parquet")
	default:
		return nil
	}
}

// encodingNamed takes the names that the web, IANA and Python use. UTF-8 needs no decoding.
func encodingNamed(name string) (encoding.Encoding, error) {
	python := strings.NewReplacer("_", "-", "latin-", "latin", "-le", "le", "-be", "be", "-sig", "")
	for _, spelling := range []string{name, python.Replace(strings.ToLower(name))} {
		switch spelling {
		case "", "utf8", "utf-8":
			return encoding.Nop, nil
		case lossyUTF8:
			return unicode.UTF8, nil
		}
		if found, err := htmlindex.Get(spelling); err == nil {
			return found, nil
		}
		if found, err := ianaindex.IANA.Encoding(spelling); err == nil && found != nil {
			return found, nil
		}
	}
	return nil, fail("bad-encoding", "unknown encoding %q", name).
		hint(`the usual ones are "utf8", "windows-1252" and "utf-16"`).blame("encoding")
}

// valid reports whether a piece of the text was really written in the file's encoding.
func (t *textFile) valid(piece string) bool {
	if t.decoded {
		return t.encoding == lossyUTF8 || !strings.Contains(piece, string(utf8.RuneError))
	}
	return utf8.ValidString(piece)
}

func (t *textFile) badEncoding(line int) *problem {
	if t.decoded {
		return fail("bad-encoding", "%s has bytes that its encoding does not define", place{file: t.name, line: line}).blame("encoding")
	}
	return fail("bad-encoding", "%s is not UTF-8 text; the file has another encoding", place{file: t.name, line: line}).
		offer("encoding", `"windows-1252"`, "if it was saved on Windows in a Western language")
}
