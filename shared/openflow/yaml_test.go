package openflow

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"headrace/shared/diag"
)

func TestScalarsMeanWhatYAML12Says(t *testing.T) {
	for text, want := range map[string]string{
		`[off, yes, n, True, ~, "null", 2026-01-01, 1_000, 1:30]`:    `["off","yes","n",true,null,"null","2026-01-01","1_000","1:30"]`,
		`[010, 0o10, 0x1F, +1, .5, 1e3, 18446744073709551616, .inf]`: `[10,8,31,1,0.5,1e3,18446744073709551616,".inf"]`,
		`[!inline a b.ts, !!str 1]`:                                  `["!inline a b.ts","1"]`,
		"a: &x {b: 1, c: 2}\nd: {<<: *x, c: 3}\ne: *x\n1:":           `{"a":{"b":1,"c":2},"d":{"c":3,"b":1},"e":{"b":1,"c":2},"1":null}`,
		"{\n\t\"a\": \"\\ud83d\\ude00\\/\", \"b\": [1.0, null]}":     `{"a":"😀/","b":[1.0,null]}`,
		"{a: b?.c ?? d, ? e : '?'}":                                  `{"a":"b?.c ?? d","e":"?"}`,
		"# nothing":                                                  `null`,
	} {
		if root, fault := ParseYAML(text); fault != nil || string(root.JSON()) != want {
			t.Errorf("%s = %s, %v; want %s", text, root.JSON(), fault, want)
		}
	}
}

func TestSpans(t *testing.T) {
	for _, value := range []string{
		`plain words`, "folded\n  over lines", `'it''s'`, `"a \" b"`, "|\n  code # too\n\n  more", ">- # note\n  text",
		`[a, "]", {b: c} ,]`, "{a: 1 # }\n  }", `[]`, `!inline x.ts`, `&name 5`, "[k: v]",
	} {
		for _, lineBreak := range []string{"\n", "\r\n"} {
			value := strings.ReplaceAll(value, "\n", lineBreak)
			text := byteOrderMark + "é😀: 1" + lineBreak + "ü: " + value + lineBreak + "# words text more" + lineBreak + "z: 1"
			root, fault := ParseYAML(text)
			if fault != nil {
				t.Fatalf("%q: %s", text, fault.Message)
			}
			if got := root.Get("ü").Span.Of(text); got != value {
				t.Errorf("got %q, want %q", got, value)
			}
		}
	}
}

func TestTextsThatAreRefused(t *testing.T) {
	bomb := "a0: &a0 [x, x, x, x, x, x, x, x, x]\n"
	for i := 1; i < 12; i++ {
		bomb += fmt.Sprintf("a%d: &a%d [%s]\n", i, i, strings.Repeat(fmt.Sprintf("*a%d,", i-1), 9))
	}
	for text, want := range map[string]string{
		bomb: "aliases written out",
		"a: &a " + strings.Repeat("x", 1<<20) + "\nb: [" + strings.Repeat("*a,", 40) + "]": "aliases written out",
		strings.Repeat("[", 300) + strings.Repeat("]", 300):                                "nested more than",
		strings.Repeat("- ", 300) + "x":                                                    "nested more than",
		"a: &a [*a]":                                                                       "inside what it stands for",
		"a: 1\na: 2":                                                                       "given twice",
		`{"a": 1, "a": 2}`:                                                                 "given twice",
		"a: 1\n---\nb: 2":                                                                  "second YAML document",
		"a: \xff":                                                                          "not UTF-8",
	} {
		if _, fault := ParseYAML(text); fault == nil || !strings.Contains(fault.Message.String(), want) {
			t.Errorf("%.40q: %v, want %s", text, fault, want)
		}
	}
}

func TestSyntaxErrorsPointAtTheirLine(t *testing.T) {
	for _, wrong := range []string{" x: 1", "  x: {a: 1", "  x: y: z", "  x: 'y"} {
		text := "a: 1\nb:\n  c: 1\n  d: 2\n" + wrong + "\nz: 1\n"
		if _, fault := ParseYAML(text); fault == nil || fault.Span.Of(text) != strings.TrimSpace(wrong) {
			t.Errorf("%q: %v", wrong, fault)
		}
	}
}

func FuzzCheck(f *testing.F) {
	for _, c := range mistakes {
		f.Add(flowOf(c.steps))
	}
	f.Add(sound)
	f.Fuzz(func(t *testing.T, text string) {
		flow, found := Parse(map[string]string{File: text})
		whole := diag.Span{End: len(text)}
		for _, d := range Merge(found, Check(flow, Facts{})) {
			if !whole.Contains(d.Span) || d.Span.End < d.Span.Start {
				t.Fatalf("%s is at %v", d.Message, d.Span)
			}
		}
		if flow.Root != nil && !json.Valid(flow.Root.JSON()) {
			t.Fatalf("not JSON: %s", flow.Root.JSON())
		}
	})
}
