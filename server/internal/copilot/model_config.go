package copilot

import (
	"context"
	"sync"

	"headrace/server/internal/llm"
	"headrace/server/internal/llm/local"
	"headrace/server/internal/workspace"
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

// device is the on-device AI that all of a server's workspaces share.
type device struct {
	host *local.Host

	mu sync.Mutex
	// watchers have asked for the state, and are told when it changes.
	watchers map[workspace.Caller]bool
	// install is the one under way, or the last if that failed. cancel is set while it runs.
	install *Installation
	cancel  context.CancelFunc
}

// Installation is the fetching of what an on-device model needs.
type Installation struct {
	Model string `json:"model"`
	local.Progress
	Error string `json:"error,omitempty" doc:"Why it ended early."`
}

func (s *Service) newDevice() *device {
	return &device{host: local.NewHost(s.config.Models.OnDevice), watchers: map[workspace.Caller]bool{}}
}
