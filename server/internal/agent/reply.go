package agent

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"headrace/shared/diag"
	"headrace/shared/syntax"
)

// Reply is what a model answered, without its wrapping. Only one of Code, Declined and Words is set.
type Reply struct {
	Code string
	// Assumptions are the code's comment lines.
	Assumptions []string
	// Restored are the texts from the data that Code holds in place of placeholders.
	Restored []string
	// Declined is the reason after `cannot:`.
	Declined string
	// Words is a reply that has neither.
	Words string
	// Text is the whole reply less its reasoning, for a task that asks for prose.
	Text diag.Text
}

var (
	// Some chat templates write the opening tag themselves.
	reasoning = regexp.MustCompile(`(?s)\A.*</think(ing)?>|<think(ing)?>.*\z`)
	declining = regexp.MustCompile("(?im)^[ \t#>*`]*cannot[*`]*:[*\\s]*(.*)")
	fenced    = regexp.MustCompile("(?s)```(?:[ \t]*([\\w+-]*)[ \t]*\n|(?:python|py) )?(.*?)(?:```|\\z)")
	// fenceLine matches a fence in any of Markdown's spellings, with what follows the language.
	fenceLine = regexp.MustCompile("(?m)^([ \t]*)(?:`{3,}|~{3,})[ \t]*([\\w+-]*)(?::\\S+| +(?:title|filename)=\"[^\"\n]*\")?[ \t]*$")
	// offering matches prose that leads in to code which was not asked for.
	offering  = regexp.MustCompile(`(?i)\b(alternative(ly)?|optional(ly)?|if you( would|'d)? (want|prefer|meant|need|like|rather))\b`)
	statement = regexp.MustCompile(`^\s*(import \w|from \S+ import |del \w|(def|class|for|while|if|with) .*:\s*$|[\pL_][\pL\pN_]*(, *\w+)* *=($|[^=])|[\w.]+\()`)
	// Anything else after the code is kept for the checker to refuse, so that no step is lost quietly.
	prose    = regexp.MustCompile(`^(\s*$|[-*] |\*\*|\d+\. |\p{Lu}[\pL']*([.,:!]?$|[,:!]? ))`)
	labelled = regexp.MustCompile(`(?i)^assum(e|es|ed|ption):\s*`)
)

// codeLabels are what models call a block of FlowFrame.
var codeLabels = []string{"", "python", "python3", "py", "flowframe", "flowfile", "polars"}

func parseReply(text string) Reply {
	text = reasoning.ReplaceAllString(strings.ReplaceAll(text, "\r\n", "\n"), "")
	reply := classify(text)
	reply.Text = diag.Text{{Text: strings.TrimSpace(text)}}
	return reply
}

func classify(text string) Reply {
	text = fenceLine.ReplaceAllString(text, "$1```$2")
	if match := declining.FindStringSubmatch(text); match != nil {
		return Reply{Declined: cmp.Or(strings.Trim(match[1], " \t*`"), "no reason given")}
	}
	code := cmp.Or(fencedCode(text), bareCode(text))
	if code == "" {
		return Reply{Words: strings.TrimSpace(fenced.ReplaceAllString(text, "$2"))}
	}
	return Reply{Code: code}
}

func (r Reply) empty() bool { return r.Code == "" && r.Declined == "" && r.Words == "" }

// String returns the reply as the model should have written it.
func (r Reply) String() string {
	switch {
	case r.Code != "":
		return "```python\n" + r.Code + "\n```"
	case r.Declined != "":
		return "cannot: " + r.Declined
	}
	return r.Words
}

// fencedCode joins the blocks of code. A block that opens as an earlier one did starts over,
// and one that is offered as a variant is left out.
func fencedCode(text string) string {
	var blocks, openings []string
	leads := fenced.Split(text, -1)
	for i, match := range fenced.FindAllStringSubmatch(text, -1) {
		lead := strings.TrimSpace(leads[i])
		if len(blocks) > 0 && offering.MatchString(lead[strings.LastIndex(lead, "\n")+1:]) {
			continue
		}
		lines := strings.Split(match[2], "\n")
		first := slices.IndexFunc(lines, statement.MatchString)
		label := strings.ToLower(match[1])
		// An unlabelled block may be sample output, but labelled code goes to the checker however bad it is.
		if !slices.Contains(codeLabels, label) || first < 0 && label == "" {
			continue
		}
		opening := strings.TrimSpace(lines[max(first, 0)])
		if earlier := slices.Index(openings, opening); earlier >= 0 {
			blocks, openings = blocks[:earlier], openings[:earlier]
		}
		blocks, openings = append(blocks, codeOf(lines)), append(openings, opening)
	}
	return strings.TrimSpace(strings.Join(blocks, "\n"))
}

// bareCode drops the prose before and after code that has no fence.
func bareCode(text string) string {
	lines := strings.Split(strings.Trim(text, "`\n"), "\n")
	start := slices.IndexFunc(lines, statement.MatchString)
	if start < 0 || strings.Contains(text, "```") {
		return ""
	}
	for start > 0 && strings.HasPrefix(strings.TrimSpace(lines[start-1]), "#") {
		start--
	}
	end := len(lines)
	for !statement.MatchString(lines[end-1]) && prose.MatchString(lines[end-1]) {
		end--
	}
	return codeOf(lines[start:end])
}

func commentLines(code string) []string {
	file, _ := syntax.Parse(code) // the judge reports mistakes
	var comments []string
	for _, span := range file.Comments {
		before := strings.TrimRight(code[:span.Start], " \t")
		text := labelled.ReplaceAllString(strings.TrimSpace(strings.TrimLeft(span.Of(code), "#")), "")
		if text != "" && (before == "" || strings.HasSuffix(before, "\n")) {
			comments = append(comments, text)
		}
	}
	return comments
}

func codeOf(lines []string) string {
	return strings.TrimSpace(syntax.Dedent(strings.Join(lines, "\n")))
}
