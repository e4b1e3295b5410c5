package yamltext

import (
	"errors"
	"strings"
	"testing"
)

func TestSet(t *testing.T) {
	for _, c := range []struct{ text, path, value, want string }{
		{"", "a.b", "1", "a:\n  b: 1\n"},
		{"# nothing yet", "a", "[]", "# nothing yet\na: []\n"},
		{"---\na: 1\n...\n", "b", `"x"`, "---\na: 1\nb: x\n...\n"},
		{"a:\nb: 2\n", "a", `"x"`, "a: x\nb: 2\n"},
		{"a: 1\r\nb: 2\r\n", "a", `"x\ny\n"`, "a: |\r\n  x\r\n  y\r\nb: 2\r\n"},
		{"a: 1 # one\n    # more\nb: 2\n", "a", `"x\ny"`, "a: |- # one\n  x\n  y\n# more\nb: 2\n"},
		{"a: 1\n\nb: 2\n", "a", `"x\n\n"`, "a: |+\n  x\n\nb: 2\n"},
		{"a: |+\n  x\n\n\nb: 2\n", "b", "3", "a: |+\n  x\n\n\nb: 3\n"},
		{"a: |\n  x\n  y", "b", "1", "a: |-\n  x\n  y\nb: 1\n"},
		{"a: # why\n  - 1\n", "a.0", "", "a: [] # why\n"},
		{"a:\n- - 1\n  - 2\n- -3\n", "a.0.0", "", "a:\n- - 2\n- -3\n"},
		{"a: [x, 'y']\n", "a.0", `"p, q"`, "a: ['p, q', 'y']\n"},
		{"a: [\n  # first\n  '#x', # one\n  {k: 2} # two\n  ]\n", "a.0", "1", "a:\n  # first\n  - 1 # one\n  - {k: 2} # two\n"},
		{"a: {k: 1, # one\n  m: 2}\nb: 1\n", "b", "2", "a: {k: 1, # one\n  m: 2}\nb: 2\n"},
		{"a: &x\n  k: 1\nb: *x\n", "b.k", "2", "a: &x\n  k: 1\nb:\n  k: 2\n"},
		{"a: &x\n  k: 1\nb:\n  <<: *x\n  m: 1\nc: 1\n", "c", "2", "a: &x\n  k: 1\nb:\n  <<: *x\n  m: 1\nc: 2\n"},
		{`{"a": {"b": 1}, "c": "d"}`, "a.b", "18446744073709551615", "a: {b: 18446744073709551615}\nc: \"d\"\n"},
	} {
		doc, err := Parse(c.text)
		if err != nil {
			t.Fatal(err)
		}
		value, _ := FromJSON(c.value)
		if got, err := doc.Write(doc.Root.Set(strings.Split(c.path, "."), value)); got != c.want {
			t.Errorf("%q: got %q, %v; want %q", c.text, got, err, c.want)
		}
	}
}

func TestAnEditThatWouldReachAnAliasIsRefused(t *testing.T) {
	doc, _ := Parse("a: &x\n  k: 1\nb: *x\n")
	if _, err := doc.Write(doc.Root.Set([]string{"a", "k"}, Bool(true))); !errors.Is(err, ErrLayout) {
		t.Errorf("got %v", err)
	}
}
