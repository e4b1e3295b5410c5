//go:build llama

package local_test

import (
	"os"
	"testing"

	"headrace/server/internal/llm/local"
	"headrace/server/internal/llm/local/localtest"
)

// This needs llama-server on PATH and any chat model in HEADRACE_TEST_GGUF; `task test:llama` runs it.
func TestTheRealServerStartsAndKeepsToAGrammar(t *testing.T) {
	host := newHost(t, localtest.Config(t))
	setup := local.Setup{Model: os.Getenv("HEADRACE_TEST_GGUF"), Window: 512, Threads: 1}
	must(t, host.Ready(setup))
	t.Setenv("LLAMA_ARG_API_PREFIX", "/elsewhere")

	request := hello
	request.Grammar, request.MaxTokens = `root ::= "seven herons"`, 20
	if reply, err := ask(t.Context(), host, setup, request); err != nil || reply != "seven herons" {
		t.Errorf("got %q, %v", reply, err)
	}
	must(t, host.With(t.Context(), setup, func(url, _ string) error {
		wantKeyNeeded(t, url)
		return nil
	}))

	setup.Model = localtest.ModelFile(t, "GGUF and no more")
	_, err := ask(t.Context(), host, setup, hello)
	wantError(t, err, "failed to load model")
}
