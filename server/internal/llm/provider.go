package llm

import (
	"slices"
	"strings"
)

// Protocol names a wire format.
type Protocol string

// The protocols.
const (
	ChatCompletions Protocol = "Chat Completions"
	Responses       Protocol = "Responses"
	Messages        Protocol = "Messages"
	GenerateContent Protocol = "generateContent"
	Converse        Protocol = "Converse"
)

// Provider is a row of the table of model providers.
type Provider struct {
	Name     string
	Title    string
	Protocol Protocol
	BaseURL  string // empty if the user must give one, or if it follows from the region
	KeyEnv   string // its usual variable; empty if a key is optional
	// Strong and Small are suggestions. Any name may be typed.
	Strong, Small string
	// Efforts are the reasoning efforts that its models take, from the least.
	Efforts []string
	// Window is assumed of a model that is not known by name.
	Window int

	// These say which settings of a Config apply, beyond those that all providers take.
	Search, Vertex, LongContext, AWS bool
	// Lists is false where the names of the user's models cannot be asked for.
	Lists bool
	// SelfHosted marks a server that is asked what it is.
	SelfHosted bool

	// KeyHeader carries the bare key, in place of a bearer token.
	KeyHeader string
	// MaxImages and ImageBytes limit all the images of a request, where that is less than usual.
	MaxImages, ImageBytes int
}

var (
	threeEfforts  = []string{"low", "medium", "high"}
	claudeEfforts = []string{"low", "medium", "high", "xhigh", "max"}
	openAIEfforts = []string{"none", "low", "medium", "high", "xhigh", "max"}
	openEfforts   = []string{"none", "low", "medium", "high"}
)

// Providers lists every provider that a model's name may start with.
var Providers = []Provider{{
	Name: "openai", Title: "OpenAI", Protocol: Responses, BaseURL: "https://api.openai.com/v1", KeyEnv: "OPENAI_API_KEY",
	Strong: "gpt-6.1-sol", Small: "gpt-6-luna", Efforts: openAIEfforts, Window: 128_000, Search: true, Lists: true,
}, {
	Name: "anthropic", Title: "Anthropic", Protocol: Messages, BaseURL: "https://api.anthropic.com", KeyEnv: "ANTHROPIC_API_KEY", KeyHeader: "x-api-key",
	Strong: "claude-sonnet-5-5", Small: "claude-haiku-5-5", Efforts: claudeEfforts, Window: 200_000, Search: true, Vertex: true, LongContext: true, Lists: true,
}, {
	Name: "gemini", Title: "Gemini", Protocol: GenerateContent, BaseURL: "https://generativelanguage.googleapis.com", KeyEnv: "GEMINI_API_KEY", KeyHeader: "x-goog-api-key",
	Strong: "gemini-4-argon", Small: "gemini-3.8-flash", Efforts: threeEfforts, Window: 1_000_000, Vertex: true, Lists: true,
}, {
	Name: "azure", Title: "Azure OpenAI", Protocol: Responses, KeyEnv: "AZURE_OPENAI_API_KEY", KeyHeader: "api-key",
	Efforts: openAIEfforts, Window: 128_000, Search: true,
}, {
	Name: "foundry", Title: "Azure AI Foundry", Protocol: ChatCompletions, KeyEnv: "AZURE_AI_API_KEY", KeyHeader: "api-key",
	Efforts: threeEfforts, Window: 128_000,
}, {
	Name: "bedrock", Title: "Amazon Bedrock", Protocol: Converse, KeyEnv: "AWS_BEARER_TOKEN_BEDROCK",
	Strong: "us.anthropic.claude-sonnet-5-5", Small: "us.anthropic.claude-haiku-4-5-20251001-v1:0", Efforts: claudeEfforts, Window: 128_000, AWS: true,
}, {
	Name: "mistral", Title: "Mistral", Protocol: ChatCompletions, BaseURL: "https://api.mistral.ai/v1", KeyEnv: "MISTRAL_API_KEY",
	Strong: "mistral-medium-latest", Small: "mistral-small-latest", Efforts: []string{"none", "high"}, Window: 128_000, Lists: true, MaxImages: 8,
}, {
	Name: "deepseek", Title: "DeepSeek", Protocol: ChatCompletions, BaseURL: "https://api.deepseek.com/v1", KeyEnv: "DEEPSEEK_API_KEY",
	Strong: "deepseek-v4-pro", Small: "deepseek-v4-flash", Efforts: []string{"none", "low", "high", "max"}, Window: 128_000, Lists: true,
}, {
	Name: "groq", Title: "Groq", Protocol: ChatCompletions, BaseURL: "https://api.groq.com/openai/v1", KeyEnv: "GROQ_API_KEY",
	Strong: "openai/gpt-oss-120b", Small: "openai/gpt-oss-20b", Efforts: threeEfforts, Window: 128_000, Lists: true, MaxImages: 5, ImageBytes: 2_800_000,
}, {
	Name: "openrouter", Title: "OpenRouter", Protocol: ChatCompletions, BaseURL: "https://openrouter.ai/api/v1", KeyEnv: "OPENROUTER_API_KEY",
	Strong: "anthropic/claude-sonnet-5.5", Small: "anthropic/claude-haiku-5.5", Efforts: openEfforts, Window: 128_000, Lists: true,
}, {
	Name: "together", Title: "Together", Protocol: ChatCompletions, BaseURL: "https://api.together.xyz/v1", KeyEnv: "TOGETHER_API_KEY",
	Strong: "zai-org/GLM-5.2", Small: "Qwen/Qwen3.5-9B", Efforts: threeEfforts, Window: 128_000, Lists: true,
}, {
	Name: "ollama", Title: "Ollama", Protocol: ChatCompletions, BaseURL: "http://localhost:11434/v1",
	Efforts: []string{"none", "low", "medium", "high", "max"}, Window: 4096, Lists: true, SelfHosted: true,
}, {
	Name: "custom", Title: "OpenAI-compatible server", Protocol: ChatCompletions,
	Efforts: openEfforts, Window: 32_768, Lists: true, SelfHosted: true,
}, {
	Name: "local", Title: "On-device AI", Protocol: ChatCompletions, Window: 4096,
}}

// FindProvider returns the provider of that name.
func FindProvider(name string) (Provider, error) {
	if at := slices.IndexFunc(Providers, func(p Provider) bool { return p.Name == name }); at >= 0 {
		return Providers[at], nil
	}
	var names []string
	for _, provider := range Providers {
		names = append(names, provider.Name)
	}
	return Provider{}, Errorf(BadSettings, "There is no provider %q. Name a model as PROVIDER/NAME, with one of: %s.", name, strings.Join(names, ", "))
}
