package copilot

import (
	"context"
	"maps"
	"sync"
	"time"

	"headrace/server/internal/llm/local"
	"headrace/server/internal/store"
	"headrace/server/internal/workspace"
)

// progressEvery spaces the events of a download.
const progressEvery = 250 * time.Millisecond

// device is the on-device AI that all of a server's workspaces share.
type device struct {
	host *local.Host
	// telling keeps the events in order.
	telling sync.Mutex

	mu sync.Mutex
	// watchers have asked for the state, and are told when it changes.
	watchers map[store.Key]workspace.Caller
	// install is the one under way, or the last if that failed. stop is set while it runs.
	install *Installation
	stop    func()
}

// OnDevice is the state of on-device AI.
type OnDevice struct {
	Models       []DeviceModel  `json:"models" doc:"Those that can be downloaded, the recommended one first."`
	Folder       string         `json:"folder" doc:"Where downloads are kept."`
	Program      string         `json:"program,omitempty" doc:"The llama-server that is used, if there is one."`
	Release      string         `json:"release" doc:"The build of llama.cpp that is installed if there is none."`
	ReleaseBytes int64          `json:"release_bytes" doc:"0 if there is no such build for this machine."`
	Installation *Installation  `json:"installation,omitempty"`
	Server       local.Activity `json:"server"`
}

// DeviceModel is a model that can be downloaded.
type DeviceModel struct {
	Name      string `json:"name"`
	Title     string `json:"title"`
	Note      string `json:"note"`
	Bytes     int64  `json:"bytes"`
	Fetched   int64  `json:"fetched" doc:"The bytes that are here."`
	Installed bool   `json:"installed"`
}

// Installation is the fetching of what an on-device model needs.
type Installation struct {
	Model string `json:"model"`
	local.Progress
	Error string `json:"error,omitempty" doc:"Why it ended early."`
}

// InstallOrder asks for an on-device model.
type InstallOrder struct {
	Model          string `json:"model" doc:"The name of one that can be downloaded, or the path of a GGUF file on the server."`
	InstallProgram bool   `json:"install_program,omitempty" doc:"Allows installing llama.cpp, if there is no llama-server."`
	ForServer      bool   `json:"for_server,omitempty" doc:"Makes it the server's default, and not the workspace's."`
	Runtime
}

func (s *Service) newDevice() *device {
	host := local.NewHost(s.config.Models.OnDevice)
	host.OnChange = s.tellDevice
	return &device{host: host, watchers: map[store.Key]workspace.Caller{}}
}

// offers reports whether a name is that of a model which can be downloaded, and so no path.
func (d *device) offers(name string) bool {
	for _, model := range d.host.Models {
		if model.Name == name {
			return true
		}
	}
	return false
}

// OnDevice returns the state of on-device AI. Events tell the caller of each later one.
func (s *Service) OnDevice(caller workspace.Caller) (OnDevice, error) {
	d := s.device
	d.mu.Lock()
	d.watchers[caller.Key(caller.User)] = caller
	state := OnDevice{Models: []DeviceModel{}, Folder: d.host.Dir, Release: local.Build, ReleaseBytes: d.host.Release.Size, Installation: d.install}
	d.mu.Unlock()
	for _, model := range d.host.Models {
		state.Models = append(state.Models, DeviceModel{
			Name: model.Name, Title: model.Title, Note: model.Note, Bytes: model.Size, Fetched: d.host.Fetched(model), Installed: d.host.Has(model),
		})
	}
	l, err := s.Settings(caller, WorkspaceScope).read()
	state.Program, _ = d.host.Program(s.runtime(l.inForce().Providers[onDevice].Runtime).Program) // an install says why there is none
	state.Server = d.host.Activity()
	return state, err
}

func (s *Service) tellDevice() {
	d := s.device
	d.telling.Lock()
	defer d.telling.Unlock()
	d.mu.Lock()
	watchers := maps.Clone(d.watchers)
	d.mu.Unlock()
	for _, caller := range watchers {
		if state, err := s.OnDevice(caller); err == nil {
			s.config.Workspace.Publish(caller, "on_device", state)
		}
	}
}

// Install fetches what a model lacks, starts it, and then makes it the default.
// That goes on after this returns, and reports by events.
func (s *Service) Install(caller workspace.Caller, order InstallOrder) (OnDevice, error) {
	settings := s.Settings(caller, WorkspaceScope)
	if order.ForServer {
		settings.scope = ServerScope
	}
	l, err := settings.read()
	if err != nil {
		return OnDevice{}, err
	}
	update := ModelUpdate{ModelChoice: ModelChoice{Provider: onDevice, Model: order.Model, ProviderSettings: l.own().Providers[onDevice].ProviderSettings}}
	update.Runtime = order.Runtime
	choice, err := l.apply(update)
	if err != nil {
		return OnDevice{}, invalid(err)
	}
	setup, _ := choice.Setup()
	missing, err := s.device.host.Missing(setup)
	if err != nil {
		return OnDevice{}, invalid(err)
	}
	if missing.Program.URL != "" && !order.InstallProgram {
		return OnDevice{}, workspace.Refuse(workspace.Invalid, "There is no llama-server to run the model. Allow installing llama.cpp, or give the program's path.")
	}
	err = s.beginInstall(setup.Model, func(ctx context.Context, report func(local.Progress)) error {
		if err := s.device.host.Install(ctx, setup, report); err != nil {
			return err
		}
		report(local.Progress{Stage: "Starting the model"})
		return s.device.host.With(ctx, setup, func(_, _ string) error {
			_, err := settings.Set(update)
			return err
		})
	})
	if err != nil {
		return OnDevice{}, err
	}
	return s.OnDevice(caller)
}

func (s *Service) beginInstall(model string, work func(context.Context, func(local.Progress)) error) error {
	d := s.device
	s.closing.RLock()
	defer s.closing.RUnlock()
	d.mu.Lock()
	defer d.mu.Unlock()
	switch {
	case s.life.Err() != nil:
		return workspace.Refuse(workspace.Conflict, "The server is stopping.")
	case d.stop != nil:
		return workspace.Refuse(workspace.Conflict, "Another model is being set up; wait for it or stop it.")
	}
	ctx, cancel := context.WithCancel(s.life)
	done := make(chan struct{})
	d.install = &Installation{Model: model, Progress: local.Progress{Stage: "Preparing"}}
	d.stop = func() {
		cancel()
		<-done
	}
	s.working.Go(func() {
		defer close(done)
		defer cancel()
		var failed *Installation
		if err := work(ctx, s.reporter(model)); err != nil && ctx.Err() == nil {
			failed = &Installation{Model: model, Error: err.Error()}
		}
		d.mu.Lock()
		d.install, d.stop = failed, nil
		d.mu.Unlock()
		s.tellDevice()
	})
	return nil
}

func (s *Service) reporter(model string) func(local.Progress) {
	var stage string
	var told time.Time
	return func(progress local.Progress) {
		s.device.mu.Lock()
		s.device.install = &Installation{Model: model, Progress: progress}
		s.device.mu.Unlock()
		if progress.Stage != stage || time.Since(told) >= progressEvery {
			stage, told = progress.Stage, time.Now()
			s.tellDevice()
		}
	}
}

// StopInstall ends the installation under way, or forgets the one that failed. What has arrived is kept.
func (s *Service) StopInstall(caller workspace.Caller) (OnDevice, error) {
	s.device.mu.Lock()
	stop := s.device.stop
	if stop == nil {
		s.device.install, stop = nil, s.tellDevice
	}
	s.device.mu.Unlock()
	stop()
	return s.OnDevice(caller)
}

// StopDevice ends llama-server, which the next request starts again.
func (s *Service) StopDevice(caller workspace.Caller) (OnDevice, error) {
	s.device.host.Stop()
	s.tellDevice()
	return s.OnDevice(caller)
}

// RemoveDownload deletes a downloaded model, and takes it off the caller's list.
func (s *Service) RemoveDownload(caller workspace.Caller, name string) (OnDevice, error) {
	if err := s.device.host.Remove(name); err != nil {
		return OnDevice{}, invalid(err)
	}
	if _, err := s.Settings(caller, WorkspaceScope).Choose(ModelPatch{Forget: onDevice + "/" + name}); err != nil {
		return OnDevice{}, err
	}
	s.tellDevice()
	return s.OnDevice(caller)
}
