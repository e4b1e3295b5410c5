package copilot

import (
	"headrace/server/internal/llm"
	"headrace/server/internal/llm/local"
)

// ModelConfig is what a server's flags and variables say about models, besides the default one.
type ModelConfig struct {
	// Small is the model for small tasks. It may be empty.
	Small llm.Config
	// Headers go to every provider.
	Headers map[string]string
	Runtime Runtime
	// OnDevice says what may be downloaded, and to where.
	OnDevice local.Config
}

// Runtime says how an on-device model is run.
type Runtime struct {
	Program string `json:"program,omitempty" doc:"On-device: the path of llama-server, if not the one on PATH or the installed one."`
	Threads int    `json:"threads,omitempty" minimum:"0" maximum:"1024" doc:"On-device: 0 leaves the number to llama-server."`
}
