package eval

import (
	"context"
	"encoding/json"
	"errors"
	"net"
	"net/http"
	"sync"
	"time"

	"headrace/server/internal/agent"
	"headrace/server/internal/author"
	"headrace/server/internal/instance"
	"headrace/server/internal/jobs"
	"headrace/server/internal/store"
	"headrace/server/internal/workspace"
	"headrace/shared/change"
	"headrace/shared/openflow"
)

// patience bounds a run, with the packages that it installs.
const patience = 2 * time.Minute

// scratch is a whole server on an empty folder and on loopback, so that a task's scripts have files, state and variables.
type scratch struct {
	*instance.Instance
	listening *http.Server
	// api is what tasks call over HTTP.
	api     *mockAPI
	address string
	serve   func() (routes http.Handler, signIn string)
	browser browser
}

func openScratch(dir string, options Options) (*scratch, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	address := "http://" + listener.Addr().String()
	options.Runner.KeepSpare, options.Runner.Scripts.KeepSpares = false, false
	services, err := instance.Open(instance.Config{Dir: dir, PublicURL: address, LocalURL: address, Runner: options.Runner})
	if err != nil {
		return nil, errors.Join(err, listener.Close())
	}
	s := &scratch{Instance: services, api: &mockAPI{url: address + mockPrefix}, address: address}
	s.serve = sync.OnceValues(func() (http.Handler, string) { return options.Serve(services, address) })
	routes := http.NewServeMux()
	routes.Handle(mockPrefix+"/", http.StripPrefix(mockPrefix, s.api))
	routes.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
		served, _ := s.serve()
		served.ServeHTTP(w, r)
	})
	s.listening = &http.Server{Handler: routes, ReadHeaderTimeout: patience}
	go s.listening.Serve(listener) //nolint:errcheck // it ends when it is closed
	return s, nil
}

func (s *scratch) close() {
	s.browser.close()
	_ = s.listening.Close()
	_ = s.Close() // the folder is about to be removed
}

func (s *scratch) host() author.Host {
	return author.Host{
		Runner: s.Runner, Folder: s.Workspace.Folder(workspace.Owner), Library: author.LibraryOf(s.Workspace, s.Jobs, workspace.Owner),
		WorkflowFacts: func(ctx context.Context, files change.Files) (openflow.Facts, error) {
			return s.Jobs.WorkflowFacts(ctx, workspace.Owner, files)
		},
	}
}

// run returns a run once it has ended. With no answer to give, it is cancelled at an approval, and returned as it then was.
func (s *scratch) run(ctx context.Context, request jobs.Request, answer *jobs.Verdict) (workspace.Run, error) {
	const glance = 50 * time.Millisecond
	run, err := s.Jobs.Start(ctx, workspace.Owner, request)
	for started := time.Now(); err == nil && !workspace.Ended(run.Status); {
		var waiting jobs.ApprovalPage
		if run.Status == workspace.Waiting {
			waiting, err = s.Jobs.Approvals(workspace.Owner, run.ID, store.Paging{})
		}
		if asks := len(waiting.Approvals) > 0; asks && answer != nil {
			err = s.Jobs.Decide(workspace.Owner, run.ID, waiting.Approvals[0].Key, *answer)
		} else if asks || ctx.Err() != nil || time.Since(started) > patience {
			_, _ = s.Jobs.Cancel(ctx, workspace.Owner, run.ID, "") // it may just have ended
			return run, ctx.Err()
		}
		if err == nil {
			briefly, cancel := context.WithTimeout(ctx, glance)
			run, err = s.Workspace.AwaitRun(briefly, workspace.Owner, run.ID)
			cancel()
		}
	}
	return run, err
}

// desk holds one task's item. It stands for a user who allows every test and shares its outcome, since the data is made up.
type desk struct {
	*scratch
	item author.Item
}

func (d *desk) Read(_ context.Context, ref author.Ref) (author.Item, error) {
	if ref == d.item.Ref {
		return d.item, nil
	}
	deployed, _ := d.Workspace.Released(workspace.Owner, ref.Kind, ref.Path, 0) // none has no files
	return author.Item{Ref: ref, Files: deployed.Files}, nil
}

func (d *desk) Write(_ context.Context, edit author.Edit) error {
	if edit.Ref != d.item.Ref {
		return workspace.Refuse(workspace.Invalid, "the path must be %s", d.item.Path)
	}
	d.item.Files = edit.After
	return nil
}

func (d *desk) Try(ctx context.Context, ref author.Ref, input json.RawMessage) (agent.Trial, error) {
	item, _ := d.Read(ctx, ref)
	request := jobs.Request{Kind: ref.Kind, Path: ref.Path, Files: item.Files}
	if err := json.Unmarshal(input, &request.Inputs); err != nil {
		return agent.Trial{}, err
	}
	run, err := d.run(ctx, request, nil)
	trial := agent.Trial{Status: string(run.Status), Result: run.Value, Shared: true}
	if _, ok := jobs.Outcome(run); err == nil && !ok && workspace.Ended(run.Status) {
		failure := jobs.FailureOf(run)
		trial.Step, trial.Class, trial.Message = failure.StepID, failure.Name, failure.Message+"\n"+failure.Stack
	}
	return trial, err
}
