package copilot

import (
	"embed"
	"strings"
	"sync"
	"text/template"

	"headrace/shared/ops"
)

//go:embed prompts
var promptFiles embed.FS

var prompts = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("").Funcs(template.FuncMap{"methods": methodLists}).ParseFS(promptFiles, "prompts/*.txt"))
})

// instructions returns the system prompt in the file of that name. No request changes it.
func instructions(name string) string {
	var text strings.Builder
	if err := prompts().ExecuteTemplate(&text, name+".txt", nil); err != nil {
		panic(err) // the files are embedded
	}
	return strings.TrimSpace(text.String())
}

// listed are the receivers whose methods a prompt names. An expression's own are Polars', which models know.
var listed = []string{"frame", "ff", "str", "dt", "list"}

func methodLists() string {
	var lists strings.Builder
	for _, receiver := range listed {
		lists.WriteString(receiver + ":")
		for _, op := range ops.All() {
			if op.Receiver() == receiver && op.Effect == ops.Pure && !op.Uncommon {
				lists.WriteString(" " + op.Method())
			}
		}
		lists.WriteString("\n")
	}
	return lists.String()
}
