package copilot

import (
	"cmp"
	"context"
	"strings"

	"headrace/server/internal/agent"
	"headrace/server/internal/llm"
	"headrace/server/internal/workspace"
)

// A preview lives in the user's browser. So these tools only ask, and what they return comes with the user's answer.
const (
	consoleTool    = "read_console"
	runsTool       = "read_backend_runs"
	screenshotTool = "take_screenshot"
)

// Glimpse is what a call wants of an app's preview.
type Glimpse struct {
	App string `json:"app" doc:"The app's id."`
	Of  string `json:"of" enum:"console,runs,screenshot"`
}

// Glimpsed is what the user shows of a preview. It is data.
type Glimpsed struct {
	Lines []string    `json:"lines,omitempty" maxItems:"100" doc:"Of the console or the runs, the latest last. The model gets the start of each."`
	Image *Attachment `json:"image,omitempty"`
}

const (
	glimpsedLineRunes = 600
	glimpsedBytes     = 8000
)

// shownPreview is a Glimpsed whose picture has been read.
type shownPreview struct {
	lines  []string
	images []llm.Image
}

func (s *Service) readGlimpsed(g *Glimpsed) (shown *shownPreview, err error) {
	if g == nil {
		return nil, nil
	}
	shown = &shownPreview{lines: g.Lines}
	if g.Image != nil {
		shown.images, err = s.readImages([]Attachment{*g.Image})
	}
	return shown, err
}

func (t *talk) previewTools() []agent.Findable {
	tools := []agent.Findable{
		t.previewTool(consoleTool, "console", "Read the console of", "Asks the user for the console and the errors of an app's open preview."),
		t.previewTool(runsTool, "runs", "Read the back-end runs of", "Asks the user for the back-end calls of an app's open preview, with their results and errors."),
	}
	if t.model.Images {
		tools = append(tools, t.previewTool(screenshotTool, "screenshot", "Take a screenshot of",
			"Asks the user for a picture of an app's open preview. Use it only when they raise how the app looks, and not after your edits."))
	}
	return tools
}

func (t *talk) previewTool(name, of, verb, description string) agent.Findable {
	type arguments struct {
		Path string `json:"path,omitempty"`
	}
	return ownTool(name, description, func(ctx context.Context, in arguments, call *ToolCall) (agent.Finding, error) {
		path := cmp.Or(in.Path, t.item.Path)
		call.Title = verb + " the app " + path
		item, err := t.itemAt(workspace.AppKind, path)
		if err != nil {
			return t.toolbox.fail(ctx, call, err)
		}
		return t.toolbox.perform(ctx, call, Question{About: Calling, Glimpse: &Glimpse{App: item.ID, Of: of}}, func() (agent.Finding, error) {
			shown := t.toolbox.glimpsed
			t.toolbox.glimpsed = nil
			return t.glimpse(call, shown)
		})
	})
}

// glimpse returns what the user has shown, and marks the call as shared if that is anything.
func (t *talk) glimpse(call *ToolCall, shown *shownPreview) (finding agent.Finding, err error) {
	switch wantsPicture := call.Name == screenshotTool; {
	case wantsPicture && (shown == nil || shown.images == nil):
		return agent.Finding{Text: "No screenshot could be taken. Ask the user to paste one into the chat."}, nil
	case shown == nil:
		return agent.Finding{Text: "The app's preview is not open. Ask the user to open it, or to say what happens."}, nil
	case wantsPicture:
		finding.Text, finding.Images = "The screenshot is attached.", shown.images
	default:
		finding.Text, err = t.concealed(shown.lines)
	}
	if err == nil {
		call.Shared, t.toolbox.shared = Once, append(t.toolbox.shared, finding.Text)
	}
	return finding, err
}

// concealed returns the start of each of the last lines. They are masked first, since a value that is cut would not be recognised.
func (t *talk) concealed(lines []string) (string, error) {
	concealer, err := t.config.Resources.Concealer(t.caller)
	if err != nil {
		return "", err
	}
	text := ""
	for i := len(lines) - 1; i >= 0 && len(text) < glimpsedBytes; i-- {
		line := []rune(concealer.Mask(lines[i]))
		if len(line) > glimpsedLineRunes {
			line = append(line[:glimpsedLineRunes], '…')
		}
		text = string(line) + "\n" + text
	}
	return cmp.Or(strings.TrimSpace(text), "There is nothing."), nil
}
