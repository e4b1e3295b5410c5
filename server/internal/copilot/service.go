package copilot

import (
	"cmp"
	"context"
	"errors"
	"sync"
	"time"

	"headrace/server/internal/artifacts"
	"headrace/server/internal/catalog"
	"headrace/server/internal/hub"
	"headrace/server/internal/jobs"
	"headrace/server/internal/llm"
	"headrace/server/internal/plugins"
	"headrace/server/internal/resources"
	"headrace/server/internal/runner"
	"headrace/server/internal/secrets"
	"headrace/server/internal/siteicon"
	"headrace/server/internal/store"
	"headrace/server/internal/workspace"
)

// Config holds what a Service works with.
type Config struct {
	Store     *store.Store
	Vault     *secrets.Vault
	Workspace *workspace.Service
	// Catalog may be nil.
	Catalog   *catalog.Service
	Runner    *runner.Runner
	Hub       *hub.Service
	Plugins   *plugins.Service
	Jobs      *jobs.Service
	Resources *resources.Service
	// Default is the model of a workspace that has saved none. It may be empty.
	Default llm.Config
	Models  ModelConfig
	// Icons fetches those of a search's sources, and ShortWait is how long a test runs before it becomes a background job. Zero means the default.
	Icons     *siteicon.Fetcher
	ShortWait time.Duration
}

// Service keeps the chats and model settings of a server. It is safe for concurrent use.
type Service struct {
	config  Config
	builder *Builder
	device  *device
	// suggestionTime is how long a model has to add to the local suggestions.
	suggestionTime time.Duration
	// noMiddle has the models whose servers have refused to fill in the middle, by address and name.
	noMiddle sync.Map

	// life ends with Close, and all turns with it.
	life    context.Context
	end     context.CancelFunc
	working sync.WaitGroup
	// closing is read-locked to add to working.
	closing sync.RWMutex
	turnsOf sync.Map // a *userTurns by user
}

// New returns a Service. It must be called before the workspace is used.
func New(config Config) *Service {
	config.Icons, config.ShortWait = cmp.Or(config.Icons, &siteicon.Fetcher{}), cmp.Or(config.ShortWait, shortWait)
	s := &Service{config: config, builder: NewBuilder(config.Runner)}
	s.life, s.end = context.WithCancel(context.Background())
	s.device, s.suggestionTime = s.newDevice(), suggestionTime
	config.Workspace.OnTrash(s.stopTurns)
	config.Workspace.OnDelete(s.deleteChats)
	config.Workspace.OnRunEnd(s.runEnded)
	config.Workspace.OnForkDeleted(s.deleteForkChats)
	config.Workspace.SetHolder(s.heldSteps)
	return s
}

// Close stops the running turns and waits until they are recorded.
func (s *Service) Close() {
	s.closing.Lock()
	s.end()
	s.closing.Unlock()
	s.working.Wait()
	s.device.host.Close()
}

func (s *Service) deleteChats(tx *store.Tx, caller workspace.Caller, chat string) error {
	key := caller.Key(chat)
	return errors.Join(turns.DeleteAll(tx, key), restored.DeleteAll(tx, key), requests.DeleteAll(tx, key), pieces.DeleteAll(tx, key), s.deleteImages(tx, key),
		said.DeleteAll(tx, key), liveEdits.DeleteAll(tx, key), suggestionRequests.DeleteAll(tx, key),
		consents.DeleteAll(tx, key), chatFiles.DeleteAll(tx, key), fileTexts.DeleteAll(tx, key), chatFolders.DeleteAll(tx, key), folderTexts.DeleteAll(tx, key),
		bookmarks.DeleteAll(tx, key), chatEdits.DeleteAll(tx, key), forgetJobs(tx, key), artifacts.DeleteAll(tx, key))
}

// chatKey names a user's chat, or a record under it. A chat's id is that of an item, or of a WorkspaceChat.
func chatKey(caller workspace.Caller, chat string, parts ...string) store.Key {
	return caller.Key(append([]string{chat, caller.User}, parts...)...)
}
