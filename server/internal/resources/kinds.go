package resources

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"headrace/server/internal/store"
	"headrace/server/internal/workspace"
	"headrace/shared/change"
	"headrace/shared/openflow"
	"headrace/shared/plainjson"
)

// maxReleases bounds the history of what a script may set on every run.
const maxReleases = 100

func (s *Service) variableRules() workspace.KindRules {
	return workspace.KindRules{
		Kind: workspace.VariableKind, Private: true, MaxReleases: maxReleases,
		Blank: change.Files{variableFile: blankVariable},
		Check: checkVariable,
		Summary: func(files change.Files) string {
			text, _ := parseVariable(variableFile, files[variableFile])
			return text.Description
		},
		Deployed: s.bringSecret,
	}
}

// checkVariable holds for drafts too, since they are stored.
func checkVariable(files change.Files) error {
	if err := checkOnly(files, workspace.VariableKind, variableFile); err != nil {
		return err
	}
	text, err := parseVariable(variableFile, files[variableFile])
	if err == nil && text.IsSecret && text.Value != "" {
		return workspace.Refuse(workspace.Invalid, "A secret's value cannot stand in a file. Leave it empty there, and set it on the Resources page or through /api/variable.")
	}
	return err
}

// bringSecret moves a secret that was set in a fork along with its variable.
func (s *Service) bringSecret(tx *store.Tx, d workspace.Deployment) error {
	if d.Fork == "" || d.Release == nil {
		return nil
	}
	value, found, err := s.vault.Get(tx, secretName(d.Fork, d.ID))
	if !found {
		return err
	}
	return errors.Join(s.vault.Put(tx, secretName(d.Caller.Workspace, d.ID), value), s.vault.Delete(tx, secretName(d.Fork, d.ID)))
}

func resourceRules() workspace.KindRules {
	return workspace.KindRules{
		Kind: workspace.ResourceKind, MaxReleases: maxReleases,
		Blank: change.Files{ResourceFile: blankResource},
		Check: checkResource, Prepare: prepareResource,
		Follow: func(files change.Files, move workspace.Move) change.Files {
			return FollowReferences(files, ResourceFile, move)
		},
		Summary: func(files change.Files) string {
			parsed, _, _ := parseResource(ResourceFile, files[ResourceFile])
			if parsed.Description == "" {
				return parsed.Type
			}
			return parsed.Type + typeSeparator + parsed.Description
		},
	}
}

const typeSeparator = ": "

func checkResource(files change.Files) error {
	if err := checkOnly(files, workspace.ResourceKind, ResourceFile); err != nil {
		return err
	}
	parsed, value, err := parseResource(ResourceFile, files[ResourceFile])
	if spelt := spelledOut(parsed.Type, value); len(spelt) > 0 {
		return workspace.Refuse(workspace.Invalid, "The %s cannot stand in a file. Keep it in a secret variable, and write %sPATH here.", spelt[0].name, variableMark)
	}
	return err
}

func checkOnly(files change.Files, kind workspace.Kind, name string) error {
	if _, found := files[name]; !found || len(files) > 1 {
		return workspace.Refuse(workspace.Invalid, "A %s is the one file %s.", kind, name)
	}
	return nil
}

func prepareResource(_ context.Context, c workspace.Candidate) (workspace.Prepared, error) {
	parsed, value, err := parseResource(ResourceFile, c.Files[ResourceFile])
	if err != nil {
		return workspace.Prepared{}, err
	}
	if !IsTypeName(parsed.Type) {
		return workspace.Prepared{}, workspace.Refuse(workspace.Invalid, "A resource needs a type, in letters, digits, _ and -.")
	}
	problems := Misfits(parsed.Type, value)
	for _, reference := range references(value) {
		mark, path := splitReference(reference.Text)
		// Otherwise its author could send a secret that they may not read to a host of their choice,
		// the next time that somebody who may read it uses the resource.
		if !c.Caller.Reads(path) {
			return workspace.Prepared{}, workspace.Refuse(workspace.Forbidden, "It refers to %q, which you may not read.", path)
		}
		if _, found := c.Peer(kindOf(mark), path); !found {
			problems = append(problems, fmt.Sprintf("there is no %s %q", kindOf(mark), path))
		}
	}
	return workspace.Prepared{Problems: problems}, nil
}

func kindOf(mark string) workspace.Kind {
	if mark == resourceMark {
		return workspace.ResourceKind
	}
	return workspace.VariableKind
}

// FollowReferences points the `$var:` and `$res:` values in an item's YAML file at what was renamed. It returns nil if none named it.
func FollowReferences(files change.Files, name string, move workspace.Move) change.Files {
	text := files[name]
	root, _ := openflow.ParseYAML(text)
	end := len(text)
	for _, reference := range slices.Backward(references(root)) {
		mark, path := splitReference(reference.Text)
		if span := reference.Span; kindOf(mark) == move.Kind && path == move.From && !reference.Alias && span.End <= end {
			text, end = text[:span.Start]+string(plainjson.Of(mark+move.To))+text[span.End:], span.Start
		}
	}
	if text == files[name] {
		return nil
	}
	files = maps.Clone(files)
	files[name] = text
	return files
}
