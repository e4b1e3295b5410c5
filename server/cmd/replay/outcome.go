package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"headrace/server/internal/llm"
	"headrace/server/internal/llm/llmtest"
)

// row is a line of the README's table.
type row struct{ result, usage string }

func readRows(table string) map[string]row {
	rows := map[string]row{}
	for line := range strings.Lines(table) {
		if cells := strings.Split(line, "|"); len(cells) > 4 {
			rows[strings.TrimSpace(cells[1])] = row{cells[2], cells[3]}
		}
	}
	return rows
}

// all returns the groups of each match in the row's result.
func (r row) all(pattern string) [][]string {
	return regexp.MustCompile(strings.ReplaceAll(pattern, "'", "`")).FindAllStringSubmatch(r.result, -1)
}

// number returns the first group of the first match as a number, or zero.
func number(text, pattern string) int {
	match := regexp.MustCompile(pattern).FindStringSubmatch(text)
	if match == nil {
		return 0
	}
	n, _ := strconv.Atoi(match[1])
	return n
}

func checkRecording(ctx context.Context, folder fs.FS, name string, want row) error {
	header := map[string]string{"X-Should-Retry": "false"} // one attempt shows all
	for _, match := range want.all(`header '([^:]+): ([^']*)'`) {
		header[match[1]] = match[2]
	}
	status := max(number(want.result, `HTTP (\d+)`), http.StatusOK)
	p, err := play(folder, name, status, header)
	if err != nil {
		return err
	}
	defer p.Close()
	got := p.outcome(ctx)
	return errors.Join(checkFailure(name, got, want, status), checkTexts(got, want), checkCalls(got, want), checkSearch(got, want), checkUsage(name, got, want), checkOpaque(got, want))
}

// kinds are the failures to expect, by a word in the file's name or its row.
var kinds = [][2]string{
	{"error-auth", string(llm.BadKey)}, {"error-overflow", string(llm.TooLong)}, {"error-rate-limit", string(llm.Limited)},
	{"insufficient_quota", string(llm.Limited)}, {"tool_use_failed", string(llm.BadCall)}, {"", string(llm.Failed)},
}

func checkFailure(name string, got llmtest.Outcome, want row, status int) error {
	if status == http.StatusOK && !strings.Contains(want.result, "**error**") {
		if got.Err != nil || got.Message == nil || got.Message.Text != got.Text {
			return fmt.Errorf("the reply is not whole: %w", got.Err)
		}
		return nil
	}
	kind := kinds[slices.IndexFunc(kinds, func(k [2]string) bool { return strings.Contains(name+want.result, k[0]) })][1]
	failure, ok := errors.AsType[*llm.Error](got.Err)
	if !ok || string(failure.Kind) != kind || got.Message != nil {
		return fmt.Errorf("want %s, got %s: %w", kind, llm.KindOf(got.Err), got.Err)
	}
	if wait := time.Duration(number(want.result, `(?:Retry-After:|retryDelay) (\d+)`)) * time.Second; failure.RetryAfter != wait {
		return fmt.Errorf("want a wait of %s, got %s", wait, failure.RetryAfter)
	}
	return nil
}

func checkTexts(got llmtest.Outcome, want row) error {
	texts := map[string]string{"text": got.Text, "reasoning": got.Reasoning}
	if strings.Contains(want.result, `"<thinking>`) { // listed as text, which we tell apart
		texts = map[string]string{"text": "<thinking>" + got.Reasoning + "</thinking>" + got.Text}
	}
	for _, match := range want.all(`(text|reasoning) '(".*?")' \((\d+)\)`) {
		start, err := strconv.Unquote(match[2])
		length, _ := strconv.Atoi(match[3])
		// Space at the ends counts in some rows and not in others.
		text := texts[match[1]]
		trimmed := strings.TrimSpace(text)
		if err != nil || !strings.HasPrefix(trimmed, strings.TrimSpace(start)) || length < utf8.RuneCountInString(trimmed) || length > utf8.RuneCountInString(text)+1 {
			return fmt.Errorf("want %s %q (%d), got %.60q (%d)", match[1], start, length, text, utf8.RuneCountInString(text))
		}
		delete(texts, match[1])
	}
	for kind, text := range texts {
		if text != "" && !strings.Contains(want.result, "noise") {
			return fmt.Errorf("unexpected %s %.60q", kind, text)
		}
	}
	return nil
}

func checkCalls(got llmtest.Outcome, want row) error {
	same := slices.EqualFunc(got.Calls, want.all(`call '(\S+) ([^']*)'`), func(call llm.ToolCall, match []string) bool {
		var ours, theirs any
		return json.Unmarshal([]byte(call.Arguments), &ours) == nil && json.Unmarshal([]byte(match[2]), &theirs) == nil &&
			call.ID != "" && call.Name == match[1] && reflect.DeepEqual(ours, theirs)
	})
	if !same {
		return fmt.Errorf("got the calls %v", got.Calls)
	}
	return nil
}

// checkSearch allows fewer sources than are listed: we show a page once, and none without an address.
func checkSearch(got llmtest.Outcome, want row) error {
	for _, match := range want.all(`search '"(.*?)"'`) {
		if !slices.Contains(got.Search.Queries, match[1]) {
			return fmt.Errorf("want the search %q, got %q", match[1], got.Search.Queries)
		}
	}
	listed := number(want.result, `(\d+) source`) + number(want.result, `(\d+) citation`)
	if found := len(got.Search.Sources); found > listed || found == 0 && listed > 1 {
		return fmt.Errorf("want %d sources and citations, got %d", listed, found)
	}
	return nil
}

func checkUsage(name string, got llmtest.Outcome, want row) error {
	usage := llm.Usage{InputTokens: number(want.usage, `(\d+)/`), OutputTokens: number(want.usage, `/(\d+)`), CachedTokens: number(want.usage, `c(\d+)`)}
	if strings.HasPrefix(name, "gemini") { // it counts reasoning apart
		usage.OutputTokens += number(want.usage, `r(\d+)`)
	}
	if usage.CachedTokens > usage.InputTokens {
		usage.InputTokens += usage.CachedTokens
	}
	if got.Usage != usage {
		return fmt.Errorf("want %+v, got %+v", usage, got.Usage)
	}
	return nil
}

var opaque = regexp.MustCompile(`"(signature|thoughtSignature|data)":"[^"]|"encrypted_content":"gAAAA`)

func checkOpaque(got llmtest.Outcome, want row) error {
	kept := 0
	if got.Message != nil {
		kept = len(opaque.FindAll(got.Message.Native.Data, -1))
	}
	if listed := number(want.result, `(\d+) opaque`); kept != listed {
		return fmt.Errorf("want %d signatures or encrypted blocks kept, got %d", listed, kept)
	}
	return nil
}
