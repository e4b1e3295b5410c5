package llm

import (
	"maps"
	"strings"
	"testing"
)

// FuzzThoughtTags holds that where a stream is cut does not change what is reasoning and what is text.
func FuzzThoughtTags(f *testing.F) {
	f.Add("\n<think>a < b</think>\n\nyes <think>", uint8(2))
	f.Add("<thinking>never </think", uint8(0))
	f.Fuzz(func(t *testing.T, text string, size uint8) {
		read := func(size int) map[EventKind]string {
			var tags thoughtTags
			said := map[EventKind]string{Text: "", Reasoning: ""}
			say := func(kind EventKind, piece string) { said[kind] += piece }
			for at := 0; at < len(text); at += size {
				tags.split(text[at:min(at+size, len(text))], say)
			}
			tags.flush(say)
			said[Text] = strings.TrimSpace(said[Text])
			return said
		}
		// Past a kilobyte, blank lines are no longer held back.
		if whole, pieces := read(len(text)), read(int(size)+1); len(text) < 1024 && !maps.Equal(whole, pieces) {
			t.Fatalf("whole it is %#v, and in pieces %#v", whole, pieces)
		}
	})
}
