package llm

import "strings"

// thoughtTags tells reasoning from text where a model writes both as text, the reasoning first
// and in tags. A tag may be split between pieces.
type thoughtTags struct {
	held    string // what may be the start of a tag
	closing string // the tag that ends the reasoning, while within it
	closed  bool   // the reasoning has ended, and no text has come since
	plain   bool   // the rest is text
}

func (t *thoughtTags) split(piece string, say func(EventKind, string)) {
	text := t.held + piece
	t.held = ""
	switch {
	case t.plain:
		say(Text, text)
	case t.closing != "":
		t.within(text, say)
	default:
		t.before(text, say)
	}
}

func (t *thoughtTags) before(text string, say func(EventKind, string)) {
	start := strings.TrimLeft(text, " \t\r\n")
	for _, name := range []string{"think>", "thinking>"} {
		if rest, ok := strings.CutPrefix(start, "<"+name); ok {
			t.closing = "</" + name
			t.within(rest, say)
			return
		}
		if strings.HasPrefix("<"+name, start) && len(text) < 1024 { // blank lines may never end
			t.held = text
			return
		}
	}
	if t.plain = true; t.closed {
		text = start
	}
	say(Text, text)
}

func (t *thoughtTags) within(text string, say func(EventKind, string)) {
	if thought, rest, ok := strings.Cut(text, t.closing); ok {
		say(Reasoning, thought)
		t.closing, t.closed = "", true
		t.before(rest, say)
		return
	}
	if at := strings.LastIndex(text, "<"); at >= 0 && strings.HasPrefix(t.closing, text[at:]) {
		text, t.held = text[:at], text[at:]
	}
	say(Reasoning, text)
}

func (t *thoughtTags) flush(say func(EventKind, string)) {
	if t.closing != "" {
		say(Reasoning, t.held)
	} else if strings.TrimSpace(t.held) != "" {
		say(Text, t.held)
	}
}
