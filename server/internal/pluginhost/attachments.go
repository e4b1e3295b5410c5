package pluginhost

import (
	"bytes"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"headrace/plugins/sdk"
)

// MaxAttachmentBytes is the size of one attachment.
const MaxAttachmentBytes = 1 << 20

// What one call gives of them.
const (
	usualLines      = 200
	maxExcerptBytes = 12_000
	maxMatches      = 40
	matchContext    = 120
	maxPatternBytes = 500
)

// Attachment is a text file that the user gave to a chat.
type Attachment struct {
	sdk.Attached
	Read func() (string, error)
}

// CheckAttachment says why a file cannot be attached, if it cannot.
func CheckAttachment(name string, content []byte) error {
	switch {
	case len(content) > MaxAttachmentBytes:
		return fmt.Errorf("%s is larger than %d MB.", name, MaxAttachmentBytes>>20)
	case !utf8.Valid(content) || bytes.IndexByte(content, 0) >= 0:
		return fmt.Errorf("%s is not a text file in UTF-8.", name)
	}
	return nil
}

func (s *session) listFiles(context.Context, struct{}) ([]sdk.Attached, error) {
	files := []sdk.Attached{}
	for _, attachment := range s.Services.Attachments {
		files = append(files, attachment.Attached)
	}
	return files, nil
}

func (s *session) attachment(name string) (Attachment, error) {
	var names []string
	for _, attachment := range s.Services.Attachments {
		if names = append(names, attachment.Name); attachment.Name == name {
			return attachment, nil
		}
	}
	return Attachment{}, fmt.Errorf("no file %q is attached; the attachments are %q", name, names)
}

func (s *session) readFile(_ context.Context, in sdk.FileRange) (excerpt sdk.Excerpt, err error) {
	attachment, err := s.attachment(in.Name)
	if err != nil {
		return excerpt, err
	}
	text, err := attachment.Read()
	lines := slices.Collect(strings.Lines(text))
	first, skipped := max(in.Line, 1)-1, max(in.Column, 1)-1
	if excerpt.TotalLines = len(lines); err != nil || first >= len(lines) {
		return excerpt, err
	}
	if in.Lines < 1 {
		in.Lines = usualLines
	}
	var read strings.Builder
	for at := first; at < len(lines); at, skipped = at+1, 0 {
		line := lines[at][runeStart(lines[at], skipped):]
		if at-first == in.Lines || at > first && read.Len()+len(line) > maxExcerptBytes {
			excerpt.Next = &sdk.FileRange{Name: in.Name, Line: at + 1}
			break
		}
		part := line[:runeStart(line, maxExcerptBytes)]
		if read.WriteString(part); len(part) < len(line) {
			excerpt.Next = &sdk.FileRange{Name: in.Name, Line: at + 1, Column: len(lines[at]) - len(line) + len(part) + 1}
			break
		}
	}
	excerpt.Text = read.String()
	return excerpt, nil
}

// runeStart returns the last place in text, up to at, that does not lie within a character.
func runeStart(text string, at int) int {
	at = min(max(at, 0), len(text))
	for at > 0 && at < len(text) && !utf8.RuneStart(text[at]) {
		at--
	}
	return at
}

func (s *session) searchFiles(ctx context.Context, in sdk.FileQuery) (found sdk.Matches, err error) {
	if len(in.Pattern) > maxPatternBytes {
		return found, fmt.Errorf("a pattern may have %d characters", maxPatternBytes)
	}
	pattern, err := regexp.Compile("(?i)" + in.Pattern)
	if err != nil {
		return found, err
	}
	attachments := s.Services.Attachments
	if in.Name != "" {
		only, err := s.attachment(in.Name)
		if attachments = []Attachment{only}; err != nil {
			return found, err
		}
	}
	found.Matches = []sdk.Match{}
	for _, attachment := range attachments {
		text, err := attachment.Read()
		if err != nil {
			return found, err
		}
		for i, line := range slices.Collect(strings.Lines(text)) {
			line = strings.TrimRight(line, "\r\n")
			if at := pattern.FindReaderIndex(&untilDone{ctx.Done(), strings.NewReader(line)}); at != nil {
				if found.Total++; found.Total <= maxMatches {
					around := line[runeStart(line, at[0]-matchContext):runeStart(line, at[0]+2*matchContext)]
					found.Matches = append(found.Matches, sdk.Match{Name: attachment.Name, Line: i + 1, Text: around})
				}
			}
		}
	}
	return found, ctx.Err()
}

// untilDone ends a text early, since a slow pattern on one long line could outlast the call.
type untilDone struct {
	done <-chan struct{}
	text *strings.Reader
}

func (u *untilDone) ReadRune() (rune, int, error) {
	select {
	case <-u.done:
		return 0, 0, context.Canceled
	default:
		return u.text.ReadRune()
	}
}
