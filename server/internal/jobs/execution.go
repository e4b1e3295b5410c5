package jobs

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/base64"
	"encoding/json"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"headrace/server/internal/resources"
	"headrace/server/internal/script"
	"headrace/server/internal/store"
	"headrace/server/internal/workflow"
	"headrace/server/internal/workspace"
)

const tokenPrefix = "hrr_"

// execution is a script's or a workflow's run while this process works on it.
type execution struct {
	// Resolver hands out the run's secrets, and masks them.
	*resources.Resolver
	s       *Service
	run     workspace.Run
	ticket  ticket
	caller  workspace.Caller
	token   string
	scripts *script.Session

	percents sync.Map // by step
	// stepsDue is set while an event about changed steps is on its way.
	stepsDue atomic.Bool
	rest     atomic.Pointer[workflow.Status]
}

// loadRun reads what a run needs to start or resume.
func (s *Service) loadRun(id string) (run workspace.Run, held ticket, err error) {
	err = s.config.Store.View(func(tx *store.Tx) error {
		if held, _, err = tickets.Get(tx, store.Key(id)); err == nil {
			run, err = workspace.RunIn(tx, held.Workspace, id)
		}
		return err
	})
	return run, held, err
}

// rightsOf returns whom a run acts for, with the rights that they have now and no right to edit
// unless the token that started it had one.
func (s *Service) rightsOf(run workspace.RunHead, held ticket) (workspace.Caller, error) {
	caller, err := s.space.CallerOf(run.Author, held.Workspace)
	if err == nil && !caller.Reads(run.Path) {
		err = workspace.Refuse(workspace.Forbidden, "%s no longer has access to %q.", run.Author, run.Path)
	}
	caller.Scopes = []workspace.Permission{workspace.ViewItems, workspace.SeeData, workspace.RunItems}
	if held.Scopes == nil || slices.Contains(held.Scopes, workspace.EditItems) {
		caller.Scopes = append(caller.Scopes, workspace.EditItems)
	}
	return caller.Through(workspace.ViaScript), err
}

// open gives a run its token and its processes, which last until Close.
func (s *Service) open(run workspace.Run, held ticket) (*execution, error) {
	caller, err := s.rightsOf(run.RunHead, held)
	if err != nil {
		return nil, err
	}
	run.Inputs = nil
	x := &execution{
		s: s, run: run, ticket: held, caller: caller, token: tokenPrefix + rand.Text(),
		Resolver: s.config.Resources.For(caller),
		scripts:  s.config.Scripts.Session(script.SessionOptions{Files: *s.space.Folder(caller), Branched: true}),
	}
	x.Hide(x.token)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.live[run.ID], s.tokens[x.token] = x, x
	return x, nil
}

// revoke comes before a run's end is recorded, so that whoever sees the end finds the token dead.
func (x *execution) revoke() {
	x.s.mu.Lock()
	defer x.s.mu.Unlock()
	delete(x.s.tokens, x.token)
}

// Close ends the token and the processes.
func (x *execution) Close() {
	x.revoke()
	x.s.mu.Lock()
	if x.s.live[x.run.ID] == x {
		delete(x.s.live, x.run.ID)
	}
	x.s.mu.Unlock()
	x.scripts.Close()
}

func (s *Service) executionOf(run string) *execution {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.live[run]
}

func (s *Service) holderOf(token string) *execution {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.tokens[token]
}

// Identify returns whom a run's token acts for in the workspace asked for, if any. It knows a token only while the run goes on.
// The token cannot edit, or whoever wrote a script could deploy, and so schedule, as whoever runs it.
func (s *Service) Identify(token, asked string) (caller workspace.Caller, known bool) {
	x := s.holderOf(token)
	if x == nil {
		return caller, false
	}
	caller, err := s.rightsOf(x.run.RunHead, x.ticket)
	caller.Scopes = slices.DeleteFunc(caller.Scopes, func(scope workspace.Permission) bool { return scope == workspace.EditItems })
	if asked != "" && asked != x.ticket.Workspace {
		caller = workspace.Caller{User: caller.User, Via: caller.Via} // who has no rights
	}
	return caller, err == nil
}

// Script returns a deployed script: the latest at a path, or the version that a hash names.
func (x *execution) Script(ctx context.Context, path, hash string) (workflow.Script, error) {
	return x.library(x.caller).Script(ctx, path, hash)
}

// Workflow returns a deployed workflow's files.
func (x *execution) Workflow(ctx context.Context, path string) (map[string]string, error) {
	return x.library(x.caller).Workflow(ctx, path)
}

// runScript calls a script whose arguments are resolved. The caller holds a place in the queue.
func (x *execution) runScript(ctx context.Context, task workflow.Task) (json.RawMessage, error) {
	job := task.Job(x.Resource)
	job.Imports, job.Env = x.library(x.caller).importer, x.environment(task)
	return x.scripts.Run(ctx, job)
}

func (x *execution) environment(task workflow.Task) map[string]string {
	config, state := x.s.config, x.statePath(task)
	env := map[string]string{
		"BASE_INTERNAL_URL": config.LocalURL, "BASE_URL": config.LocalURL, "WM_BASE_URL": cmp.Or(config.PublicURL, config.LocalURL),
		"WM_TOKEN": x.token, "WM_WORKSPACE": x.caller.Workspace,
		"WM_JOB_ID": jobID(x.run.ID, task.Key), "WM_JOB_PATH": task.Script.Path,
		"WM_STATE_PATH": state, "WM_STATE_PATH_NEW": state,
		"WM_FLOW_JOB_ID": "", "WM_ROOT_FLOW_JOB_ID": "", "WM_FLOW_PATH": task.FlowPath, "WM_FLOW_STEP_ID": task.StepID,
		"WM_EMAIL": x.caller.User, "WM_USERNAME": x.caller.User, "WM_PERMISSIONED_AS": "u/" + x.caller.User, "WM_SCHEDULE_PATH": "",
	}
	if x.run.Kind == workspace.WorkflowKind {
		env["WM_FLOW_JOB_ID"], env["WM_ROOT_FLOW_JOB_ID"] = x.run.ID, x.run.ID
	}
	if x.run.Trigger.Type == workspace.BySchedule {
		env["WM_SCHEDULE_PATH"], env["WM_SCHEDULED_FOR"] = x.run.Trigger.Path, x.run.Trigger.Slot.UTC().Format(time.RFC3339)
	}
	return env
}

// jobID names a run, or one of its steps, in one segment of a URL.
func jobID(run, key string) string {
	if key == "" {
		return run
	}
	return run + "." + base64.RawURLEncoding.EncodeToString([]byte(key))
}

func splitJobID(id string) (run, key string) {
	run, encoded, _ := strings.Cut(id, ".")
	decoded, _ := base64.RawURLEncoding.DecodeString(encoded) // a key that is not one names no step
	return run, string(decoded)
}
