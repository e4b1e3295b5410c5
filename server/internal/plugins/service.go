// Package plugins keeps a workspace's plugins, and is the one list of tools for the copilot,
// workflows and MCP, whatever is behind each tool.
package plugins

import (
	"net/http"
	"sync"

	"headrace/plugins/builtin"
	"headrace/plugins/sdk"
	"headrace/server/internal/apicatalog"
	"headrace/server/internal/catalog"
	"headrace/server/internal/npmregistry"
	"headrace/server/internal/secrets"
	"headrace/server/internal/store"
	"headrace/server/internal/workspace"
)

// maxCalls bounds the plugins that run at once, and so their memory. Others wait.
const maxCalls = 8

// Config holds what a Service works with.
type Config struct {
	Store   *store.Store
	Vault   *secrets.Vault
	Catalog *catalog.Service
	// Builtin returns the module with our own tools, if it is not the one in the binary.
	Builtin func() ([]byte, error)
	// CacheDir holds machine code, if not the data folder.
	CacheDir string
}

// Service is safe for concurrent use. It compiles nothing until a plugin is installed or called.
type Service struct {
	config  Config
	sources []Source
	own     func() []sdk.Manifest
	routes  func() (*apicatalog.Catalog, error)
	serve   APIHandler
	npm     func() npmregistry.Registry
	slots   chan struct{}
	// changing is held while records and files may disagree.
	changing sync.Mutex

	mu      sync.Mutex
	modules map[string]*module // by digest
	closing sync.WaitGroup
}

// New returns a Service.
func New(config Config) *Service {
	if config.Builtin == nil {
		config.Builtin = readBuiltin
	}
	if config.CacheDir == "" {
		config.CacheDir = config.Store.Path(store.CacheDir, "plugins")
	}
	s := &Service{config: config, slots: make(chan struct{}, maxCalls), modules: map[string]*module{}}
	s.npm = sync.OnceValue(npmregistry.Configured)
	s.sources = []Source{s.pluginTools, s.outsideTools}
	s.own = sync.OnceValue(func() (manifests []sdk.Manifest) {
		for _, plugin := range builtin.Plugins() {
			manifests = append(manifests, plugin.Manifest())
		}
		return manifests
	})
	return s
}

// APIHandler answers a request as the caller, if it reaches the route of that name.
type APIHandler func(w http.ResponseWriter, r *http.Request, caller workspace.Caller, route string)

// SetAPI gives tools the API, which lies above this package. It must be called before a tool is.
func (s *Service) SetAPI(document func() ([]byte, error), serve APIHandler) {
	s.serve = serve
	s.routes = sync.OnceValues(func() (*apicatalog.Catalog, error) {
		encoded, err := document()
		if err != nil {
			return nil, err
		}
		return apicatalog.Parse(encoded)
	})
}

// Close waits for the calls under way.
func (s *Service) Close() {
	s.retire(func(string) bool { return true })
	s.closing.Wait()
}
