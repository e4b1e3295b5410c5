package openflow

import (
	"slices"
	"strconv"
	"strings"

	"headrace/shared/diag"
)

// reporter collects diagnostics, each about the step that is being looked at.
type reporter struct {
	step        string
	diagnostics []Diagnostic
}

// report adds a diagnostic, which the caller may give a hint before it reports another.
func (r *reporter) report(severity diag.Severity, span diag.Span, code, format string, args ...any) *Diagnostic {
	d := faultAt(span, code, format, args...)
	d.Severity, d.Step = severity, r.step
	r.diagnostics = append(r.diagnostics, *d)
	return &r.diagnostics[len(r.diagnostics)-1]
}

// suggest offers the nearest of names in place of word, and reports whether there is one.
func (d *Diagnostic) suggest(word string, names []string) bool {
	nearest := diag.Nearest(word, names)
	if nearest >= 0 {
		d.Suggest(diag.Textf("%s", names[nearest]), names[nearest])
	}
	return nearest >= 0
}

// head is where to point at a value that may be long: at its first key, if it has one.
func head(node *Node) diag.Span {
	if len(node.Entries) > 0 && !node.Alias {
		return node.Entries[0].Key.Span
	}
	return node.Span
}

// fields reads a mapping, and remembers which keys were asked for: those are the ones that it may have.
type fields struct {
	*reporter
	node  *Node
	what  string // the mapping's name in messages
	asked []string
}

func (r *reporter) fields(node *Node, what string) *fields {
	if !node.IsNull() && node.Kind != Map {
		r.report(diag.Error, node.Span, "wrong-type", "%s must be a mapping, not %s", what, node.Kind)
		node = nil
	}
	return &fields{reporter: r, node: node, what: what}
}

func (f *fields) present() bool { return !f.node.IsNull() }

// any returns the value at key, or nil if it is missing or null.
func (f *fields) any(key string) *Node {
	f.asked = append(f.asked, key)
	if node := f.node.Get(key); !node.IsNull() {
		return node
	}
	return nil
}

func (f *fields) of(key string, kind Kind) *Node {
	node := f.any(key)
	if node != nil && node.Kind != kind {
		f.report(diag.Error, head(node), "wrong-type", "%s must be %s, not %s", key, kind, node.Kind)
		return nil
	}
	return node
}

func (f *fields) child(key string) *fields { return f.fields(f.any(key), key) }

// scalar accepts a number or a truth value as text too, since `id: 1` and `expr: true` are meant so.
func (f *fields) scalar(key string) *Node {
	if node := f.any(key); node != nil && (node.Kind == Number || node.Kind == Bool) {
		return node
	}
	return f.of(key, String)
}

func (f *fields) text(key string) string {
	if node := f.scalar(key); node != nil {
		return node.Text
	}
	return ""
}

func (f *fields) texts(key string) (texts []string) {
	for _, item := range f.list(key) {
		texts = append(texts, item.Text)
	}
	return texts
}

func (f *fields) flag(key string) bool {
	node := f.of(key, Bool)
	return node != nil && node.Text == "true"
}

func (f *fields) list(key string) []*Node {
	if node := f.of(key, List); node != nil {
		return node.Items
	}
	return nil
}

// largestNumber keeps any count within an int, and any time within a time.Duration.
const largestNumber = 1e9

func (f *fields) optionalNumber(key string) *float64 {
	node := f.of(key, Number)
	if node == nil {
		return nil
	}
	n, _ := strconv.ParseFloat(node.Text, 64)
	if n < 0 || n > largestNumber {
		f.report(diag.Error, node.Span, "out-of-range", "%s must be from 0 to %s", key, int(largestNumber))
		return nil
	}
	return &n
}

func (f *fields) number(key string) float64 {
	if n := f.optionalNumber(key); n != nil {
		return *n
	}
	return 0
}

// need reports each of the keys that has no value.
func (f *fields) need(keys ...string) {
	for _, key := range keys {
		if node := f.node.Get(key); f.present() && (node.IsNull() || node.Kind == String && strings.TrimSpace(node.Text) == "") {
			f.report(diag.Error, head(f.node), "missing-field", "%s has no %s", f.what, key)
		}
	}
}

// accept allows keys that have no effect on a run.
func (f *fields) accept(keys ...string) { f.asked = append(f.asked, keys...) }

// ignore warns of each of the keys that is set, since Windmill would act on it.
func (f *fields) ignore(keys ...string) {
	for _, key := range keys {
		if node := f.any(key); node != nil && (node.Kind > String || !slices.Contains([]string{"", "0", "false"}, node.Text)) {
			f.report(diag.Warning, f.node.Entry(key).Key.Span, "unsupported", "Headrace does not implement %s, so it has no effect", key)
		}
	}
}

// home is another mapping, where a key that is unknown here may belong.
type home struct {
	keys  []string
	where string
}

// close reports the keys that were not asked for and look like mistakes. Real files carry other
// keys, from other versions of the format, so those pass.
func (f *fields) close(homes ...home) {
	if !f.present() {
		return
	}
	for _, entry := range f.node.Entries {
		key := entry.Key
		if entry.Value.IsNull() || slices.Contains(f.asked, key.Text) {
			continue
		}
		if i := slices.IndexFunc(homes, func(h home) bool { return slices.Contains(h.keys, key.Text) }); i >= 0 {
			f.report(diag.Error, key.Span, "misplaced-option", "%s has no effect here", key.Text).
				Hint = diag.Textf("it belongs %s", homes[i].where)
		} else if nearest := diag.Nearest(key.Text, f.asked); nearest >= 0 && f.node.Get(f.asked[nearest]) == nil {
			f.report(diag.Error, key.Span, "misspelt-option", "%s has no option %q", f.what, key.Text).suggest(key.Text, f.asked)
		} else if like := f.unsetLike(key.Text); like != "" {
			f.report(diag.Warning, key.Span, "misspelt-option", "%s has no option %q", f.what, key.Text).Suggest(diag.Textf("%s", like), like)
		}
	}
}

// unsetLike returns a step's option that is not set and starts as key does, such as retry for retries.
func (f *fields) unsetLike(key string) string {
	const stem = 4
	for _, option := range stepOptions() {
		if strings.HasPrefix(key, option[:stem]) && slices.Contains(f.asked, option) && f.node.Get(option) == nil {
			return option
		}
	}
	return ""
}
