package copilot

import (
	"cmp"
	"context"

	"headrace/server/internal/llm"
	"headrace/server/internal/llm/local"
	"headrace/server/internal/llm/providers"
	"headrace/server/internal/workspace"
)

// onDevice is the provider whose server Headrace runs itself.
const onDevice = "local"

// smallestWindow is the least in which the copilot's instructions leave room for a reply.
const smallestWindow = 1024

// Tier says which of a workspace's models a task is for.
type Tier int

// The tiers.
const (
	DefaultTier Tier = iota
	SmallTier        // the cheaper model if there is one, else the default
)

// Choice is a model and the way to it.
type Choice struct {
	llm.Config
	Runtime Runtime
}

// NamedModel is a connected model, with its name as PROVIDER/NAME.
type NamedModel struct {
	llm.Model
	Name string
}

// ModelFor returns the caller's model for a tier. It contacts nothing: an on-device server starts with the first request.
func (s *Service) ModelFor(caller workspace.Caller, tier Tier) (NamedModel, error) {
	return s.connect(caller, tier, "")
}

// ModelByID is like ModelFor, for any model that has been added.
func (s *Service) ModelByID(caller workspace.Caller, id string) (NamedModel, error) {
	return s.connect(caller, DefaultTier, id)
}

// chosen returns the model of that id, or the tier's if id is empty, and the meter of its use.
func (l *layers) chosen(tier Tier, id string) (Choice, meter, error) {
	all := l.inForce()
	if tier == SmallTier {
		id = cmp.Or(id, *all.Small)
	}
	switch id = cmp.Or(id, all.Default); {
	case id == "":
		return Choice{}, meter{}, workspace.Refuse(workspace.Invalid, "No model is connected yet. An admin can choose one in the model settings.")
	case all.firstKnown(id) == "":
		return Choice{}, meter{}, workspace.Refuse(workspace.NotFound, "The model %q has not been added in the model settings.", id)
	}
	_, ownKey := l.personal().Providers[providerOf(id)]
	return l.service.choice(all, id), meter{l.service.config.Store, l.caller, id, ownKey, l.budget(providerOf(id))}, nil
}

func (s *Service) connect(caller workspace.Caller, tier Tier, id string) (NamedModel, error) {
	l, err := s.Settings(caller, PersonalScope).read()
	if err != nil {
		return NamedModel{}, err
	}
	choice, meter, err := l.chosen(tier, id)
	if err != nil {
		return NamedModel{}, err
	}
	model, err := choice.Connect(s.device.host)
	if err != nil {
		return NamedModel{}, invalid(err)
	}
	var guidance string
	if tier == DefaultTier { // a small task has a fixed form of answer, which instructions could only spoil
		guidance = l.policy().Instructions
	}
	model.Model = meter.govern(model.Model, guidance)
	return model, nil
}

// runtime fills what a workspace leaves open from the server's flags.
func (s *Service) runtime(own Runtime) Runtime {
	given := s.config.Models.Runtime
	return Runtime{Program: cmp.Or(own.Program, given.Program), Threads: cmp.Or(own.Threads, given.Threads)}
}

// Check says what is wrong with the choice, short of what is still to be downloaded. It contacts nothing.
func (c Choice) Check(host *local.Host) (err error) {
	switch setup, isLocal := c.Setup(); {
	case c.Window != 0 && c.Window < smallestWindow:
		err = llm.Errorf(llm.BadSettings, "The context window must hold at least %d tokens.", smallestWindow)
	case isLocal:
		_, err = host.Missing(setup)
	default:
		_, err = providers.Connect(c.Config)
	}
	return err
}

// Setup returns the server to run for the model, if it is an on-device one.
func (c Choice) Setup() (setup local.Setup, isLocal bool) {
	return local.Setup{Model: c.Model, Program: c.Runtime.Program, Threads: c.Runtime.Threads, Window: c.traits().Window}, c.Provider == onDevice
}

func (c Choice) traits() llm.Traits {
	if c.Provider == onDevice {
		c.Model, c.Window = onDevice, cmp.Or(c.Window, local.DefaultWindow)
	}
	return c.Traits()
}

// served returns the way to the model's llama-server. No header of the user's is meant for that.
func (c Choice) served(url, key string) llm.Config {
	return llm.Config{Provider: onDevice, Model: onDevice, BaseURL: url, Key: key, Window: c.traits().Window, Silence: c.Silence}
}

// Connect returns the model. It contacts nothing; host runs an on-device one when it is first asked.
func (c Choice) Connect(host *local.Host) (NamedModel, error) {
	setup, isLocal := c.Setup()
	if !isLocal {
		model, err := providers.Connect(c.Config)
		return NamedModel{model, modelID(c.Config)}, err
	}
	traits := c.traits()
	model := llm.Model{Window: traits.Window, Tools: traits.Tools, Images: traits.Images, Grammar: traits.Grammar}
	model.Stream = host.Stream(setup, func(url, key string) (llm.Stream, error) {
		served, err := providers.Connect(c.served(url, key))
		return served.Stream, err
	})
	return NamedModel{model, modelID(c.Config)}, host.Ready(setup)
}

// reach calls do with the way to the model, while an on-device one is kept running.
func (c Choice) reach(ctx context.Context, host *local.Host, do func(llm.Config) error) error {
	setup, isLocal := c.Setup()
	if !isLocal {
		return do(c.Config)
	}
	return host.With(ctx, setup, func(url, key string) error { return do(c.served(url, key)) })
}
