package llm

import (
	"strings"
	"testing"
)

func TestBadSettingsAreNamed(t *testing.T) {
	for want, config := range map[string]Config{
		`no provider "gpt"`:       {Provider: "gpt", Model: "m"},
		"has no name":             {Provider: "openai"},
		"needs a base URL":        {Provider: "custom", Model: "m"},
		"must start with http":    {Provider: "custom", Model: "m", BaseURL: "localhost:8080"},
		"may not hold a password": {Provider: "custom", Model: "m", BaseURL: "http://me:secret@localhost"},
		"line break":              {Provider: "openai", Model: "m", Key: "secret\nmore"},
	} {
		_, err := config.Endpoint()
		if KindOf(err) != BadSettings || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "secret") {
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
