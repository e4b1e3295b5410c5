package openflow

import (
	"errors"
	"io"
	"sort"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
)

func (r *treeReader) document() *Node {
	text := r.hideQuestionMarks()
	decoder := yaml.NewDecoder(strings.NewReader(text))
	var document, second yaml.Node
	err := decoder.Decode(&document)
	if errors.Is(err, io.EOF) {
		return &Node{Text: "null"}
	}
	if err == nil {
		if err = decoder.Decode(&second); err == nil {
			r.fail(r.line(second.Line), "yaml", "a second YAML document starts here; a file holds one")
		}
	}
	if err != nil && !errors.Is(err, io.EOF) {
		line, message := locate(err, text)
		r.fail(r.line(line), "yaml", "this is not valid YAML: %s", message)
	}
	if r.fault != nil {
		return nil
	}
	r.anchors = map[*yaml.Node]anchored{}
	return r.fromYAML(document.Content[0], 0)
}

// hideQuestionMarks swaps each that cannot start a key for a character that Unicode keeps unused.
// YAML 1.2 allows `{expr: a?.b ?? c}`, which the library refuses.
func (r *treeReader) hideQuestionMarks() string {
	if r.questionMark = "\uFDD0"; strings.Contains(r.text, r.questionMark) {
		r.questionMark = "?"
	}
	var out strings.Builder
	last := byte('\n') // that is not a space
	for i := range len(r.text) {
		c := r.text[i]
		if mayStartKey := strings.IndexByte("\n-{[,", last) >= 0 && strings.Trim(r.text[i+1:min(i+2, len(r.text))], blanks) == ""; c == '?' && !mayStartKey {
			out.WriteString(r.questionMark)
		} else {
			out.WriteByte(c)
		}
		if c != ' ' {
			last = c
		}
	}
	return out.String()
}

// locate takes the line out of one of the library's errors.
func locate(err error, text string) (line int, message string) {
	message = strings.TrimPrefix(err.Error(), "yaml: ")
	if place, rest, found := strings.Cut(message, ": "); found && strings.HasPrefix(place, "line ") {
		line, _ = strconv.Atoi(strings.TrimPrefix(place, "line "))
		message = rest
	}
	switch strings.TrimPrefix(message, "did not find expected ") {
	case "key", "'-' indicator": // it names the line before the block, so find the first line at which the text fails thus
		lines := strings.SplitAfter(text, "\n")
		return sort.Search(len(lines), func(n int) bool {
			partErr := yaml.Unmarshal([]byte(strings.Join(lines[:n], "")), new(yaml.Node))
			return partErr != nil && partErr.Error() == err.Error()
		}), message + "; check the indentation"
	case "',' or ']'", "',' or '}'", "node content": // it counts these lines from 0
		line++
	}
	return line, message
}
