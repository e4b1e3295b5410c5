package agent

import (
	"cmp"
	"encoding/json"
	"fmt"
	"regexp"
	"strings"

	"headrace/shared/clip"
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

// Share marks a trial that the user lets a model read, less what mask hides: the values of variables and resources.
func (t Trial) Share(mask func(string) string) Trial {
	t.Result, t.Class, t.Message, t.Log, t.Shared = json.RawMessage(mask(string(t.Result))), mask(t.Class), mask(t.Message), mask(t.Log), true
	return t
}

// errorWords are those that languages and libraries name their errors with.
const errorWords = `abort aborted access aggregate api argument arithmetic assertion attribute auth authentication axios bad base blocking boto broken buffer
	build cancelled canceled catalog check client closed column compile config conflict connect connection constraint conversion core count credentials
	data database deadline decimal decode decoding denied directory disapproved div division dom domain empty encode encoding end eof err error eval exception execution
	exists exit expired failed fetch file floating forbidden foreign format found function generator handled http import indentation index input install
	integrity interface internal interrupt interrupted invalid io is iteration json key length limit local lookup match memory missing module my mysql name
	network no not null of operation operational os out overflow panic parse parser pdo permission pipe pipeline point postgres process programming
	protocol proxy query range rate read recursion reference refused remote request reset resolve response retry runtime schema server service socket sql
	sqlite ssl status stop such support supported syntax system table timed timeout tool transport type unauthorized unbound undefined unexpected unicode
	unique unknown unsupported uri url validation value violation write yaml zero zod implemented a by called`

// class withholds an error's name that neither the code spells nor is made of usual words, since code can set it to a cell.
func (t Trial) class() string {
	usual := regexp.MustCompile(`(?i)^(` + strings.Join(strings.Fields(errorWords), "|") + `){1,6}$`)
	isError := regexp.MustCompile(`(Error|Exception|Err|Timeout|TimedOut|Disapproved)$`)
	if t.Shared || usual.MatchString(t.Class) && isError.MatchString(t.Class) || (&vocabulary{text: strings.Join(t.Known, "\n")}).has(t.Class) {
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
		text += ": " + cmp.Or(t.class(), "Error") + ": " + clip.Runes(t.Message, sharedBytes)
	case t.Failed():
		text += ": " + cmp.Or(t.class(), "Error") + ". Its text is private."
	case t.Rows != nil && p.counts < maxCounts:
		p.counts++
		text += fmt.Sprintf(" with %d rows.", *t.Rows)
	case len(t.Result) == 0:
		text += "."
	case t.Shared:
		text += ". Result: " + clip.Runes(string(t.Result), sharedBytes)
	default:
		text += ". The result's values are private; its type is " + clip.Runes(ShapeOf(t.Result, t.Known...).String(), sharedBytes)
	}
	if t.Shared && t.Log != "" {
		text += "\nThe log ends:\n" + strings.ToValidUTF8(t.Log[max(len(t.Log)-sharedBytes, 0):], "")
	}
	p.holdSearchIf(t.Shared, sharedData)
	return text
}
