package script

import (
	"context"
	"encoding/json"
	"regexp"
	"strconv"
	"strings"
	"sync"
)

const bashPrelude = "prelude.sh"

// pattern compiles an expression when it is first used, so that starting the program costs nothing.
func pattern(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}

var (
	bashParam = pattern(`(?m)^(?:export |readonly )?(\w+)="\$(?:(\d)|\{(\d+)(:-(.*))?\})"[ \t]*(?:#.*)?\r?$`)
	bashFault = pattern(`line (\d+): (.*)`)
)

// bashParams reads lines such as a="$1" and b="${2:-default}", up to the first gap in their numbers.
func bashParams(code string) []param {
	numbered := map[string]param{}
	for _, match := range bashParam().FindAllStringSubmatch(code, -1) {
		found := param{Name: match[1], Schema: schema{Type: "string"}, HasDefault: match[4] != ""}
		if found.HasDefault && !strings.ContainsAny(match[5], "$`") {
			found.Default, _ = json.Marshal(match[5])
		}
		if number := match[2] + match[3]; numbered[number].Name == "" {
			numbered[number] = found
		}
	}
	var params []param
	for {
		next, ok := numbered[strconv.Itoa(len(params)+1)]
		if !ok {
			return params
		}
		params = append(params, next)
	}
}

func (r *Runtime) outlineBash(ctx context.Context, code string) (*outline, error) {
	t, err := r.toolFor(Bash)
	if err != nil {
		return nil, err
	}
	var said strings.Builder
	err = r.runTool(ctx, t, toolCall{args: []string{"-O", "extglob", "-n", "main.sh"}, files: map[string]string{"main.sh": unixLines(code)}, log: &said})
	found := &outline{Entries: map[string][]param{Main: bashParams(code)}}
	if match := bashFault().FindStringSubmatch(said.String()); err != nil && match != nil {
		line, _ := strconv.Atoi(match[1])
		found.Errors, err = []fault{{Message: match[2], Line: line}}, nil
	}
	return found, err
}

func unixLines(code string) string { return strings.ReplaceAll(code, "\r\n", "\n") }

func buildBash(t *tool, job Job) *program {
	p := &program{
		launch: launch{Command: []string{t.path, "-e", "../code/main.sh"}, Positional: []string{}},
		files:  map[string][]byte{"main.sh": []byte(unixLines(job.Code)), bashPrelude: harness(bashPrelude)},
	}
	for _, each := range bashParams(job.Code) {
		p.Positional = append(p.Positional, each.Name)
	}
	return p
}
