package llmtest

import (
	"sync"

	"github.com/tidwall/gjson"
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
	total := framing + Tokens(gjson.Get(r.Body, "tools").Raw)
	for _, message := range r.Messages {
		total += framing + Tokens(message.Content)
		for _, call := range message.Calls {
			total += Tokens(call.Name) + Tokens(call.Arguments)
		}
	}
	return total
}
