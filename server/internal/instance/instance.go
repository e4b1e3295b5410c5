// Package instance opens a data folder and wires the services of one server.
package instance

import (
	"cmp"
	"errors"
	"slices"
	"time"

	"headrace/server/internal/accounts"
	"headrace/server/internal/apphost"
	"headrace/server/internal/catalog"
	"headrace/server/internal/connector"
	"headrace/server/internal/copilot"
	"headrace/server/internal/drivers"
	"headrace/server/internal/hub"
	"headrace/server/internal/jobs"
	"headrace/server/internal/llm"
	"headrace/server/internal/metrics"
	"headrace/server/internal/plugins"
	"headrace/server/internal/resources"
	"headrace/server/internal/runner"
	"headrace/server/internal/schedule"
	"headrace/server/internal/script"
	"headrace/server/internal/secrets"
	"headrace/server/internal/siteicon"
	"headrace/server/internal/store"
	"headrace/server/internal/templates"
	"headrace/server/internal/workspace"
)

// migrations bring the data folder of an earlier release up to date.
var migrations = []store.Migration{
	{To: 2, Apply: workspace.MigrateRuns},
	{To: 2, Apply: workspace.MigrateItems},
}

// Config is what a server's flags and variables say.
type Config struct {
	Dir string
	// KeyFile has the key of the secrets. By default it is in Dir.
	KeyFile string
	// PublicURL is where people reach the server, and LocalURL where programs on this machine do. Neither ends in a slash.
	PublicURL, LocalURL string

	Runner  runner.Config
	Plugins plugins.Config
	// MaxScripts is how many scripts run at once, and Retention which runs are kept. Zero means the default.
	MaxScripts int
	Retention  workspace.Retention
	// Model serves until one is saved in the settings. It may be empty.
	Model  llm.Config
	Models copilot.ModelConfig
	// ShortWait is how long a chat waits for a test before that becomes a background job. Zero means the default.
	ShortWait time.Duration
	// Icons fetches those of a web search's sources. Nil means the default.
	Icons *siteicon.Fetcher
}

// Instance holds the services of one data folder.
type Instance struct {
	PublicURL string
	// RunnerConfig is what Runner was made with.
	RunnerConfig runner.Config

	Store     *store.Store
	Vault     *secrets.Vault
	Metrics   *metrics.Metrics
	Runner    *runner.Runner
	Scripts   *script.Runtime
	Workspace *workspace.Service
	Accounts  *accounts.Service
	Resources *resources.Service
	Catalog   *catalog.Service
	Hub       *hub.Service
	Templates *templates.Service
	Plugins   *plugins.Service
	Jobs      *jobs.Service
	Schedule  *schedule.Service
	Apps      *apphost.Service
	Copilot   *copilot.Service

	closers []func()
}

// Open starts the services, from the lowest up.
func Open(config Config) (*Instance, error) {
	db, err := store.OpenAsItIs(config.Dir)
	if err != nil {
		return nil, err
	}
	in := &Instance{PublicURL: config.PublicURL, Store: db}
	if err := in.start(config); err != nil {
		return nil, errors.Join(err, in.Close())
	}
	return in, nil
}

func (in *Instance) start(config Config) (err error) {
	if in.Vault, err = secrets.OpenAt(in.Store, cmp.Or(config.KeyFile, in.Store.Path(secrets.KeyFileName))); err != nil {
		return err
	}
	// Only with the right key, so that a refusal leaves the folder to the release that wrote it.
	if err := in.Store.Migrate(migrations); err != nil {
		return err
	}
	in.Metrics = newMetrics(in.Store)

	config.Runner.CacheDir = in.Store.Path(store.SourceCacheDir)
	scripts := &config.Runner.Scripts
	scripts.CacheDir, scripts.WorkDir = cmp.Or(scripts.CacheDir, in.Store.Path(store.CacheDir, "scripts")), in.Store.Path(store.TempDir, "scripts")
	scripts.Private = append(scripts.Private, config.Dir, config.KeyFile)
	config.Runner.Drivers, config.Runner.RowsDir = drivers.All(), in.Store.Path(store.TempDir)
	in.Runner, in.RunnerConfig = runner.New(config.Runner), config.Runner
	in.Scripts = in.Runner.Scripts()
	in.onClose(in.Runner.Close)

	if in.Workspace, err = workspace.Open(in.Store, in.Runner); err != nil {
		return err
	}
	in.onClose(in.Workspace.Close)

	in.Resources = resources.New(in.Store, in.Vault, in.Workspace)
	in.Workspace.SetResources(func(caller workspace.Caller) connector.Resources { return in.Resources.For(caller) })
	in.Catalog = catalog.New(in.Workspace, in.Resources, in.Runner)
	in.Hub = hub.New(in.Store, in.Workspace)
	in.Templates = templates.New(in.Workspace)

	if in.Accounts, err = accounts.Open(accounts.Config{Store: in.Store, Vault: in.Vault, Workspace: in.Workspace}); err != nil {
		return err
	}

	config.Plugins.Store, config.Plugins.Vault, config.Plugins.Catalog = in.Store, in.Vault, in.Catalog
	in.Plugins = plugins.New(config.Plugins)
	in.onClose(in.Plugins.Close)

	in.openJobs(config)
	in.Apps = apphost.New(apphost.Config{Store: in.Store, Workspace: in.Workspace, Jobs: in.Jobs, Scripts: in.Scripts})

	in.Copilot = copilot.New(copilot.Config{
		Store: in.Store, Vault: in.Vault, Workspace: in.Workspace, Runner: in.Runner, Plugins: in.Plugins, Catalog: in.Catalog, Hub: in.Hub,
		Jobs: in.Jobs, Resources: in.Resources, Default: config.Model, Models: config.Models, ShortWait: config.ShortWait, Icons: config.Icons,
	})
	in.onClose(in.Copilot.Close)
	in.Accounts.OnDemotion(in.Copilot.StopDemoted)
	in.Accounts.OnDemotion(in.Jobs.CancelShutOut)

	// Runs come last, when all that their steps may call is in place.
	if err := in.resumeRuns(config); err != nil {
		return err
	}
	return in.Copilot.WatchJobs()
}

func (in *Instance) onClose(stop func()) { in.closers = append(in.closers, stop) }

// Close stops the services, from the highest down, and releases the folder.
func (in *Instance) Close() error {
	for _, stop := range slices.Backward(in.closers) {
		stop()
	}
	return in.Store.Close()
}
