package llm

import (
	"fmt"
	"strings"
	"testing"
)

func TestBadSettingsAreNamed(t *testing.T) {
	for want, config := range map[string]Config{
		`no provider "gpt"`:        {Provider: "gpt", Model: "m"},
		"has no name":              {Provider: "openai"},
		"needs a base URL":         {Provider: "custom", Model: "m"},
		"must start with http":     {Provider: "custom", Model: "m", BaseURL: "localhost:8080"},
		"may not hold a password":  {Provider: "custom", Model: "m", BaseURL: "http://me:hunter2@localhost"},
		"needs a region":           {Provider: "bedrock", Model: "m", Region: "evil.example/"},
		"pair needs both":          {Provider: "bedrock", Model: "m", Region: "us-east-1", SecretAccessKey: "hunter2"},
		"publishers/google/models": {Provider: "gemini", Model: "m", Vertex: true},
		"no reasoning effort":      {Provider: "openai", Model: "m", Effort: "huge"},
		"header's name":            {Provider: "openai", Model: "m", Headers: map[string]string{"Bearer hunter2": ""}},
		"header X-Gate":            {Provider: "openai", Model: "m", Headers: map[string]string{"x-gate": "hunter2\nHost: x"}},
		"line break":               {Provider: "openai", Model: "m", Key: "hunter2\nmore"},
	} {
		_, err := config.Endpoint()
		if KindOf(err) != BadSettings || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("want %q, got %v", want, err)
		}
	}
}

func TestSameServer(t *testing.T) {
	at := func(address string) Config { return Config{Provider: "custom", BaseURL: address} }
	for address, want := range map[string]bool{
		"http://localhost:11434":       true,
		"http://localhost:11434/v1/":   true,
		"http://localhost:11435/v1":    false,
		"http://localhost:11434/other": false,
		"":                             false,
	} {
		if got := at(address).SameServer(Config{Provider: "ollama"}); got != want {
			t.Errorf("%q: got %t", address, got)
		}
	}
}

func TestInstanceHeaders(t *testing.T) {
	headers, err := InstanceHeaders(func(string) string { return "X-A: 1, Accept: a, b;q=1\nX-Url: http://c" })
	if want := "map[Accept:a, b;q=1 X-A:1 X-Url:http://c]"; err != nil || fmt.Sprint(headers) != want {
		t.Errorf("got %v, %v", headers, err)
	}
	if _, err := InstanceHeaders(func(string) string { return "hunter2" }); err == nil || strings.Contains(err.Error(), "hunter2") {
		t.Errorf("got %v", err)
	}
}
