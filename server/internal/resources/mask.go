package resources

import (
	"cmp"
	"encoding/json"
	"io"
	"slices"
	"strings"
	"sync"

	"headrace/shared/openflow"
	"headrace/shared/plainjson"
)

const (
	masked = "[secret]"
	// minMasked spares all other text from a secret of a letter or two.
	minMasked = 4
)

// masker hides the secrets that it has been told of, as they are and as programs usually spell them.
type masker struct {
	mu sync.RWMutex
	// forms has the longest first, so that no secret is hidden only in part.
	forms    []string
	replacer *strings.Replacer
}

// Hide adds a secret.
func (m *masker) Hide(secret string) {
	m.mu.RLock()
	known := len(secret) < minMasked || slices.Contains(m.forms, secret)
	m.mu.RUnlock()
	if known {
		return
	}
	m.add(spellings(secret))
	if json.Valid([]byte(secret)) {
		m.hideCredentials(json.RawMessage(secret))
	}
}

func (m *masker) add(forms []string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	forms = append(forms, m.forms...)
	slices.SortFunc(forms, func(a, b string) int { return cmp.Or(len(b)-len(a), cmp.Compare(a, b)) })
	m.forms = slices.DeleteFunc(slices.Compact(forms), func(form string) bool { return len(form) < minMasked })
	var pairs []string
	for _, form := range m.forms {
		pairs = append(pairs, form, masked)
	}
	m.replacer = strings.NewReplacer(pairs...)
}

// hideCredentials hides the fields of a JSON value that are named like one, wherever they came from.
func (m *masker) hideCredentials(value json.RawMessage) {
	root, _ := openflow.ParseYAML(string(value))
	for _, field := range credentials(root) {
		m.Hide(field.Text)
	}
}

func (m *masker) state() ([]string, *strings.Replacer) {
	m.mu.RLock()
	defer m.mu.RUnlock()
	return m.forms, m.replacer
}

// Mask returns text with the secrets hidden.
func (m *masker) Mask(text string) string {
	if _, replacer := m.state(); replacer != nil {
		return replacer.Replace(text)
	}
	return text
}

// MaskJSON hides the secrets in the strings of a JSON value.
func (m *masker) MaskJSON(value json.RawMessage) json.RawMessage {
	if _, replacer := m.state(); replacer == nil || value == nil {
		return value
	}
	value, _ = replaceStrings(value, func(text string, _ bool) (json.RawMessage, error) {
		if hidden := m.Mask(text); hidden != text {
			return plainjson.Of(hidden), nil
		}
		return nil, nil
	})
	return value
}

// Masking returns a writer that hides secrets, also one that arrives in pieces. Close writes what it holds back.
func (m *masker) Masking(w io.Writer) io.WriteCloser { return &maskingWriter{mask: m, w: w} }

type maskingWriter struct {
	mask *masker
	w    io.Writer
	mu   sync.Mutex
	held string
}

func (w *maskingWriter) Write(data []byte) (int, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	text := w.held + string(data)
	forms, _ := w.mask.state()
	cut := safeCut(text, forms)
	w.held = text[cut:]
	return len(data), w.write(text[:cut])
}

func (w *maskingWriter) Close() error {
	w.mu.Lock()
	defer w.mu.Unlock()
	defer func() { w.held = "" }()
	return w.write(w.held)
}

func (w *maskingWriter) write(text string) (err error) {
	if text != "" {
		_, err = io.WriteString(w.w, w.mask.Mask(text))
	}
	return err
}

// safeCut returns the place from which text may be the start of a secret. It reads as the replacer
// does, so that it never cuts through a whole one.
func safeCut(text string, forms []string) int {
	if len(forms) == 0 {
		return len(text)
	}
	for at := 0; at < len(text); {
		rest, step := text[at:], 1
		for _, form := range forms {
			if len(rest) < len(form) && strings.HasPrefix(form, rest) {
				return at
			}
			if strings.HasPrefix(rest, form) {
				step = len(form)
				break
			}
		}
		at += step
	}
	return len(text)
}
