package llm

import (
	"cmp"
	"slices"
	"strings"
)

// Traits is what is known of a model.
type Traits struct {
	// Window is the most tokens that a request and its reply may hold together.
	Window int
	// Tools, Images, Grammar and Search say what a request may use.
	Tools, Images, Grammar, Search bool
	// Fills marks a model that was trained to fill in the middle, at a provider that lets it.
	Fills bool
	// Efforts are the reasoning efforts to offer; none for a model that does not reason.
	Efforts []string

	// Claude marks Anthropic's models, wherever they are served.
	Claude bool
	// Budgeted marks a model whose reasoning is set in tokens, not by effort.
	Budgeted bool
	// CachePoints marks a model that takes them on Bedrock.
	CachePoints bool
	// MaxOutput is the limit to give where a protocol demands one.
	MaxOutput int
}

// family is what sets some models apart from what is assumed of their provider.
// A wrong guess costs one request, since a refused option is left out of the next.
type family struct {
	// names are parts of a model's name, in lower case and with dashes for dots.
	names                     string
	window, maxOutput         int
	textOnly, plain, budgeted bool // plain models do not reason
	efforts                   []string
}

// families is searched in order.
var families = []family{
	{names: "claude-3-haiku claude-3-opus claude-3-sonnet", window: 200_000, maxOutput: 4096, plain: true},
	{names: "claude-3-5", window: 200_000, maxOutput: 8192, plain: true},
	{names: "claude-sonnet-4-6 claude-opus-4-6 claude-opus-4-7 claude-opus-4-8 claude-sonnet-5 claude-opus-5 claude-fable", window: 1_000_000, efforts: claudeEfforts},
	{names: "claude-3-7 claude-sonnet-4 claude-opus-4 claude-haiku-4", window: 200_000, budgeted: true, efforts: threeEfforts},
	{names: "claude", window: 200_000, efforts: claudeEfforts},
	{names: "gemini-1 gemini-2-0", plain: true},
	{names: "gemini-2-5", budgeted: true},
	{names: "gpt-3-5 gpt-35", window: 16_000, textOnly: true, plain: true},
	{names: "gpt-4", plain: true},
	{names: "gpt-oss", textOnly: true, efforts: threeEfforts},
	{names: "gpt-6-1-sol", window: 272_000, efforts: openAIEfforts[1:]},
	{names: "gpt-5 gpt-6", window: 272_000},
	{names: "o1-mini o3-mini deepseek-v4-pro deepseek-reasoner deepseek-r1 deepseek-v3 qwq", textOnly: true},
	{names: "codestral deepseek-chat qwen2-5-coder qwen3-coder llama-3-1 llama-3-3 llama3-1 llama3-3 nova-micro", textOnly: true, plain: true},
}

// fillers are parts of the names of models that fill in the middle.
var fillers = []string{"codestral", "coder", "codellama", "codegemma", "stable-code"}

// Traits tells what is known of the model by its provider and name. It contacts nothing.
func (c Config) Traits() Traits {
	provider, _ := FindProvider(c.Provider) // nothing is known of an unknown one
	name := strings.ReplaceAll(strings.ToLower(c.Model), ".", "-")
	known := familyOf(name)
	if provider.SelfHosted { // the server sets the window, not the model
		known.window = 0
	}
	onDevice := provider.Name == "local"
	traits := Traits{
		Window:    cmp.Or(c.Window, known.window, provider.Window),
		Tools:     true,
		Images:    !known.textOnly && !onDevice,
		Grammar:   onDevice,
		Search:    provider.Search && !c.NoSearch,
		Efforts:   provider.Efforts,
		Claude:    strings.Contains(name, "claude"),
		Budgeted:  known.budgeted,
		MaxOutput: cmp.Or(known.maxOutput, 32_000),
	}
	coder := slices.ContainsFunc(fillers, func(part string) bool { return strings.Contains(name, part) })
	traits.Fills = coder && (provider.SelfHosted || onDevice || provider.Name == "mistral") || provider.Name == "deepseek"
	traits.CachePoints = traits.Claude && !known.plain || strings.Contains(name, "amazon-nova")
	switch {
	case known.plain, provider.AWS && !traits.Claude:
		traits.Efforts = nil
	case known.efforts != nil && provider.Name != "openrouter" && !onDevice:
		traits.Efforts = known.efforts
	case provider.Name == "groq" && strings.Contains(name, "qwen"):
		traits.Efforts = []string{"none", "default"}
	}
	return traits
}

func familyOf(name string) family {
	for _, candidate := range families {
		for part := range strings.FieldsSeq(candidate.names) {
			if strings.Contains(name, part) {
				return candidate
			}
		}
	}
	return family{}
}

// ThinkingBudget is an effort in tokens, for a Budgeted model.
func ThinkingBudget(effort string) int {
	return cmp.Or(map[string]int{"low": 2048, "medium": 8192}[effort], 16_384)
}
