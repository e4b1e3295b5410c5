// Package templates starts whole jobs, with made-up data, from the files in library/.
package templates

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"headrace/server/internal/connect"
	"headrace/server/internal/workspace"
)

// maxCopies bounds the search for a free name.
const maxCopies = 100

// Template is a job that can be started.
type Template struct {
	ID      string         `json:"id" yaml:"-"`
	Title   string         `json:"title"`
	Summary string         `json:"summary"`
	Kind    workspace.Kind `json:"kind,omitempty" doc:"Of its main item, if it makes any."`
}

// TemplateStep is something to do once a template has been started.
type TemplateStep struct {
	Text    string             `json:"text"`
	Command string             `json:"command,omitempty" doc:"To be typed in a terminal."`
	Item    *workspace.Summary `json:"item,omitempty" doc:"The item in which it is done."`
	Page    string             `json:"page,omitempty" doc:"Or else the page of the UI, such as settings/plugins."`
}

// StartedTemplate is what a template has made, and what to do with it.
type StartedTemplate struct {
	Title string              `json:"title"`
	Items []workspace.Summary `json:"items"`
	Files []string            `json:"files"`
	Steps []TemplateStep      `json:"steps"`
}

// Service lists and starts the templates.
type Service struct {
	space *workspace.Service
}

// New returns a Service that makes items in space.
func New(space *workspace.Service) *Service { return &Service{space} }

// List returns the templates, in the order in which they are offered.
func (s *Service) List() ([]Template, error) {
	kits, err := readKits()
	listed := make([]Template, len(kits))
	for i, kit := range kits {
		listed[i] = kit.Template
	}
	return listed, err
}

// Start makes a template's items and data files, all or none, under a name that nothing has yet.
func (s *Service) Start(ctx context.Context, caller workspace.Caller, id string) (StartedTemplate, error) {
	if _, err := fs.Stat(library, manifestOf(id)); err != nil {
		return StartedTemplate{}, workspace.Refuse(workspace.NotFound, "There is no template %q.", id)
	}
	present, err := s.space.Files(caller)
	if err != nil {
		return StartedTemplate{}, err
	}
	for n := 1; n <= maxCopies; n++ {
		name := id
		if n > 1 {
			name = fmt.Sprintf("%s_%d", id, n)
		}
		kit, err := readKit(id, name)
		if err != nil {
			return StartedTemplate{}, err
		}
		if s.meetsFiles(caller, kit, present) {
			continue
		}
		drafts, err := s.space.CreateAll(caller, kit.items)
		if workspace.IsRefusal(err, workspace.Exists) {
			continue
		} else if err != nil {
			return StartedTemplate{}, err
		}
		started := StartedTemplate{Title: kit.Title, Items: []workspace.Summary{}, Files: []string{}}
		for _, draft := range drafts {
			started.Items = append(started.Items, draft.Summary)
		}
		if err := s.complete(ctx, caller, kit, &started); err != nil {
			return StartedTemplate{}, errors.Join(err, s.takeBack(caller, started))
		}
		return started, nil
	}
	return StartedTemplate{}, workspace.Refuse(workspace.TooMany, "This template has been started %d times here; delete a copy and its files first.", maxCopies)
}

// meetsFiles reports whether a file that the kit brings, or that its runs would write, is there already.
func (s *Service) meetsFiles(caller workspace.Caller, k kit, present []connect.File) bool {
	for name := range k.data {
		if _, err := s.space.Folder(caller).Stat(name); err == nil {
			return true
		}
	}
	return slices.ContainsFunc(present, func(file connect.File) bool {
		return slices.ContainsFunc(k.Writes, func(name string) bool { return strings.EqualFold(file.Name, name) })
	})
}

// complete adds to the drafts their data, deploys those that the others call, and says what to do next.
func (s *Service) complete(ctx context.Context, caller workspace.Caller, k kit, started *StartedTemplate) error {
	for name, content := range k.data {
		upload := workspace.Upload{Name: name, SQLite: strings.HasSuffix(name, ".sqlite"), Content: strings.NewReader(content)}
		if _, err := s.space.Upload(caller, upload); err != nil {
			return err
		}
		started.Files = append(started.Files, name)
	}
	slices.Sort(started.Files)
	for i, item := range started.Items {
		if !slices.Contains(k.Deploy, labelOf(item)) {
			continue
		}
		_, err := s.space.Deploy(ctx, caller, workspace.DeployRequest{Items: []workspace.Choice{{ID: item.ID}}})
		deployed, missing := s.space.Get(caller, item.ID)
		if err = cmp.Or(err, missing); err != nil {
			return err
		}
		started.Items[i] = deployed.Summary
	}
	for _, step := range k.Steps {
		next := TemplateStep{Text: step.Text, Command: step.Command, Page: step.Page}
		if at := slices.IndexFunc(started.Items, func(item workspace.Summary) bool { return labelOf(item) == step.Item }); at >= 0 {
			next.Item = &started.Items[at]
		}
		started.Steps = append(started.Steps, next)
	}
	return nil
}

func (s *Service) takeBack(caller workspace.Caller, started StartedTemplate) (err error) {
	for _, item := range started.Items {
		err = errors.Join(err, s.space.Delete(caller, item.ID), s.space.Purge(caller, item.ID))
	}
	for _, name := range started.Files {
		err = errors.Join(err, s.space.DeleteFile(caller, name))
	}
	return err
}
