package aistep

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"

	"headrace/server/internal/llm"
	"headrace/server/internal/llm/providers"
)

type provider struct {
	Kind   string `json:"kind"`
	Model  string `json:"model"`
	Effort string `json:"reasoning_effort"`
	// Resource has been resolved, unless it is a bare path.
	Resource json.RawMessage `json:"resource"`
}

// credentials has the fields of Windmill's resources for all providers.
type credentials struct {
	Key             string            `json:"api_key"`
	OtherKey        string            `json:"apiKey"`
	BaseURL         string            `json:"base_url"`
	Headers         map[string]string `json:"headers"`
	Platform        string            `json:"platform"`
	LongContext     bool              `json:"enable_1m_context"`
	Region          string            `json:"region"`
	AccessKeyID     string            `json:"awsAccessKeyId"`
	SecretAccessKey string            `json:"awsSecretAccessKey"`
	SessionToken    string            `json:"awsSessionToken"`
}

// ourNames has the providers that Windmill calls otherwise.
var ourNames = map[string]string{
	"azure_openai": "azure", "azure_foundry": "foundry", "googleai": "gemini", "togetherai": "together", "customai": "custom", "aws_bedrock": "bedrock",
}

func (p provider) name() string { return cmp.Or(ourNames[p.Kind], p.Kind) }

func (r Runner) connect(ctx context.Context, c *conversation) (llm.Model, error) {
	switch config, err := c.config(); {
	case err != nil:
		return llm.Model{}, err
	case config != nil:
		return providers.Connect(*config)
	case c.Provider.Model == "":
		return r.Model(ctx, c.Caller, "")
	default:
		return r.Model(ctx, c.Caller, c.Provider.name()+"/"+c.Provider.Model)
	}
}

// config is nil for a step that names no resource.
func (c *conversation) config() (_ *llm.Config, err error) {
	p := c.Provider
	var path string
	if len(p.Resource) == 0 || json.Unmarshal(p.Resource, &path) == nil && path == "" {
		return nil, nil
	}
	if path != "" {
		if _, p.Resource, err = c.Secrets.Resource(path); err != nil {
			return nil, err
		}
	}
	var given credentials
	if json.Unmarshal(p.Resource, &given) != nil {
		return nil, errors.New("the provider's resource must be an object with fields such as api_key and base_url")
	}
	config := llm.Config{
		Provider: p.name(), Model: p.Model, Effort: p.Effort, Key: cmp.Or(given.Key, given.OtherKey), BaseURL: given.BaseURL, Headers: given.Headers,
		Vertex: given.Platform == "google_vertex_ai", LongContext: given.LongContext,
		Region: given.Region, AccessKeyID: given.AccessKeyID, SecretAccessKey: given.SecretAccessKey, SessionToken: given.SessionToken,
	}
	if config.UsesAmbientRole() || p.name() == "local" {
		return nil, errors.New("a resource cannot use the server's own cloud role or on-device model; leave it out to use the workspace's model")
	}
	return &config, nil
}
