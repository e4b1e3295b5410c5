package copilot

import (
	"context"
	"fmt"
	"strings"

	"headrace/server/internal/agent"
	"headrace/server/internal/artifacts"
	"headrace/server/internal/store"
	"headrace/server/internal/workspace"
)

// Artifacts lists a chat's documents, the oldest first.
func (s *Service) Artifacts(caller workspace.Caller, chat string) (list []artifacts.ArtifactVersion, err error) {
	if _, err := s.subject(caller, chat); err != nil {
		return nil, err
	}
	err = s.config.Store.View(func(tx *store.Tx) error {
		list, err = artifacts.List(tx, chatKey(caller, chat))
		return err
	})
	return list, err
}

// Artifact returns a version of a chat's document; with 0, the latest.
func (s *Service) Artifact(caller workspace.Caller, chat, id string, version int64) (artifact artifacts.Artifact, err error) {
	err = s.config.Store.View(func(tx *store.Tx) error {
		artifact, err = artifacts.Get(tx, chatKey(caller, chat), id, version)
		return err
	})
	return artifact, err
}

// ReviseArtifact saves the user's own version of a document, which is also how an earlier one is restored.
func (s *Service) ReviseArtifact(caller workspace.Caller, chat, id string, revision artifacts.Revision) (artifacts.Artifact, error) {
	saved, err := s.saveArtifact(caller, chat, id, revision)
	if err != nil {
		return artifacts.Artifact{}, err
	}
	return s.Artifact(caller, chat, id, saved.Version)
}

func (s *Service) saveArtifact(caller workspace.Caller, chat, id string, revision artifacts.Revision) (saved artifacts.ArtifactVersion, err error) {
	err = s.config.Store.Update(func(tx *store.Tx) error {
		s.announceList(tx, caller, chat, "artifacts")
		saved, err = artifacts.Save(tx, chatKey(caller, chat), id, revision)
		return err
	})
	return saved, err
}

// DeleteArtifact removes a document with its versions.
func (s *Service) DeleteArtifact(caller workspace.Caller, chat, id string) error {
	return s.config.Store.Update(func(tx *store.Tx) error {
		s.announceList(tx, caller, chat, "artifacts")
		return artifacts.Delete(tx, chatKey(caller, chat), id)
	})
}

type (
	writeArtifactArguments struct {
		Title string `json:"title" jsonschema:"Names it. The same title again makes a new version"`
		Text  string `json:"text" jsonschema:"Markdown: the whole document, or what replaces old"`
		Old   string `json:"old,omitempty" jsonschema:"A passage to replace, which occurs once"`
	}
	readArtifactArguments struct {
		Title   string `json:"title,omitempty" jsonschema:"Without it, they are listed"`
		Version int64  `json:"version,omitempty"`
		Offset  int    `json:"offset,omitempty" jsonschema:"Bytes to skip"`
	}
)

func (t *talk) artifactTools() []agent.Findable {
	return []agent.Findable{
		lookup(t.toolbox, "write_artifact", "Creates or revises a Markdown document that is kept with this chat, such as a plan or a report.", t.writeArtifact),
		ownTool("read_artifact", "Reads or lists this chat's documents.", t.readArtifact),
	}
}

// artifactTitled returns a version of a document, or the zero Artifact if none has that title.
func (t *talk) artifactTitled(title string, version int64) (artifacts.Artifact, error) {
	list, err := t.Artifacts(t.caller, t.chat)
	for _, summary := range list {
		if strings.EqualFold(summary.Title, strings.TrimSpace(title)) {
			return t.Artifact(t.caller, t.chat, summary.ID, version)
		}
	}
	return artifacts.Artifact{}, err
}

func (t *talk) writeArtifact(_ context.Context, in writeArtifactArguments, call *ToolCall) (string, error) {
	call.Title = "Write a document"
	latest, err := t.artifactTitled(in.Title, 0)
	if err != nil {
		return "", err
	}
	revision := artifacts.Revision{Title: in.Title, Text: in.Text, Base: latest.Version, Turn: t.turn.turn.ID, HoldsData: t.holdsData()}
	if in.Old != "" {
		if found := strings.Count(latest.Text, in.Old); found != 1 {
			return "", fmt.Errorf("old must occur once in %q, and occurs %d times.", in.Title, found)
		}
		revision.Text = strings.Replace(latest.Text, in.Old, in.Text, 1)
	}
	saved, err := t.saveArtifact(t.caller, t.chat, latest.ID, revision)
	if err != nil {
		return "", err
	}
	call.Artifact = &saved
	if !saved.HoldsData {
		call.Title = fmt.Sprintf("Write the document %q", saved.Title)
	}
	return fmt.Sprintf("Saved as version %d. The user sees it, so do not repeat it.", saved.Version), nil
}

// holdsData reports whether the model has been shown data in this turn, which it could quote.
func (t *talk) holdsData() bool {
	return len(t.toolbox.shared)+len(t.images) > 0 || t.sharedText != "" || t.toolbox.sharesData
}

func (t *talk) readArtifact(ctx context.Context, in readArtifactArguments, call *ToolCall) (agent.Finding, error) {
	call.Title = "Read a document"
	return t.toolbox.perform(ctx, call, Question{}, func() (agent.Finding, error) {
		artifact, err := t.artifactTitled(in.Title, in.Version)
		if err != nil || artifact.ID != "" {
			rest := artifact.Text[min(max(in.Offset, 0), len(artifact.Text)):]
			return agent.Finding{Text: strings.ToValidUTF8(rest, ""), Data: artifact.HoldsData}, err
		}
		list, err := t.Artifacts(t.caller, t.chat)
		finding := agent.Finding{Text: fmt.Sprintf("This chat has %d documents.", len(list)), Failed: in.Title != ""}
		for _, summary := range list {
			finding.Text += fmt.Sprintf("\n%q, version %d, %d bytes", summary.Title, summary.Version, summary.Bytes)
			finding.Data = finding.Data || summary.HoldsData
		}
		return finding, err
	})
}
