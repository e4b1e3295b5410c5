package copilot

import (
	"embed"
	"strings"
	"sync"
	"text/template"

	"headrace/server/internal/author"
)

//go:embed prompts
var promptFiles embed.FS

var prompts = sync.OnceValue(func() *template.Template {
	return template.Must(author.Templates().ParseFS(promptFiles, "prompts/*.txt"))
})

// instructions returns the system prompt in the file of that name. No request changes it.
func instructions(name string) string {
	var text strings.Builder
	if err := prompts().ExecuteTemplate(&text, name+".txt", nil); err != nil {
		panic(err) // the files are embedded
	}
	return strings.TrimSpace(text.String())
}
