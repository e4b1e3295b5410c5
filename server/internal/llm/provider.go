package llm

import (
	"cmp"
	"net/url"
	"slices"
	"strings"
	"time"
	"unicode"
)

// Protocol names a wire format.
type Protocol string

// ChatCompletions is the protocol of every OpenAI-compatible server.
const ChatCompletions Protocol = "chat"

// Provider is a row of the table of model providers.
type Provider struct {
	Name     string
	Title    string
	Protocol Protocol // empty if Headrace cannot speak to it
	BaseURL  string   // empty if the user must give one
	KeyEnv   string   // its usual variable; empty if a key is optional
	// KeyHeader carries the bare key, in place of a bearer token.
	KeyHeader string
	// UsageUnasked marks a server that refuses stream_options and reports usage anyway.
	UsageUnasked bool
}

// Providers lists every provider that a model's name may start with.
var Providers = []Provider{
	{Name: "openai", Title: "OpenAI", Protocol: ChatCompletions, BaseURL: "https://api.openai.com/v1", KeyEnv: "OPENAI_API_KEY"},
	{Name: "azure", Title: "Azure OpenAI", Protocol: ChatCompletions, KeyEnv: "AZURE_OPENAI_API_KEY", KeyHeader: "api-key"},
	{Name: "foundry", Title: "Azure AI Foundry", Protocol: ChatCompletions, KeyEnv: "AZURE_AI_API_KEY", KeyHeader: "api-key"},
	{Name: "mistral", Title: "Mistral", Protocol: ChatCompletions, BaseURL: "https://api.mistral.ai/v1", KeyEnv: "MISTRAL_API_KEY", UsageUnasked: true},
	{Name: "deepseek", Title: "DeepSeek", Protocol: ChatCompletions, BaseURL: "https://api.deepseek.com/v1", KeyEnv: "DEEPSEEK_API_KEY"},
	{Name: "groq", Title: "Groq", Protocol: ChatCompletions, BaseURL: "https://api.groq.com/openai/v1", KeyEnv: "GROQ_API_KEY"},
	{Name: "openrouter", Title: "OpenRouter", Protocol: ChatCompletions, BaseURL: "https://openrouter.ai/api/v1", KeyEnv: "OPENROUTER_API_KEY"},
	{Name: "together", Title: "Together", Protocol: ChatCompletions, BaseURL: "https://api.together.xyz/v1", KeyEnv: "TOGETHER_API_KEY"},
	{Name: "ollama", Title: "Ollama", Protocol: ChatCompletions, BaseURL: "http://localhost:11434/v1"},
	{Name: "custom", Title: "OpenAI-compatible server", Protocol: ChatCompletions},
	{Name: "anthropic", Title: "Anthropic"},
	{Name: "gemini", Title: "Gemini"},
	{Name: "bedrock", Title: "Bedrock"},
	{Name: "local", Title: "On-device AI"},
}

// DefaultSilence leaves a model on a CPU time to read a cold prompt.
const DefaultSilence = 5 * time.Minute

// Config is a model as the user names it.
type Config struct {
	Provider string
	Model    string
	BaseURL  string // the provider's own if empty
	Key      string
	// Silence is how long the server may send nothing; DefaultSilence if zero.
	// A reply's total time is not limited.
	Silence time.Duration
}

// Endpoint is a Config that has been checked, with its defaults filled in.
type Endpoint struct {
	Provider Provider
	Model    string
	// BaseURL ends in /v1, which most servers want.
	BaseURL string
	// Unversioned is the address as written, if it lacked /v1: a gateway may have a path of its own.
	Unversioned string
	Key         string
	Silence     time.Duration
}

// FindProvider returns the provider of that name, if Headrace can speak to it.
func FindProvider(name string) (Provider, error) {
	at := slices.IndexFunc(Providers, func(p Provider) bool { return p.Name == name })
	if at >= 0 && Providers[at].Protocol != "" {
		return Providers[at], nil
	}
	var available []string
	for _, provider := range Providers {
		if provider.Protocol != "" {
			available = append(available, provider.Name)
		}
	}
	if at >= 0 {
		return Provider{}, Errorf(BadSettings, "The provider %q is not available. Use one of: %s.", name, strings.Join(available, ", "))
	}
	return Provider{}, Errorf(BadSettings, "There is no provider %q. Name a model as PROVIDER/NAME, with one of: %s.", name, strings.Join(available, ", "))
}

// Endpoint checks the configuration.
func (c Config) Endpoint() (Endpoint, error) {
	provider, err := FindProvider(c.Provider)
	if err != nil {
		return Endpoint{}, err
	}
	endpoint := Endpoint{
		Provider: provider,
		Model:    strings.TrimSpace(c.Model),
		Key:      strings.TrimSpace(c.Key),
		Silence:  cmp.Or(c.Silence, DefaultSilence),
	}
	if endpoint.Model == "" {
		return Endpoint{}, Errorf(BadSettings, "The model has no name. Name it as %s/NAME.", provider.Name)
	}
	if strings.ContainsFunc(endpoint.Key, unicode.IsControl) {
		return Endpoint{}, Errorf(BadSettings, "The API key holds a line break or another control character.")
	}
	address := cmp.Or(strings.TrimSpace(c.BaseURL), provider.BaseURL)
	if address == "" {
		return Endpoint{}, Errorf(BadSettings, "The provider %q needs a base URL.", provider.Name)
	}
	if endpoint.BaseURL, err = cleanAddress(address); err != nil {
		return Endpoint{}, err
	}
	if !strings.HasSuffix(endpoint.BaseURL, "/v1") {
		endpoint.BaseURL, endpoint.Unversioned = endpoint.BaseURL+"/v1", endpoint.BaseURL
	}
	return endpoint, nil
}

// SameServer reports whether both configurations lead to one address, so that a key
// given for one may be sent to the other.
func (c Config) SameServer(other Config) bool {
	address := func(c Config) string {
		endpoint, err := Config{Provider: c.Provider, BaseURL: c.BaseURL, Model: "any"}.Endpoint()
		if err != nil {
			return ""
		}
		return endpoint.BaseURL
	}
	return address(c) != "" && address(c) == address(other)
}

func cleanAddress(address string) (string, error) {
	base, err := url.Parse(address)
	if err != nil || base.Host == "" || base.Scheme != "http" && base.Scheme != "https" {
		return "", Errorf(BadSettings, "The base URL must start with http:// or https:// and name a host.")
	}
	if base.User != nil || strings.ContainsAny(address, "?#") {
		return "", Errorf(BadSettings, "The base URL may not hold a password, a query or a fragment. Give the key on its own.")
	}
	return strings.TrimSuffix(strings.TrimRight(base.String(), "/"), "/chat/completions"), nil
}
