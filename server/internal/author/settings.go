package author

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"headrace/server/internal/resources"
	"headrace/shared/change"
	"headrace/shared/diag"
	"headrace/shared/openflow"
	"headrace/shared/yamltext"
)

// Schedules and resources are each one YAML file, with values that a model may neither read nor write.

// kept stands for a value that a model is not shown. Written back, it keeps that value.
const kept = "<kept>"

// isCredential reports whether a field spells out one, or an address with one in it.
func isCredential(path []string, value *node) bool {
	text := value.Scalar()
	named := resources.IsCredential(path, text) || strings.EqualFold(strings.ReplaceAll(path[len(path)-1], "_", ""), "accesskey")
	return text != "" && !isReference(text) && (named || regexp.MustCompile(`://[^/\s]*:\S*@`).MatchString(text))
}

// replaced returns a tree with each field, at any depth, swapped for what swap returns: itself to look inside it, or nil to drop it.
func replaced(n *node, path []string, swap func(path []string, value *node) *node) *node {
	var entries []*yamltext.Entry
	for i, e := range n.Entries {
		key := e.Key
		if n.Is(yamltext.Sequence) {
			key = strconv.Itoa(i)
		}
		at := append(slices.Clip(path), key)
		value := swap(at, e.Value)
		if value == e.Value {
			value = replaced(value, at, swap)
		}
		if value != nil {
			entries = append(entries, e.Holding(value))
		}
	}
	if len(n.Entries) == 0 {
		return n
	}
	return n.WithEntries(n.Kind, entries)
}

// showSettings returns a file less its comments, and less the values that private picks.
func showSettings(text string, private func(root *node, path []string, value *node) bool) (Shown, error) {
	document, err := yamltext.Parse(text)
	if err != nil || !document.Root.Is(yamltext.Mapping) {
		return Shown{}, mistake("its file is not valid, which the user must mend")
	}
	shown, err := render(replaced(document.Root, nil, func(path []string, value *node) *node {
		if private(document.Root, path, value) {
			return yamltext.Text(kept)
		}
		return value
	}))
	return Shown{Text: shown}, err
}

// settings is a file as a model wrote it, with what it marked as kept, and without the credentials that it spelled out.
type settings struct {
	document *yamltext.Document
	root     *node
	dropped  []string
}

func readSettings(before string, text Writing) (s settings, faults []change.Fault) {
	code := unfenced(text.Code)
	parsed, fault := openflow.ParseYAML(code)
	if fault != nil {
		return s, codeFaults(code, []diag.Diagnostic{fault.Diagnostic})
	}
	written, _ := yamltext.FromJSON(string(parsed.JSON()))
	if !written.Is(yamltext.Mapping) {
		return s, refuse("it must be a YAML mapping").Faults
	}
	if s.document, _ = yamltext.Parse(before); s.document == nil {
		s.document, _ = yamltext.Parse("")
	}
	s.root = replaced(written, nil, func(path []string, value *node) *node {
		switch old := s.document.Root.Get(path...); {
		case value.Scalar() == kept:
			return old
		case isCredential(path, value):
			s.dropped = append(s.dropped, path[len(path)-1])
			return old
		}
		return value
	})
	return s, nil
}

func (s settings) write() (string, error) { return s.document.Write(s.document.Root.Becoming(s.root)) }

func (s settings) note() string {
	if len(s.dropped) == 0 {
		return ""
	}
	return " Left out, for the user to fill in: " + strings.Join(s.dropped, ", ") + "."
}
