package agent

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"math"
	"slices"
	"strings"

	"headrace/server/internal/llm"
	"headrace/shared/clip"
	"headrace/shared/diag"
)

// Exchange is an earlier message of the chat, and the answer that it got.
type Exchange struct {
	Request string
	// Reply has the parts marked that the model knew only as placeholders.
	Reply diag.Text
	// Outcome says what became of the reply, and Note why, in the user's own words.
	Outcome, Note string
}

// Room in estimated tokens.
const (
	stepRoom  = 256  // for a reply of one step
	replyRoom = 700  // for any other
	chatRoom  = 6000 // for earlier messages, however large the window
	perImage  = 1000
	// anyWindow stands for one that is not known.
	anyWindow = 100_000
)

// request returns everything that a model sees. No other code builds one.
func (p *prompter) request() (llm.Request, error) {
	if p.task.Wired != nil {
		return p.wiredRequest(), nil
	}
	request := llm.Request{Search: p.searches()}
	room := p.window - replyRoom
	if p.task.Stepwise {
		room = p.window - stepRoom
	}
	for _, tool := range p.tools() {
		request.Tools = append(request.Tools, tool.Tool)
		room -= estimateTokens(tool.Description + string(tool.Schema))
	}
	if p.messages == nil || size(p.messages) > room {
		if err := p.open(room); err != nil {
			return request, err
		}
	}
	if p.grammar != nil {
		request.Grammar, request.MaxTokens = p.grammar.Step(p.scope()), stepRoom
	}
	prefix := sha256.Sum256([]byte(p.task.Instructions))
	request.Messages, request.CacheKey = slices.Clone(p.messages), hex.EncodeToString(prefix[:8])
	return request, nil
}

// add extends the conversation. It is never rewritten while it fits, which providers' caches and signatures rely on.
func (p *prompter) add(messages ...llm.Message) { p.messages = append(p.messages, messages...) }

func (p *prompter) afterCalls() bool {
	return len(p.messages) > 0 && len(p.messages[len(p.messages)-1].Results) > 0
}

// open starts the conversation, or starts it again from the pipeline as it now is. To fit, it
// gives up the oldest messages, then examples, then files and steps that seem not to matter.
func (p *prompter) open(room int) error {
	var latest string
	if p.messages != nil {
		last := p.messages[len(p.messages)-1]
		latest = "\n\nYou have begun on this, and the pipeline above holds your edits. "
		if p.pipeline == nil || p.task.Verbatim {
			latest = "\n\nYou have begun on this. " + p.digestCalls(room/4)
		}
		latest += "Your last reply came to:\n" + last.Text
		for _, result := range last.Results {
			latest += result.Text + "\n"
		}
	}
	system := llm.Message{Role: llm.System, Text: p.task.Instructions}
	room -= size([]llm.Message{system})
	var scene llm.Message
	// A scene leaves some room for the rounds that follow, unless it cannot.
	for budget := min(room*2/3, room-estimateTokens(latest)); ; budget = budget * 2 / 3 {
		scene = llm.Message{Role: llm.User, Text: p.describeScene(budget) + latest, Images: p.task.Scene.Images}
		if size([]llm.Message{scene}) <= room {
			break
		}
		if budget < leastBudget {
			return llm.Errorf(llm.TooLong, "The request does not fit the model's window of %d tokens. Shorten it, or raise the window in the model's settings.", p.window)
		}
	}
	room -= size([]llm.Message{scene})
	examples := p.examples(room / 2)
	p.messages = slices.Concat([]llm.Message{system}, examples, p.history(min((room-size(examples))/2, chatRoom)), []llm.Message{scene})
	p.sceneAt = len(p.messages) - 1
	return nil
}

// digestCalls recalls the calls made so far in a line each, the latest as far as there is room, so that none is made twice.
func (p *prompter) digestCalls(room int) string {
	const gist = 100
	for i, message := range p.messages[:len(p.messages)-1] {
		for j, call := range message.Calls {
			line := fmt.Sprintf("%s %s -> %s", call.Name, clip.Runes(call.Arguments, gist), clip.Runes(p.messages[i+1].Results[j].Text, gist))
			p.digest = append(p.digest, strings.Join(strings.Fields(line), " "))
		}
	}
	lines := ""
	for _, line := range slices.Backward(p.digest) {
		if room -= estimateTokens(line); room < 0 {
			break
		}
		lines = line + "\n" + lines
	}
	if lines == "" {
		return ""
	}
	return "Your latest calls, cut short:\n" + lines
}

// history returns the newest exchanges whole, and those before them cut short, as far as there is room.
func (p *prompter) history(room int) []llm.Message {
	var messages []llm.Message
	earlier := p.task.Scene.History
	for i, exchange := range slices.Backward(earlier) {
		pair := p.recall(exchange, math.MaxInt)
		if size(pair) > room/2 {
			const gist = 300
			pair = p.recall(exchange, gist)
		}
		if room -= size(pair); room < 0 {
			if len(messages) > 0 {
				messages[0].Text = fmt.Sprintf("(%d earlier messages are left out.)\n%s", i+1, messages[0].Text)
			}
			break
		}
		messages = append(pair, messages...)
	}
	return messages
}

// recall returns an exchange with each of its texts cut to at most so many characters.
func (p *prompter) recall(exchange Exchange, most int) []llm.Message {
	reply := cmp.Or(clip.Runes(p.hideText(exchange.Reply), most), "(not kept)")
	if exchange.Note != "" {
		exchange.Outcome += " They said: " + clip.Runes(exchange.Note, most)
	}
	if exchange.Outcome != "" {
		reply += "\n\n(" + exchange.Outcome + ")"
	}
	return []llm.Message{{Role: llm.User, Text: clip.Runes(exchange.Request, most)}, {Role: llm.Assistant, Text: reply}}
}

// size estimates the tokens of messages.
func size(messages []llm.Message) (tokens int) {
	const perMessage = 5
	for _, message := range messages {
		tokens += perMessage + estimateTokens(message.Text) + perImage*len(message.Images)
		for _, call := range message.Calls {
			tokens += perMessage + estimateTokens(call.Arguments)
		}
		for _, result := range message.Results {
			tokens += perMessage + estimateTokens(result.Text)
		}
	}
	return tokens
}
