package schedule

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"

	"headrace/server/internal/cron"
	"headrace/server/internal/workspace"
	"headrace/shared/change"
	"headrace/shared/diag"
	"headrace/shared/openflow"
)

// The files of the two kinds.
const (
	ScheduleFile = "schedule.yaml"
	WebhookFile  = "trigger.yaml"
)

// Spec is what a schedule's or a webhook's file says. The names are Windmill's where it has them.
type Spec struct {
	Summary string           `json:"summary,omitempty"`
	Enabled *bool            `json:"enabled,omitempty" doc:"True if left out."`
	Target  string           `json:"script_path" doc:"The path of what it runs."`
	Kind    workspace.Kind   `json:"kind,omitempty" doc:"The kind of that item."`
	IsFlow  bool             `json:"is_flow,omitempty" doc:"The same as kind: workflow."`
	Args    workspace.Inputs `json:"args,omitempty"`

	Cron        string    `json:"schedule,omitempty"`
	Timezone    string    `json:"timezone,omitempty"`
	PausedUntil time.Time `json:"paused_until,omitzero"`
	CatchUp     string    `json:"catch_up,omitempty" enum:"latest,none"`
	Overlap     bool      `json:"overlap,omitempty"`
	// NoFlowOverlap is written as false for scripts too, which Windmill never overlaps.
	NoFlowOverlap *bool           `json:"no_flow_overlap,omitempty"`
	Retry         json.RawMessage `json:"retry,omitempty"`

	Sync bool `json:"sync,omitempty" doc:"A webhook answers with the run's result."`

	NotifyURL         string           `json:"notify_url,omitempty"`
	OnFailure         string           `json:"on_failure,omitempty"`
	OnFailureArgs     workspace.Inputs `json:"on_failure_extra_args,omitempty"`
	OnFailureTimes    int              `json:"on_failure_times,omitempty"`
	OnFailureExact    bool             `json:"on_failure_exact,omitempty"`
	OnRecovery        string           `json:"on_recovery,omitempty"`
	OnRecoveryArgs    workspace.Inputs `json:"on_recovery_extra_args,omitempty"`
	OnSuccess         string           `json:"on_success,omitempty"`
	OnSuccessArgs     workspace.Inputs `json:"on_success_extra_args,omitempty"`
	MuteWorkspaceWide bool             `json:"ws_error_handler_muted,omitempty"`
}

const catchUpNone = "none"

var (
	commonKeys = []string{
		"summary", "description", "enabled", "script_path", "kind", "is_flow", "args", "notify_url", "ws_error_handler_muted",
		"on_failure", "on_failure_extra_args", "on_failure_times", "on_failure_exact",
		"on_recovery", "on_recovery_extra_args", "on_success", "on_success_extra_args",
	}
	scheduleKeys = []string{"schedule", "timezone", "paused_until", "catch_up", "overlap", "no_flow_overlap", "retry"}
	webhookKeys  = []string{"sync"}
	// idleKeys are written by Windmill, and change nothing here.
	idleKeys = []string{"cron_version", "on_recovery_times", "tag", "email", "permissioned_as", "edited_by", "extra_perms", "labels", "error"}
)

func fileOf(kind workspace.Kind) string {
	if kind == workspace.ScheduleKind {
		return ScheduleFile
	}
	return WebhookFile
}

// ParseSpec reads a file, and refuses one that could not be followed as it is written.
func ParseSpec(kind workspace.Kind, files change.Files) (Spec, error) {
	name := fileOf(kind)
	spec, err := decodeSpec(kind, files[name])
	if err == nil {
		err = spec.check(kind)
	}
	return spec, faultIn(name, err)
}

func faultIn(file string, err error) error {
	if err == nil {
		return nil
	}
	return workspace.Refuse(workspace.Invalid, "In %s, %s.", file, err)
}

func decodeSpec(kind workspace.Kind, text string) (spec Spec, err error) {
	root, fault := openflow.ParseYAML(text)
	if fault != nil {
		return spec, errors.New(fault.Message.String())
	}
	if root.IsNull() || root.Kind != openflow.Map {
		return spec, errors.New("there must be settings such as script_path")
	}
	known := slices.Concat(commonKeys, webhookKeys)
	if kind == workspace.ScheduleKind {
		known = slices.Concat(commonKeys, scheduleKeys)
	}
	for _, entry := range root.Entries {
		if key := entry.Key.Text; !entry.Value.IsNull() && !slices.Contains(known, key) && !slices.Contains(idleKeys, key) {
			if at := diag.Nearest(key, known); at >= 0 {
				return spec, fmt.Errorf("%s is not a setting (%s is)", key, known[at])
			}
			return spec, fmt.Errorf("%s is not a setting that Headrace implements", key)
		}
	}
	err = json.Unmarshal(root.JSON(), &spec)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return spec, fmt.Errorf("%s cannot be a %s", wrong.Field, wrong.Value)
	}
	if _, ok := errors.AsType[*time.ParseError](err); ok {
		return spec, errors.New("paused_until must be a time such as 2027-01-31T09:00:00Z")
	}
	if spec.IsFlow {
		spec.Kind = cmp.Or(spec.Kind, workspace.WorkflowKind)
	}
	spec.Kind = cmp.Or(spec.Kind, workspace.ScriptKind)
	return spec, err
}

func (s Spec) check(kind workspace.Kind) error {
	switch {
	case s.Target == "":
		return errors.New("script_path must name the script, workflow or pipeline to run")
	case s.Kind != workspace.ScriptKind && s.Kind != workspace.WorkflowKind && s.Kind != workspace.PipelineKind:
		return fmt.Errorf("kind is script, workflow or pipeline, not %q", s.Kind)
	case s.CatchUp != "" && s.CatchUp != "latest" && s.CatchUp != catchUpNone:
		return fmt.Errorf("catch_up is latest or none, not %q", s.CatchUp)
	}
	if _, err := s.retry(); err != nil {
		return err
	}
	if kind == workspace.ScheduleKind {
		if _, err := cron.Parse(s.Cron, s.Timezone); err != nil {
			return err
		}
	}
	return checkURL(s.NotifyURL)
}

const variablePrefix = "$var:"

func checkURL(address string) error {
	if address == "" || strings.HasPrefix(address, variablePrefix) {
		return nil
	}
	if parsed, err := url.Parse(address); err != nil || parsed.Host == "" || parsed.Scheme != "http" && parsed.Scheme != "https" {
		return errors.New("the address for notices must start with http:// or https://, or be a variable such as $var:f/ops/hook")
	}
	return nil
}

func (s Spec) enabled() bool { return s.Enabled == nil || *s.Enabled }

func (s Spec) overlaps() bool {
	return s.Overlap || s.Kind == workspace.WorkflowKind && s.NoFlowOverlap != nil && !*s.NoFlowOverlap
}

// retry allows no further try if the file has none.
func (s Spec) retry() (*openflow.Retry, error) {
	node, _ := openflow.ParseYAML(string(s.Retry))
	if node.IsNull() {
		return &openflow.Retry{}, nil
	}
	retry, found := openflow.ParseRetry(node)
	if fault := openflow.FirstError(found); fault != nil {
		return nil, errors.New(fault.Message.String())
	}
	if retry == nil || retry.If != nil {
		return nil, errors.New("a schedule's retry takes constant and exponential, and no retry_if")
	}
	return retry, nil
}

// handlerOf reads the name of what is run to tell of a run: script/PATH, flow/PATH, or a script's bare path.
func handlerOf(name string) (workspace.Kind, string) {
	if path, ok := strings.CutPrefix(name, "flow/"); ok {
		return workspace.WorkflowKind, path
	}
	return workspace.ScriptKind, strings.TrimPrefix(name, "script/")
}
