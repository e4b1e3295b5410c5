package agent

import (
	"math"
	"slices"

	"headrace/server/internal/keywords"
	"headrace/server/internal/llm"
	"headrace/shared/change"
	"headrace/shared/diag"
)

// Example is a request worked through, over made-up tables.
type Example struct {
	Scene   Scene
	Replies []string
	// Apply returns a pipeline with code applied. Note follows each step.
	Apply func(pipeline *change.Pipeline, code string) *change.Pipeline
	Note  diag.Text
}

const maxExamples = 3

// examples returns as a conversation the examples most like the request, the likest last.
func (p *prompter) examples(room int) []llm.Message {
	var messages []llm.Message
	for _, at := range p.terms.likest(p.task.Examples) {
		worked := p.task.Examples[at].messages()
		if room -= size(worked); room < 0 {
			break
		}
		messages = append(worked, messages...)
	}
	return messages
}

// likest ranks examples by the words that their requests share with this one. Rare words count for more.
func (t terms) likest(examples []Example) []int {
	words := make([][]string, len(examples))
	usedBy := map[string]float64{}
	for i, example := range examples {
		words[i] = slices.Compact(slices.Sorted(slices.Values(keywords.Stems(example.Scene.Request))))
		for _, word := range words[i] {
			usedBy[word]++
		}
	}
	scores := make([]float64, len(examples))
	for i := range examples {
		for _, word := range words[i] {
			if t.stems[word] {
				scores[i] += math.Log(float64(len(examples))/usedBy[word]) / math.Sqrt(float64(len(words[i])))
			}
		}
	}
	return byScore(scores)[:min(len(examples), maxExamples)]
}

func (e Example) messages() []llm.Message {
	p := newPrompter(Task{Scene: e.Scene, Stepwise: true}, llm.Model{})
	p.add(llm.Message{Role: llm.User, Text: p.describeScene(sceneBudget)})
	for _, text := range e.Replies {
		p.add(llm.Message{Role: llm.Assistant, Text: text})
		if code := p.lift(parseReply(text)).Code; code != "" {
			p.add(llm.Message{Role: llm.User, Text: p.describe(Observation{Pipeline: e.Apply(p.pipeline, code), Note: e.Note}, text)})
		}
	}
	return p.messages
}
