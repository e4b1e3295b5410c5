package llm

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

const (
	// Tokenizers take three to five characters for a token, so this is safely many.
	mostCharactersPerToken = 6
	// A smaller shortfall says more about the estimate than about the server.
	leastTokensMissing = 128
)

// promptWasCut reports whether the server counted far fewer tokens than were sent. Only
// servers of this protocol are known to cut a prompt without a word.
func (a *Attempt) promptWasCut() bool {
	counted := a.Usage.InputTokens
	return a.Protocol == ChatCompletions && counted > 0 && counted+leastTokensMissing < a.Request.leastTokens()
}

func (a *Attempt) cutPromptNotice() string {
	return fmt.Sprintf("The server counted %d prompt tokens, though at least %d were sent, so the model probably did not see all of its instructions. "+
		"Raise the server's context length (OLLAMA_CONTEXT_LENGTH for Ollama, -c for llama.cpp), or set the context window in the model settings to what it is.",
		a.Usage.InputTokens, a.Request.leastTokens())
}

func (r Request) leastTokens() int {
	characters := 0
	count := func(text string) {
		for word := range strings.FieldsSeq(text) {
			characters += utf8.RuneCountInString(word) + 1
		}
	}
	for _, message := range r.Messages {
		count(message.Text)
		for _, result := range message.Results {
			count(result.Text)
		}
	}
	return characters / mostCharactersPerToken
}
