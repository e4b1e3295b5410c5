package llm

import (
	"bufio"
	"bytes"
	"encoding/json"
	"io"
)

// DataLines reduces server-sent events to their data lines, each passed through rewrite if that
// is set. go-openai and genai both fail on keep-alives. A body that is one JSON object, as from a
// server that does not stream, becomes one event.
func DataLines(body io.ReadCloser, rewrite func(data []byte) []byte) io.ReadCloser {
	lines := bufio.NewScanner(body)
	lines.Buffer(nil, maxJSONBytes)
	return &dataLines{Closer: body, lines: lines, rewrite: rewrite}
}

type dataLines struct {
	io.Closer
	lines   *bufio.Scanner
	rewrite func([]byte) []byte
	pending bytes.Buffer
}

func (d *dataLines) Read(p []byte) (int, error) {
	for d.pending.Len() == 0 {
		if !d.lines.Scan() {
			return 0, io.EOF
		}
		data, ok := bytes.CutPrefix(d.lines.Bytes(), []byte("data:"))
		if !ok && bytes.HasPrefix(data, []byte("{")) {
			data, ok = d.rest(), true
		}
		if data = bytes.TrimSpace(data); !ok || len(data) == 0 {
			continue
		}
		if data[0] == '{' && !json.Valid(data) {
			return 0, io.EOF // the stream broke within this line
		}
		if d.rewrite != nil {
			data = d.rewrite(data)
		}
		d.pending.WriteString("data: " + string(data) + "\n\n")
	}
	return d.pending.Read(p)
}

// rest joins the present line and all that follow.
func (d *dataLines) rest() []byte {
	all := bytes.Clone(d.lines.Bytes())
	for d.lines.Scan() {
		all = append(all, d.lines.Bytes()...)
	}
	return all
}
