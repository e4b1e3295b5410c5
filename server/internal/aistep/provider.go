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

func (r Runner) connect(ctx context.Context, c *conversation) (model llm.Model, err error) {
	p := c.Provider
	name := cmp.Or(ourNames[p.Kind], p.Kind)
	var path string
	if len(p.Resource) == 0 || json.Unmarshal(p.Resource, &path) == nil && path == "" {
		if p.Model == "" {
			return r.Model(ctx, c.Caller, "")
		}
		return r.Model(ctx, c.Caller, name+"/"+p.Model)
	}
	if path != "" {
		if _, p.Resource, err = c.Secrets.Resource(path); err != nil {
			return model, err
		}
	}
	var given credentials
	if json.Unmarshal(p.Resource, &given) != nil {
		return model, errors.New("the provider's resource must be an object with fields such as api_key and base_url")
	}
	config := llm.Config{
		Provider: name, Model: p.Model, Effort: p.Effort, Key: cmp.Or(given.Key, given.OtherKey), BaseURL: given.BaseURL, Headers: given.Headers,
		Vertex: given.Platform == "google_vertex_ai", LongContext: given.LongContext,
		Region: given.Region, AccessKeyID: given.AccessKeyID, SecretAccessKey: given.SecretAccessKey, SessionToken: given.SessionToken,
	}
	if config.UsesAmbientRole() || name == "local" {
		return model, errors.New("a resource cannot use the server's own cloud role or on-device model; leave it out to use the workspace's model")
	}
	return providers.Connect(config)
}
