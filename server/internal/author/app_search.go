package author

import (
	"context"
	"fmt"
	"regexp"
	"strings"

	"headrace/server/internal/agent"
	"headrace/server/internal/llm"
	"headrace/server/internal/schemas"
	"headrace/server/internal/workspace"
)

const mostMatches = 50

type searchCall struct {
	Path    string `json:"path,omitempty"`
	Pattern string `json:"pattern,omitempty"`
}

// appSearch is findable, since only an app too large to be shown whole calls for it.
func (s *Session) appSearch() agent.Findable {
	schema, read := schemas.For[searchCall]()
	const description = "Finds the lines of an app's files that match a regular expression. With none, lists its files."
	return agent.Findable{
		Tool: llm.Tool{Name: "search_app", Description: description, Schema: schema}, Named: true, Loaded: len(s.crafts) == 1,
		Run: func(ctx context.Context, arguments string) (agent.Finding, error) {
			call, err := read([]byte(arguments))
			var found string
			if err == nil {
				found, err = s.searchApp(ctx, call)
			}
			if err != nil {
				return agent.Finding{Text: workspace.Plainly(err).Error(), Failed: true}, ctx.Err()
			}
			return agent.Finding{Text: found}, nil
		},
	}
}

func (s *Session) searchApp(ctx context.Context, call searchCall) (string, error) {
	_, item, err := s.find(ctx, s.ref(target{workspace.AppKind, call.Path}))
	if err != nil {
		return "", err
	} else if item.Files == nil {
		return "", mistake("there is no %s", item.Ref)
	}
	pattern, err := regexp.Compile("(?i)" + call.Pattern)
	if err != nil { // as with `useBackend(`
		pattern = regexp.MustCompile("(?i)" + regexp.QuoteMeta(call.Pattern))
	}
	var found []string
	for _, name := range appFileNames(item.Files) {
		lines := strings.Split(strings.TrimSuffix(item.Files[name], "\n"), "\n")
		if call.Pattern == "" {
			found = append(found, fmt.Sprintf("%s, %d lines", name, len(lines)))
			continue
		} else if CheckShowable(name) != nil {
			continue
		}
		for i, line := range lines {
			if len(found) == mostMatches {
				return strings.Join(found, "\n") + "\nThere may be more; narrow the search.", nil
			} else if pattern.MatchString(line) {
				found = append(found, fmt.Sprintf("%s:%d: %s", name, i+1, LineOf(line, 1)))
			}
		}
	}
	if found == nil {
		return "Nothing matches.", nil
	}
	return strings.Join(found, "\n"), nil
}
