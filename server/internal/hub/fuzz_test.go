package hub

import (
	"strings"
	"testing"
	"unicode/utf8"
)

// FuzzDescribe holds that a script gets a short summary, and loses no line but those that are meant for the hub.
func FuzzDescribe(f *testing.F) {
	f.Add("#!/bin/sh\n# Refund an order\n# keywords: payment\n# kind: trigger\n#\necho # keywords: kept\n", "")
	f.Add("-- $1 since\nSELECT 1", "summary: Orders\ndescription: [a]\nkind: trigger\n")
	f.Fuzz(func(t *testing.T, code, settings string) {
		script := Script{Path: Prefix + "shop/refund"}
		script.describe(code, settings)
		if length := utf8.RuneCountInString(script.Summary); length == 0 || length > longestSummary {
			t.Fatalf("the summary is %q", script.Summary)
		}
		rest := script.Code
		for line := range strings.Lines(code) {
			var kept bool
			if rest, kept = strings.CutPrefix(rest, line); !kept && !strings.Contains(line, "keywords:") && !strings.Contains(line, "kind: trigger") {
				t.Fatalf("%q is lost from %q", line, script.Code)
			}
		}
	})
}
