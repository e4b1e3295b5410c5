package agent

import (
	"strings"
	"testing"

	"headrace/server/internal/llm"
)

func TestATrialShowsNoValueUnlessItIsShared(t *testing.T) {
	const code = "class LateInvoice(Exception): ...\nreturn {'total': 1, 'by_city': cities, 'to Paris': 2}"
	failed := func(class string) Trial {
		return Trial{Status: "failed", Class: class, Message: "no Oslo", Log: "saw Oslo"}
	}
	gave := func(result string) Trial { return Trial{Status: "succeeded", Result: []byte(result), Log: "saw Oslo"} }
	for want, trial := range map[string]Trial{
		"{by_city: {[key: string]: {total: number}}, total: null}":  gave(`{"total": null, "by_city": {"Oslo": {"total": 4711}}}`),
		`({"to Paris": string, [key: string]: boolean} | number)[]`: gave(`[4711, {"to Paris": "Oslo", "tota": true, "": true}]`),
		"{total: {total: {total: {total: {total: {total: {}}}}}}}":  gave(strings.Repeat(`{"total":`, 7) + `"Oslo"` + strings.Repeat("}", 7)),
		"failed: JSONDecodeError.":                                  failed("JSONDecodeError"),
		"failed: ModuleNotFoundError.":                              failed("ModuleNotFoundError"),
		"failed: LateInvoice.":                                      failed("LateInvoice"),
		"failed: Error.":                                            failed("OsloError"),
		"Test failed: Error. Its text is private.":                  failed("Oslo"),
	} {
		trial.Known = []string{code}
		if told := newPrompter(Task{}, llm.Model{}).describeTrial(trial); !strings.Contains(told, want) || strings.Contains(told, "Oslo") || strings.Contains(told, "4711") {
			t.Errorf("got %q, want %q", told, want)
		}
	}
}
