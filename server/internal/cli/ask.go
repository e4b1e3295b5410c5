package cli

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/dustin/go-humanize/english"

	"headrace/server/internal/agent"
	"headrace/server/internal/connect"
	"headrace/server/internal/copilot"
	"headrace/server/internal/llm"
	"headrace/server/internal/runner"
	"headrace/shared/change"
	"headrace/shared/diag"
)

func askCommand(a *app) *cobra.Command {
	command := &cobra.Command{
		Use:   `ask "SENTENCE"`,
		Short: "Have a model build a pipeline over your files and run it, or write a script, workflow or app",
		Long: "Have a model build a pipeline over your files, then show it and run it.\n" +
			"The model is sent file names and columns, never rows. No file is changed.\n\n" +
			"With --kind and --out, it writes that item's files instead. Its code runs only if you agree, or with --test.",
		Args: oneArgument,
	}
	dir := command.Flags().String("data", ".", "the `folder` of data files; the pipeline can read no others")
	from := command.Flags().String("from", "", "a pipeline `file` to build on")
	showSent := command.Flags().Bool("show-sent", false, "print each request to the model on standard error, exactly as sent")
	verify := command.Flags().Bool("verify", false, "with --agent, add a round that checks the result against the request")
	item := addItemFlags(command)
	way := addWayFlags(command)
	flags := addModelFlags(command)
	command.RunE = func(command *cobra.Command, args []string) error {
		order, err := readOrder(args[0], *dir, *from)
		if err = cmp.Or(item.check(command), err, way.check()); err != nil {
			return err
		}
		if way.variant != "" {
			order.Mode, order.Variant, order.Verify = copilot.Agent, way.variant, *verify
		} else if *verify {
			return usagef("--verify needs --agent")
		}
		model, closeModel, err := a.connectModel(command.Context(), flags)
		if err != nil {
			return err
		}
		defer closeModel()
		model.Model = way.limit(command.Context(), model.Model)
		if item.kind != "pipeline" {
			return a.askItem(command.Context(), model, order, item, agent.Observer{Sending: a.showingSent(*showSent)})
		}
		return a.ask(command.Context(), model, order, *showSent)
	}
	return command
}

func readOrder(request, dir, from string) (copilot.Order, error) {
	order := copilot.Order{Request: request, Folder: &connect.Folder{Dir: dir}, Files: change.Files{}}
	if err := copilot.CheckRequest(request); err != nil {
		return order, usageError{err}
	}
	info, err := os.Stat(dir)
	if err != nil {
		return order, cannotRead(dir, err)
	}
	if !info.IsDir() {
		return order, usagef("--data takes a folder, and %s is a file", dir)
	}
	if from != "" {
		order.Files[change.CodeFile], err = readProgram(from)
	}
	return order, err
}

func (a *app) ask(ctx context.Context, model copilot.NamedModel, order copilot.Order, showSent bool) error {
	service := runner.New(a.runnerConfig())
	defer service.Close()

	progress := startProgress(a.stderr)
	progress.update(runner.Progress{Stage: "waiting for " + model.Name, Fraction: -1})
	var notices []string
	order.Progress = func(words string) { progress.update(runner.Progress{Stage: printable(words), Fraction: -1}) }
	observer := agent.Observer{Streaming: func(event llm.Event) {
		if event.Kind == llm.Notice && !slices.Contains(notices, event.Text) {
			notices = append(notices, event.Text)
		}
	}}
	if observer.Sending = a.showingSent(showSent); showSent {
		progress.stop()
	}
	result := copilot.NewBuilder(service).Build(ctx, model.Model, order, observer)
	progress.stop()
	for _, notice := range notices {
		fmt.Fprintln(a.stderr, "headrace:", printableLines(notice))
	}
	if result.HoldsCode {
		result.State, result.Code = copilot.Failed, result.After[change.CodeFile]
		result.Message = "The model wrote a code step, so the pipeline was not run. If you agree with it, save it and use `headrace run`."
	}
	if result.State != copilot.Pending && result.State != copilot.Applied {
		a.printUnbuilt(result)
		return errReported
	}

	code := result.After[change.CodeFile]
	if !a.json {
		fmt.Fprintf(a.stdout, "%s\n\n", printableLines(strings.TrimSpace(code)))
		fmt.Fprintf(a.stderr, "%s (%s)\n", printable(result.Summary), describeUsage(result.Usage))
	}
	// The user has not seen what would now be written.
	request := runner.Request{Folder: order.Folder, Text: code, Facts: result.Facts, NoWrites: true}
	return a.runAndPrint(ctx, service, printedRun{name: "pipeline", request: request, extra: fields{
		"code": code, "usage": result.Usage, "replies": replies(result), "summary": result.Summary,
		"assumptions": append([]string{}, result.Assumptions...), "warnings": a.warn(ctx, service, request),
	}})
}

func (a *app) showingSent(wanted bool) func(agent.Request) error {
	if !wanted {
		return nil
	}
	return func(request agent.Request) error {
		_, err := fmt.Fprintf(a.stderr, "POST %s\n%s\n", request.URL, strings.Join(request.Pieces, ""))
		return err
	}
}

// warn tries the model's guesses on the data, and tells the user what does not fit.
func (a *app) warn(ctx context.Context, service *runner.Runner, request runner.Request) []fields {
	warnings := []fields{}
	inspection, err := service.Inspect(ctx, request)
	if err != nil {
		return warnings // the run that follows says why
	}
	for _, finding := range inspection.Findings {
		warnings = append(warnings, fields{"code": finding.Code, "message": finding.Message.String(), "hint": finding.Hint.String()})
		if !a.json {
			printDiagnostics(a.stderr, "pipeline", request.Text, []diag.Diagnostic{finding.Diagnostic})
		}
	}
	return warnings
}

// printUnbuilt says why there is no pipeline, with the model's script if that is why.
func (a *app) printUnbuilt(answer copilot.Result) {
	if a.json {
		failure := fields{"class": answer.State, "message": answer.Message}
		if answer.Line > 0 {
			failure["line"] = answer.Line
		}
		_ = a.printJSON(fields{"error": failure, "code": answer.Code, "usage": answer.Usage, "replies": replies(answer)}) // there is nowhere left to report it
		return
	}
	if answer.Line == 0 {
		fmt.Fprintln(a.stderr, "headrace:", printableLines(answer.Message))
	} else {
		fmt.Fprintf(a.stderr, "headrace: line %d: %s\n", answer.Line, printableLines(answer.Message))
	}
	if answer.State != copilot.Failed || answer.Code == "" {
		return
	}
	for i, line := range strings.Split(printableLines(answer.Code), "\n") {
		mark := " "
		if i+1 == answer.Line {
			mark = ">"
		}
		fmt.Fprintf(a.stderr, "%s %3d | %s\n", mark, i+1, line)
	}
}

// replies counts the model's replies that held code, and how they fared with the checker.
func replies(result copilot.Result) fields {
	return fields{"with_code": result.Proposals, "refused": result.Refused, "misnamed": result.Misnamed}
}

func describeUsage(usage agent.Usage) string {
	rounds := english.Plural(usage.Rounds, "round", "")
	if usage.InputTokens == 0 { // the server did not count
		return rounds
	}
	return fmt.Sprintf("%s, %s in, %d out", rounds, english.Plural(usage.InputTokens, "token", ""), usage.OutputTokens)
}
