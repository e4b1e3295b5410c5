package author

import (
	"context"
	"errors"
	"slices"
	"strings"

	"headrace/server/internal/hub"
	"headrace/server/internal/workspace"
	"headrace/shared/change"
	"headrace/shared/diag"
	"headrace/shared/openflow"
	"headrace/shared/yamltext"
)

// A workflow with more than wholeCode bytes of code is shown with only its scripts of up to shortCode.
const (
	wholeCode = 6000
	shortCode = 160
)

func workflowCraft(host Host) Craft {
	return Craft{
		Kind: workspace.WorkflowKind,
		Guides: append([]Guide{
			guide("workflow", `workflow|flow|openflow`),
			guide("options", `approv\w*|sign.?off|reject\w*|suspend\w*|resum\w*|wait\w*|sleep\w*|paus\w*|fail\w*|error|recover\w*|handler|while|until|repeat\w*|`+
				`poll\w*|trigger|webhook|preprocess\w*|cach\w*|time ?out|concurren\w*|mock\w*|shared`),
			guide("agents", `ai|llm|agent|aiagent`),
		}, codeGuides()...),
		Text: showWorkflow,
		Build: func(ctx context.Context, item Item, text Writing) (Proposal, error) {
			return buildWorkflow(ctx, host, item, text)
		},
		Code: func(files change.Files) []string {
			document, err := yamltext.Parse(files[openflow.File])
			if err != nil {
				return nil
			}
			text, _ := render(terse{files: files}.flow(document.Root))
			return []string{text}
		},
	}
}

func showWorkflow(item Item, part string) (Shown, error) {
	flow, _ := openflow.Parse(item.Files)
	if part != "" {
		step, err := readStep(item.Files, part)
		return Shown{Text: step.Code, About: "(the " + step.Language + " code of step " + part + ")", Topics: codeTopics(step.Language, step.Code)}, err
	}
	switch {
	case flow.Root == nil && strings.Contains(flow.Text, "return_value"):
		return Shown{About: "(not valid YAML, which the user must mend: it holds results, so it is not shown)"}, nil
	case flow.Root == nil:
		return Shown{Text: flow.Text, About: "(not valid YAML)"}, nil
	}
	form, size, shown := terse{files: item.Files}, 0, Shown{Topics: workflowTopics(flow)}
	for step := range flow.All() {
		size += len(step.Content)
	}
	if size > wholeCode {
		form.longest, shown.About = shortCode, "(to read, patch or write a step's code, pass its id as part; a <code of…> mark keeps it)"
	}
	text, err := render(form.flow(yamltext.Read(flow.Text, flow.Root).Root))
	shown.Text = text
	return shown, err
}

func workflowTopics(flow *openflow.Flow) (topics []string) {
	for step := range flow.All() {
		switch {
		case step.Type == openflow.Agent:
			topics = append(topics, "agents")
		case step.Type == openflow.WhileLoop, step.Suspend != nil, step == flow.Failure, step == flow.Preprocessor:
			topics = append(topics, "options")
		}
		if step.Type == openflow.RawScript {
			topics = append(topics, codeTopics(step.Language, step.Content)...)
		}
	}
	// The workflow's own guide covers TypeScript and Python.
	return slices.DeleteFunc(topics, func(topic string) bool { return topic == "script" })
}

func buildWorkflow(ctx context.Context, host Host, item Item, text Writing) (Proposal, error) {
	write := writeWorkflow
	if text.Part != "" {
		write = writeStepCode
	}
	files, faults, err := write(item.Files, text)
	if errors.Is(err, yamltext.ErrLayout) {
		return refuse("the user must make this edit: %s", err), nil
	}
	if err != nil || len(faults) > 0 {
		return Proposal{Faults: faults}, err
	}
	if files, err = withHubCopies(ctx, host, files); err != nil {
		return refuse("%s", err), ctx.Err()
	}
	return CheckWorkflow(ctx, host, item.Files, files)
}

func withHubCopies(ctx context.Context, host Host, files change.Files) (_ change.Files, err error) {
	if !strings.Contains(files[openflow.File], hub.Prefix) {
		return files, nil
	}
	scripts := hub.Builtin()
	if host.Hub != nil {
		if scripts, err = host.Hub(ctx); err != nil {
			return nil, err
		}
	}
	return scripts.Inline(files)
}

func writeStepCode(before change.Files, text Writing) (change.Files, []change.Fault, error) {
	files, err := CodePlace{Step: text.Part}.Write(workspace.WorkflowKind, before, unfenced(text.Code))
	return files, nil, err
}

func writeWorkflow(before change.Files, text Writing) (change.Files, []change.Fault, error) {
	code := strings.TrimRight(unfenced(text.Code), "\n") + "\n"
	parsed, fault := openflow.ParseYAML(code)
	if fault != nil {
		return nil, codeFaults(code, []diag.Diagnostic{fault.Diagnostic}), nil
	}
	written, err := yamltext.FromJSON(string(parsed.JSON()))
	if err != nil {
		return nil, nil, mistake("the workflow cannot be read: %s", err)
	}
	document, err := yamltext.Parse(before[openflow.File])
	if err != nil || !document.Root.Is(yamltext.Mapping) {
		document, _ = yamltext.Parse("summary: \"\"\n")
	}
	root, revised := revise(before, document.Root, written)
	if len(revised.faults) > 0 {
		return nil, revised.faults, nil
	}
	if text.Summary != "" {
		root = with(root, "summary", yamltext.Text(text.Summary))
	}
	files := revised.files
	if files[openflow.File], err = document.Write(root); err != nil {
		return nil, nil, err
	}
	kept := namedFiles(files)
	for _, name := range namedFiles(before) {
		if name != openflow.File && !slices.Contains(kept, name) {
			delete(files, name)
		}
	}
	return files, nil, nil
}

func namedFiles(files change.Files) (names []string) {
	flow, _ := openflow.Parse(files)
	for step := range flow.All() {
		names = append(names, step.ContentFile, step.LockFile)
	}
	return names
}
