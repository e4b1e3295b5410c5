package author

import (
	"context"
	"maps"
	"slices"
	"strings"

	"headrace/server/internal/agent"
	"headrace/server/internal/apps"
	"headrace/server/internal/workspace"
	"headrace/shared/change"
	"headrace/shared/diag"
)

const appWords = `dashboard|front-?end|web ?(app|page)|(an?|the|my|our|this) ([\w-]+ ){0,2}app`

func appCraft(host Host) Craft {
	return Craft{
		Kind: workspace.AppKind, Guides: append([]Guide{guide("app", appWords)}, codeGuides()...),
		Text: showApp, Adds: addsToApp, Build: host.buildApp, Brief: host.briefApp,
	}
}

// kitText is the kit's declarations, less the words that each line repeats.
func kitText() string {
	_, declarations, _ := strings.Cut(apps.Kit, "\n")
	return strings.TrimSpace(strings.NewReplacer("export function ", "", "): ReactNode;\n", ")\n", "\n\n", "\n").Replace(declarations))
}

func (h Host) checkApp(ctx context.Context, files change.Files) []apps.FileDiagnostic {
	return apps.Errors(apps.Check(ctx, files, apps.Options{Scripts: h.Runner.Scripts(), Library: h.Library.inputs}).Diagnostics)
}

func (h Host) buildApp(ctx context.Context, item Item, text Writing) (Proposal, error) {
	files, err := writtenApp(item.Files, text)
	if err != nil {
		return Proposal{}, err
	}
	if settings := apps.SettingsOf(files); text.Summary != "" && settings.Summary == "" || files[apps.SettingsFile] == "" && item.Files == nil {
		settings.Summary = text.Summary
		if written, err := settings.Write(files[apps.SettingsFile]); err == nil { // else the check says what is wrong with it
			files[apps.SettingsFile] = written
		}
	}
	proposal := Proposal{Files: files, Topics: appTopics(files), Note: diag.Textf("It builds.")}
	left := h.checkApp(ctx, files)
	var earlier []apps.FileDiagnostic
	if len(left) > 0 && item.Files != nil {
		earlier = h.checkApp(ctx, item.Files)
	}
	// An error that the user made is no reason to refuse an edit to something else.
	for _, found := range left {
		if !slices.ContainsFunc(earlier, func(was apps.FileDiagnostic) bool { return was.File == found.File && was.Message == found.Message }) {
			proposal.Faults = append(proposal.Faults, agent.Mistake(diag.Textf("%s", quoteFault(files, found))).Faults...)
		}
	}
	if proposal.Unfinished = len(left) > 0; proposal.Unfinished {
		proposal.Note = diag.Textf("It still does not build: %s", quoteFault(files, left[0]))
	}
	return proposal, ctx.Err()
}

// LineOf returns the start of a text's line, counted from 1, or nothing if it has no such line.
func LineOf(text string, number int) string {
	lines := strings.Split(text, "\n")
	if number < 1 || number > len(lines) {
		return ""
	}
	line := []rune(strings.TrimSpace(lines[number-1]))
	return string(line[:min(len(line), quotedRunes)])
}

const quotedRunes = 160

func appTopics(files change.Files) (topics []string) {
	for _, runnable := range apps.BackendOf(files) {
		if topic := codeTopics(runnable.Language, runnable.Code); runnable.CodeFile != "" {
			topics = append(topics, slices.DeleteFunc(topic, func(name string) bool { return name == "script" })...) // the app's guide has that
		}
	}
	return topics
}

// briefApp tells what an app's files do not: its errors, and the items that it runs or that a request may want it to.
func (h Host) briefApp(ctx context.Context, item Item, request string) (brief []agent.Excerpt, err error) {
	if item.Files != nil {
		const most = 10
		var lines []string
		for _, found := range h.checkApp(ctx, item.Files) {
			lines = append(lines, quoteFault(item.Files, found))
		}
		if len(lines) > 0 {
			brief = append(brief, agent.Excerpt{Title: "The app's build errors", Text: strings.Join(lines[:min(len(lines), most)], "\n")})
		}
	}
	var refs []Ref
	backend := apps.BackendOf(item.Files)
	for _, id := range slices.Sorted(maps.Keys(backend)) {
		if runnable := backend[id]; runnable.Path != "" {
			refs = append(refs, Ref{workspace.Kind(runnable.Kind), runnable.Path})
		}
	}
	described, err := h.describeLikely(ctx, refs, request)
	if described != "" {
		brief = append(brief, agent.Excerpt{Title: "Some items that an app can run", Text: described})
	}
	return brief, err
}
