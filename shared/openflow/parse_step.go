package openflow

import (
	"encoding/json"
	"slices"
	"strings"

	"headrace/shared/diag"
)

// Languages returns the languages of inline scripts that Headrace runs.
func Languages() []string {
	return strings.Fields("bun deno bunnative nativets python3 go bash php postgresql mysql mssql bigquery snowflake duckdb sqlite graphql")
}

func otherLanguages() []string {
	return strings.Fields("powershell oracledb rust csharp java ruby rlang nu ansible")
}

func stepTypes() []string {
	return strings.Fields("rawscript script flow identity forloopflow whileloopflow branchone branchall aiagent pipeline tool")
}

func stepOptions() []string {
	return strings.Fields(`skip_if mock retry continue_on_error stop_after_if stop_after_all_iters_if sleep timeout cache_ttl
		suspend delete_after_secs delete_after_use`)
}

func (p *parser) stepValue(step *Step, f *fields) {
	if kind := StepType(f.text("tool_type")); kind == MCPTools || kind == WebSearch {
		step.Type, step.Path = kind, f.text("resource_path")
		step.IncludeTools, step.ExcludeTools = f.texts("include_tools"), f.texts("exclude_tools")
		return
	}
	f.need("type")
	step.Type = StepType(f.text("type"))
	f.what = "a " + string(step.Type) + " step"
	switch step.Type {
	case RawScript:
		p.rawScript(step, f)
	case Script, Subflow, Pipeline:
		f.need("path")
		step.Path, step.Hash, step.IsTrigger, step.Inputs = f.text("path"), f.text("hash"), f.flag("is_trigger"), p.inputs(f)
		f.accept("tag_override")
		f.ignore("pass_flow_input_directly")
		if strings.HasPrefix(step.Path, "hub/") {
			p.report(diag.Error, f.node.Get("path").Span, "unsupported", "Headrace does not run %q: hub/ paths are not implemented", step.Path).
				Hint = diag.Textf("copy its code into a script of your own")
		}
	case Tool:
		f.need("name")
		step.Name, step.Inputs = f.text("name"), p.inputs(f)
	case Identity:
		f.accept("flow")
	case ForLoop, WhileLoop:
		p.loop(step, f)
	case BranchOne, BranchAll:
		p.branches(step, f)
	case Agent:
		p.agent(step, f)
	case "":
	case "aidecision":
		p.report(diag.Error, f.node.Get("type").Span, "unsupported", "Headrace does not implement aidecision steps")
	default:
		if d := p.report(diag.Error, f.node.Get("type").Span, "unknown-type", "there is no step type %q", step.Type); !d.suggest(string(step.Type), stepTypes()) {
			d.Hint = diag.Textf("the types are %s", strings.Join(stepTypes(), ", "))
		}
	}
}

func (p *parser) rawScript(step *Step, f *fields) {
	f.need("language")
	if f.any("content") == nil {
		f.need("content")
	}
	step.Language, step.Path, step.IsTrigger, step.Inputs = f.text("language"), f.text("path"), f.flag("is_trigger"), p.inputs(f)
	step.Content, step.ContentFile = p.inline(f, "content", diag.Error)
	step.Lock, step.LockFile = p.inline(f, "lock", diag.Warning)
	step.Concurrency = concurrency(f, "custom_concurrency_key")
	f.accept("tag", "assets")
	switch language := step.Language; {
	case language == "" || slices.Contains(Languages(), language):
	case slices.Contains(otherLanguages(), language):
		p.report(diag.Error, f.node.Get("language").Span, "unsupported", "Headrace does not implement scripts in %s", language)
	default:
		if d := p.report(diag.Error, f.node.Get("language").Span, "unknown-language", "there is no language %q", language); !d.suggest(language, Languages()) {
			d.Hint = diag.Textf("the languages are %s", strings.Join(Languages(), ", "))
		}
	}
}

func (p *parser) inputs(f *fields) []Input { return p.transforms(f.of("input_transforms", Map)) }

func (p *parser) transforms(node *Node) (inputs []Input) {
	if node != nil {
		for _, entry := range node.Entries {
			inputs = append(inputs, Input{entry.Key.Text, entry.Key, p.transform(entry.Value, "the input "+entry.Key.Text)})
		}
	}
	return inputs
}

func (p *parser) loop(step *Step, f *fields) {
	f.need("modules")
	step.SkipFailures = f.flag("skip_failures")
	f.accept("squash", "modules_node") // a run always reuses its processes
	if step.Type == ForLoop {
		f.need("iterator")
		step.Iterator = p.transform(f.any("iterator"), "iterator")
		step.Parallel, step.Parallelism = f.flag("parallel"), p.transform(f.any("parallelism"), "parallelism")
	} else if f.accept("parallelism"); f.flag("parallel") {
		p.report(diag.Warning, f.node.Entry("parallel").Key.Span, "no-effect", "a while loop runs one round at a time, so parallel has no effect")
	}
	step.Steps = p.body(f, "modules")
}

func (p *parser) branches(step *Step, f *fields) {
	f.need("branches")
	for _, node := range f.list("branches") {
		b := p.fields(node, "a branch")
		branch := &Branch{Node: node, Summary: b.text("summary")}
		if step.Type == BranchOne {
			b.need("expr")
			branch.If = expression(b, "expr")
		} else {
			branch.SkipFailure = b.flag("skip_failure")
		}
		branch.Steps = p.body(b, "modules")
		b.accept("expr", "parallel", "skip_failure") // Windmill's editor writes all three on both kinds
		b.close(home{stepOptions(), "on a step"})
		step.Branches = append(step.Branches, branch)
	}
	if step.Type == BranchOne {
		step.Steps = p.body(f, "default")
	} else {
		step.Parallel = f.flag("parallel") || f.any("parallel") == nil
	}
}

func (p *parser) options(step *Step, f *fields) {
	step.SkipIf = predicate(f.child("skip_if"))
	step.ContinueOnError = f.flag("continue_on_error")
	step.StopAfter, step.StopAfterAll = stop(f.child("stop_after_if")), stop(f.child("stop_after_all_iters_if"))
	step.Sleep, step.Timeout = p.transform(f.any("sleep"), "sleep"), p.transform(f.any("timeout"), "timeout")
	step.CacheTTL, step.DeleteAfter = f.number("cache_ttl"), deleteAfter(f)
	step.Retry, step.Suspend = retry(f.child("retry")), p.suspend(f.child("suspend"))
	mock := f.child("mock")
	if value := mock.any("return_value"); mock.flag("enabled") {
		if step.Mock = value.JSON(); value == nil {
			step.Mock = json.RawMessage("null")
		}
	}
	mock.close()
	f.accept("cache_ignore_s3_path")
	f.ignore("priority", "debouncing", "pass_flow_input_directly")
}

func predicate(f *fields) *Expr {
	defer f.close()
	f.need("expr")
	return expression(f, "expr")
}

func stop(f *fields) *Stop {
	s := &Stop{Skip: f.flag("skip_if_stopped"), IncludeResult: f.flag("error_include_result")}
	if message := f.scalar("error_message"); message != nil {
		s.ErrorMessage = &message.Text
	}
	if s.If = predicate(f); s.If == nil {
		return nil
	}
	return s
}

// ParseRetry reads a retry policy that stands outside a workflow, in a schedule. It returns nil for none.
func ParseRetry(node *Node) (*Retry, []Diagnostic) {
	var r reporter
	policy := retry(r.fields(node, "retry"))
	return policy, r.diagnostics
}

func retry(f *fields) *Retry {
	if !f.present() {
		return nil
	}
	constant, exponential := f.child("constant"), f.child("exponential")
	r := &Retry{
		Constant: Backoff{Attempts: int(constant.number("attempts")), Seconds: constant.number("seconds")},
		Exponential: Backoff{
			Attempts: int(exponential.number("attempts")), Seconds: exponential.number("seconds"),
			Multiplier: 1, RandomFactor: exponential.number("random_factor"),
		},
		If: predicate(f.child("retry_if")),
	}
	if multiplier := exponential.optionalNumber("multiplier"); multiplier != nil {
		r.Exponential.Multiplier = *multiplier
	}
	constant.close(home{exponential.asked, "under exponential"})
	exponential.close()
	f.close(home{exponential.asked, "under constant or exponential"})
	return r
}

func (p *parser) suspend(f *fields) *Suspend {
	if !f.present() {
		return nil
	}
	s := &Suspend{
		Events: 1, Timeout: f.number("timeout"), Form: f.child("resume_form").of("schema", Map).JSON(),
		NeedsLogin: f.flag("user_auth_required"), Groups: p.transform(f.any("user_groups_required"), "user_groups_required"),
		NoSelfApproval: f.flag("self_approval_disabled"), HideCancel: f.flag("hide_cancel"),
		ContinueIfDenied: f.flag("continue_on_disapprove_timeout"),
	}
	if events := f.optionalNumber("required_events"); events != nil {
		s.Events = int(*events)
	}
	f.accept("skin")
	f.close()
	if s.Events == 0 {
		return nil
	}
	return s
}
