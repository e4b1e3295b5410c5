package flowedit

import (
	"slices"
	"strings"
)

// The schemas of the constants that fields take.
const (
	aText    = `{"type":"string"}`
	someText = `{"type":"string","format":"multiline"}`
	aCount   = `{"type":"integer","minimum":0}`
	aNumber  = `{"type":"number","minimum":0}`
	aSwitch  = `{"type":"boolean"}`
	aList    = `{"type":"array"}`
	anObject = `{"type":"object"}`
	anything = `{}`
)

func field(kind, path, schema, label, help string) FlowField {
	return FlowField{Kind: kind, Path: strings.Split(path, "."), Schema: schema, Label: label, Help: help}
}

func constant(path, schema, label, help string) FlowField {
	return field("value", path, schema, label, help)
}

func transform(path, schema, label, help string) FlowField {
	return field("transform", path, schema, label, help)
}

func condition(path, label, help string, own ...string) FlowField {
	f := field("expression", path, "", label, help)
	f.Own = own
	return f
}

func required(f FlowField) FlowField {
	f.Required = true
	return f
}

func section(title string, fields ...FlowField) FlowSection {
	return FlowSection{Title: title, Fields: fields}
}

func option(title string, fields ...FlowField) FlowSection {
	return FlowSection{Title: title, Fields: fields, Optional: true}
}

func workflowSections() []FlowSection {
	return []FlowSection{
		section("General", constant("summary", aText, "Summary", ""), constant("description", someText, "Description", "")),
		section("Inputs", field("schema", "schema", "", "Inputs", "Steps read these from flow_input.")),
		option("Constants", constant("value.flow_env", anObject, "Constants", "Steps read these from flow_env. A value may be $var:PATH or $res:PATH.")),
		option("Skipping and answering",
			condition("value.skip_expr", "Skip the run if", ""),
			constant("value.early_return", aText, "Answer early with the step", "A caller that waits gets this step's result, and the run goes on.")),
		concurrency("concurrency_key"),
		option("More",
			constant("value.same_worker", aSwitch, "Share a folder between steps", "Each script finds it at ./shared."),
			constant("value.chat_input_enabled", aSwitch, "Take chat messages", "Each run gets one, as user_message."),
			constant("value.cache_ttl", aNumber, "Reuse the result for (seconds)", ""),
			constant("value.delete_after_secs", aNumber, "Erase inputs, results and logs after (seconds)", "")),
	}
}

func concurrency(key string) FlowSection {
	return option("Concurrency",
		constant("value.concurrent_limit", aCount, "Most runs at once", ""),
		constant("value.concurrency_time_window_s", aNumber, "Or within (seconds)", ""),
		constant("value."+key, aText, "Shared by the key", ""))
}

func branchSections(kind string) []FlowSection {
	own := required(condition("expr", "Take this branch if", "The first branch whose condition holds is taken.", "previous_result"))
	if kind == "branchall" {
		own = constant("skip_failure", aSwitch, "Go on if this branch fails", "Its result is then the error.")
	}
	return []FlowSection{section("General", constant("summary", aText, "Summary", ""), own)}
}

func stepSections(s *step, arguments []FlowField) []FlowSection {
	general := []FlowField{constant("summary", aText, "Summary", "")}
	if s.kind() == "websearch" {
		general[0].Help = "The model's provider searches the web, if it can. The model writes the queries, from anything that it was given."
	} else if s.in.isTools() {
		general = []FlowField{
			constant("summary", aText, "Name for the model", "Letters, digits and underscores."),
			constant("description", someText, "What it is for", "The model fills in the inputs that are not set."),
		}
	}
	sections := []FlowSection{section("General", append(general, ownFields(s)...)...), section("Inputs", arguments...)}
	if s.in.isTools() {
		return sections
	}
	stop := stopFields("stop_after_if", "Stop after this step if", "In a loop it ends the loop.", "result")
	if s.isLoop() {
		stop = stopFields("stop_after_if", "End the loop after a round if", "", "result", "all_iters")
	}
	options := []FlowSection{approval(), retries(), option("Early stop", stop...)}
	if s.isLoop() || s.kind() == "branchall" {
		options = append(options, option("Early stop at the end", stopFields("stop_after_all_iters_if", "Stop the workflow if", "Here result is the list of all results.", "result")...))
	}
	sleep := transform("sleep", aNumber, "Sleep afterwards (seconds)", "")
	sleep.Own = []string{"result"}
	options = append(options,
		option("Skip", condition("skip_if.expr", "Skip this step if", "It then passes on the result before it.", "previous_result")),
		option("Sleep and timeout", sleep, transform("timeout", aNumber, "Timeout (seconds)", "")),
		option("Mock", constant("mock.enabled", aSwitch, "Return a fixed result", "No code runs, in deployed runs too."), constant("mock.return_value", anything, "Result", "")),
		option("Cache and retention",
			constant("cache_ttl", aNumber, "Reuse the result for (seconds)", "For the same code and inputs."),
			constant("delete_after_secs", aNumber, "Erase inputs, result and log after (seconds)", "")))
	if s.kind() == "rawscript" {
		options = append(options, concurrency("custom_concurrency_key"))
	}
	return slices.Concat(sections, options)
}

// ownFields are those that only one type of step has.
func ownFields(s *step) []FlowField {
	skipFailures := constant("value.skip_failures", aSwitch, "Go on if a round fails", "Its result is then the error.")
	switch kind := s.kind(); kind {
	case "rawscript":
		return []FlowField{field("language", "value.language", "", "Language", ""), field("code", "value.content", "", "Code", "")}
	case "script":
		return []FlowField{required(field(kind, "value.path", "", "Script", "")), constant("value.hash", aText, "Pinned version", "Without one, the latest deployed version runs.")}
	case "flow":
		return []FlowField{required(field(kind, "value.path", "", "Workflow", ""))}
	case "pipeline":
		return []FlowField{required(field(kind, "value.path", "", "Pipeline", ""))}
	case "tool":
		return []FlowField{required(field(kind, "value.name", "", "Tool", ""))}
	case "mcp":
		return []FlowField{
			required(constant("value.resource_path", aText, "MCP connection", "")),
			constant("value.include_tools", aList, "Only these tools", ""), constant("value.exclude_tools", aList, "Not these tools", ""),
		}
	case "forloopflow":
		return []FlowField{
			required(transform("value.iterator", aList, "For each item of", "Steps inside read it as flow_input.iter.value.")), skipFailures,
			constant("value.parallel", aSwitch, "Run the rounds in parallel", ""), transform("value.parallelism", aCount, "Most at once", ""),
		}
	case "whileloopflow":
		return []FlowField{skipFailures}
	case "branchall":
		return []FlowField{constant("value.parallel", `{"type":"boolean","default":true}`, "Run the branches in parallel", "")}
	case "aiagent":
		return []FlowField{constant("value.parallel", aSwitch, "Call tools in parallel", "")}
	}
	return nil
}

func agentInputs() []FlowField {
	input := func(name, schema, label, help string) FlowField {
		return transform("value.input_transforms."+name, schema, label, help)
	}
	return []FlowField{
		required(input("user_message", someText, "Message", "Whatever you put here, data included, is sent to the model, and so is what its tools return.")),
		input("system_prompt", someText, "Instructions", ""),
		input("provider", anObject, "Model", `Such as {"kind": "openai", "model": "NAME", "resource": "$res:PATH"}. Without one, the workspace's model answers.`),
		input("output_schema", anObject, "Schema of the answer", "A JSON Schema. Without one, the answer is text."),
		input("max_iterations", aCount, "Most rounds", "10 unless set."),
		input("max_completion_tokens", aCount, "Most tokens in an answer", ""),
		input("temperature", aNumber, "Temperature", ""),
	}
}

func stopFields(name, label, help string, own ...string) []FlowField {
	return []FlowField{
		condition(name+".expr", label, help, own...),
		constant(name+".skip_if_stopped", aSwitch, "Count the run as skipped", ""),
		constant(name+".error_message", aText, "Fail with the message", ""),
		constant(name+".error_include_result", aSwitch, "Put the result in that error", ""),
	}
}

func retries() FlowSection {
	return option("Retries and failure",
		constant("retry.constant.attempts", aCount, "Retries at a fixed interval", ""),
		constant("retry.constant.seconds", aNumber, "Interval (seconds)", ""),
		constant("retry.exponential.attempts", aCount, "Retries at growing intervals", "Retry n waits multiplier × baseⁿ seconds."),
		constant("retry.exponential.seconds", aNumber, "Base", ""),
		constant("retry.exponential.multiplier", aNumber, "Multiplier", ""),
		constant("retry.exponential.random_factor", aCount, "Jitter (percent)", ""),
		condition("retry.retry_if.expr", "Retry only if", "The failure is in result.error.", "result"),
		constant("continue_on_error", aSwitch, "Go on if it still fails", "Its result is then the error."))
}

func approval() FlowSection {
	return option("Approval",
		constant("suspend.required_events", aCount, "Approvals needed", "The run waits for them after this step."),
		constant("suspend.timeout", aNumber, "Wait at most (seconds)", "1,800 unless set."),
		field("schema", "suspend.resume_form.schema", "", "Form", "The next step reads what is filled in as resume."),
		constant("suspend.user_auth_required", aSwitch, "Approvers must sign in", ""),
		transform("suspend.user_groups_required", aList, "Approvers' groups", ""),
		constant("suspend.self_approval_disabled", aSwitch, "Whoever started the run may not approve", ""),
		constant("suspend.hide_cancel", aSwitch, "Offer no way to reject", ""),
		constant("suspend.continue_on_disapprove_timeout", aSwitch, "Go on after a rejection or a timeout", ""))
}
