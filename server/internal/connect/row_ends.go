package connect

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"io"

	"headrace/shared/plan"
)

// checkRowEnds looks for the one ragged row that the engine accepts: one whose extra field is empty.
// That is what a stray separator makes of a row with no last value, so it matters where such rows occur.
func checkRowEnds(ctx context.Context, source plan.Source, layout *plan.Layout, files []dataFile) error {
	if !layout.Guessed || layout.Fields[len(layout.Fields)-1].Full {
		return nil
	}
	for _, file := range files {
		text, err := openText(file, source.Encoding)
		if err != nil {
			return err
		}
		err = checkWidths(cancellable{ctx, text}, []byte(layout.Separator), []byte(or(source.Quote, `"`)), len(layout.Fields))
		if err = errors.Join(err, text.Close()); err != nil {
			return err
		}
	}
	return nil
}

// checkWidths gives ErrStale if a line that ends in a separator has more than width fields.
func checkWidths(text io.Reader, separator, quote []byte, width int) error {
	lines := bufio.NewReaderSize(text, maxPlainRecord)
	for {
		line, err := lines.ReadSlice('\n')
		if bytes.HasSuffix(bytes.TrimRight(line, "\r\n"), separator) && bytes.Count(line, separator) >= width {
			outside, isOutside := 0, false
			for run := range bytes.SplitSeq(line, quote) {
				if isOutside = !isOutside; isOutside {
					outside += bytes.Count(run, separator)
				}
			}
			if outside >= width {
				return ErrStale
			}
		}
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return ErrStale
		}
	}
}
