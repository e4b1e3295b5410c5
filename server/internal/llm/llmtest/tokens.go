package llmtest

import (
	"sync"

	"github.com/tiktoken-go/tokenizer/codec"
)

// framing is what a chat template adds to each message, and once more to open the reply.
const framing = 4

var vocabulary = sync.OnceValue(codec.NewO200kBase)

// Tokens counts text in the o200k_base vocabulary.
func Tokens(text string) int {
	count, err := vocabulary().Count(text)
	if err != nil {
		panic(err) // only a regular expression's time limit, and none is set
	}
	return count
}

// Tokens counts the request's input tokens.
func (r Request) Tokens() int {
	total := framing
	for _, message := range r.Messages {
		total += framing + Tokens(message.Content)
	}
	return total
}
