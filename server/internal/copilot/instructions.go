package copilot

import (
	_ "embed"
	"strings"
	"sync"

	"headrace/shared/ops"
)

//go:embed build.txt
var buildPrompt string

// listed are the receivers whose methods the prompt names. An expression's own are Polars', which models know.
var listed = []string{"frame", "ff", "str", "dt", "list"}

// buildInstructions returns Simple build's system prompt, with the methods that the operation table allows it.
var buildInstructions = sync.OnceValue(func() string {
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
	return strings.Replace(buildPrompt, "{methods}\n", lists.String(), 1)
})
