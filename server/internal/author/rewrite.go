package author

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strings"

	"headrace/server/internal/agent"
	"headrace/server/internal/apps"
	"headrace/server/internal/script"
	"headrace/shared/change"
)

// An editor's model answers in Markdown, not by a tool, so that one which calls none can edit too.

// Guides returns the rules for changing the code as a request asks.
func (s Source) Guides(request string) (texts []string) {
	if s.Entry == "" {
		return nil
	}
	topics := codeTopics(s.Language, s.Code)
	for _, guide := range codeGuides() {
		forLibraries := topics[0] == "script" && (guide.Topic == "client" || guide.Topic == "connections")
		if forLibraries && guide.calledFor(request) && !slices.Contains(topics, guide.Topic) {
			topics = append(topics, guide.Topic)
		}
	}
	for _, topic := range topics {
		texts = append(texts, GuideText(topic))
	}
	if s.Entry != script.Main {
		texts = append(texts, "This code's entry is named "+s.Entry+", in place of main.")
	}
	return texts
}

const searchMark = "<<<<<<< SEARCH"

// Proposed returns the blocks of a reply that are meant to change the code: its edits, or else its last whole version.
func (s Source) Proposed(blocks []agent.Block) []agent.Block {
	var edits, whole []agent.Block
	for _, block := range blocks {
		if strings.Contains(block.Text, searchMark) {
			edits = append(edits, block)
		} else if s.isLabel(block.Label) && (block.Label != "" || whole == nil) { // one with no label may be sample output
			whole = []agent.Block{block}
		}
	}
	if edits != nil {
		return edits
	}
	return whole
}

// IsExample reports whether a block looks like a quotation, a fragment or sample output, and not like a new version.
func (s Source) IsExample(block agent.Block) bool {
	entry := s.Entry + "("
	switch {
	case strings.Contains(block.Text, searchMark):
		return false
	case strings.Contains(s.Code, strings.TrimSpace(block.Text)):
		return true
	case s.Entry != "" && strings.Contains(s.Code, entry):
		return !strings.Contains(block.Text, entry)
	}
	return block.Label == "" && s.Code != ""
}

func (s Source) isLabel(label string) bool {
	family := func(name string) string {
		language, _ := languageNamed(strings.TrimSuffix(name, "x")) // tsx is TypeScript too
		if strings.HasSuffix(language.Extension, "sql") || strings.HasSuffix(strings.ToLower(name), "sql") {
			return "sql"
		}
		return cmp.Or(language.Name, name)
	}
	return label == "" || family(label) == family(s.Language)
}

// Rewritten returns the code as the proposed blocks leave it.
func (s Source) Rewritten(blocks []agent.Block) (string, error) {
	if code := blocks[0].Text; !strings.Contains(code, searchMark) {
		elided := regexp.MustCompile(`(?im)^[^\w\n]*((\.\.\.|…) *\(?(the )?(rest of|existing|remaining|same as|unchanged)\b.*|` +
			`(the )?(rest of|existing|remaining) (the |your )?(code|function|file|script|implementation|logic)( (is|stays|remains|goes))?( (unchanged|the same|here))?[^\w\n]*|same as before[^\w\n]*)$`)
		if line := elided.FindString(code); line != "" && !strings.Contains(s.Code, strings.TrimSpace(line)) {
			return "", mistake("it leaves out part of the code; write all of it, or use an edit block")
		}
		// Line ends stay as they were, so that they make no hunk.
		if code = strings.TrimRight(code, "\n"); strings.Contains(s.Code, "\r\n") {
			code = strings.ReplaceAll(code, "\n", "\r\n")
		}
		if s.Code == "" {
			return code + "\n", nil
		}
		return code + s.Code[len(strings.TrimRight(s.Code, "\r\n")):], nil
	}
	var edits []Replacement
	pair := regexp.MustCompile(`(?ms)^` + searchMark + ` *\n(.*?)^======= *\n(.*?)^>>>>>>> REPLACE`)
	for _, block := range blocks {
		found := pair.FindAllStringSubmatch(block.Text, -1)
		if len(found) != strings.Count(block.Text, searchMark) {
			return "", mistake("each edit needs the lines %s, ======= and >>>>>>> REPLACE", searchMark)
		}
		for _, match := range found {
			edits = append(edits, Replacement{Old: match[1], New: match[2]})
		}
	}
	// An edit is of whole lines, and the last may have no end.
	if !strings.HasSuffix(s.Code, "\n") {
		code, err := Replace(s.Code+"\n", edits)
		return strings.TrimSuffix(code, "\n"), err
	}
	return Replace(s.Code, edits)
}

// Faults are the mistakes in the code at a place. It runs and installs nothing. The error means that it cannot be checked on this machine.
func (p CodePlace) Faults(ctx context.Context, runtime *script.Runtime, was Source, files change.Files, code string) (faults []change.Fault, _ error) {
	if strings.TrimSpace(code) == "" {
		return refuse("the code is empty").Faults, nil
	}
	if was.Entry == "" {
		_, found := apps.Build(ctx, files, apps.Options{})
		for _, one := range apps.Errors(found) {
			if one.File == p.File && one.Code != "packages" {
				faults = append(faults, change.Fault{Diagnostic: one.Found, Line: one.Line})
			}
		}
		return faults, nil
	}
	signature, err := runtime.Signature(ctx, was.Language, code, was.Entry)
	faults = codeFaults(code, signature.Diagnostics)
	if err == nil && len(faults) == 0 && !signature.HasEntry && (was.Entry != script.Main || !IsLibrary(ctx, runtime, was.Language, was.Code)) {
		faults = refuse("it has no %s function; if it was only an example, label its block example", was.Entry).Faults
	}
	return faults, err
}
