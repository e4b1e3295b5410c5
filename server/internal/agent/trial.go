package agent

import (
	"cmp"
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
)

// Trial is a test run, with all that it gave. A model is told where it failed and the shape of its result,
// and the rest only if Shared, which only the user's own act may set.
type Trial struct {
	// Status is a run's, such as "succeeded" or "waiting".
	Status string
	// Step and Line say where it failed, and Class is the error's name.
	Step, Class string
	Line        int
	// Rows are those of a pipeline's result.
	Rows *int64
	// Result, Message and Log are data.
	Result       json.RawMessage
	Message, Log string
	Shared       bool
	// Known are texts that the model may see, such as the code. They decide which of the result's keys are named.
	Known []string
}

// sharedBytes is the most of a result, of an error and of a log that a model is shown.
const sharedBytes = 3000

// Failed reports whether the code is to be mended.
func (t Trial) Failed() bool { return t.Class != "" || t.Status == "failed" }

// class withholds an error's name that neither a library nor the code spells, since code can set it to anything.
func (t Trial) class() string {
	usual := regexp.MustCompile(`^(([A-Za-z][a-z]*)([A-Z][a-z]*)*)?(Error|Exception|Err|Timeout|TimedOut|Disapproved)$`)
	if t.Shared || usual.MatchString(t.Class) || (&vocabulary{text: strings.Join(t.Known, "\n")}).has(t.Class) {
		return t.Class
	}
	return ""
}

func (p *prompter) describeTrial(t Trial) string {
	text := "Test " + t.Status
	if t.Step != "" {
		text += " at step " + cmp.Or(stepName(p.view, t.Step), t.Step)
	}
	if t.Line > 0 {
		text += fmt.Sprintf(", line %d", t.Line)
	}
	switch {
	case t.Failed() && t.Shared:
		text += ": " + cmp.Or(t.class(), "Error") + ": " + shorten(t.Message, sharedBytes)
	case t.Failed():
		text += ": " + cmp.Or(t.class(), "Error") + ". Its text is private."
	case t.Rows != nil && p.counts < maxCounts:
		p.counts++
		text += fmt.Sprintf(" with %d rows.", *t.Rows)
	case len(t.Result) == 0:
		text += "."
	case t.Shared:
		text += ". Result: " + shorten(string(t.Result), sharedBytes)
	default:
		text += ". The result's values are private; its type is " + shorten(ShapeOf(t.Result, t.Known...).String(), sharedBytes)
	}
	if t.Shared && t.Log != "" {
		text += "\nThe log ends:\n" + strings.ToValidUTF8(t.Log[max(len(t.Log)-sharedBytes, 0):], "")
	}
	// The provider's search could take what was shared along.
	p.task.Search = p.task.Search && !t.Shared
	return text
}
