package resources

import (
	"context"
	"encoding/json"
	"errors"
	"regexp"
	"slices"
	"strconv"
	"time"

	"headrace/server/internal/store"
	"headrace/server/internal/workspace"
	"headrace/shared/change"
	"headrace/shared/openflow"
)

// SetVariable deploys a variable at once.
func (s *Service) SetVariable(ctx context.Context, caller workspace.Caller, variable Variable) error {
	batch := batch{Service: s, caller: caller}
	if err := batch.addVariable(variable); err != nil {
		return err
	}
	return batch.put(ctx)
}

// SetResource deploys a resource at once. Each credential that its value spells out goes into a secret
// variable beside it, named PATH_FIELD, and a reference takes its place.
func (s *Service) SetResource(ctx context.Context, caller workspace.Caller, resource Resource) error {
	value, fault := openflow.ParseYAML(string(resource.Value))
	if fault != nil || !json.Valid(resource.Value) {
		return workspace.Refuse(workspace.Invalid, "A resource's value must be JSON of at most %d MB, with no key twice.", openflow.MaxTextBytes>>20)
	}
	batch := batch{Service: s, caller: caller}
	deployed := batch.deployedText(workspace.ResourceKind, resource.Path, ResourceFile)
	_, before, _ := parseResource(ResourceFile, deployed) // nil for one that is new
	for _, credential := range spelledOut(resource.Type, value) {
		path, err := batch.placeFor(resource.Path+"_"+regexp.MustCompile(`[^\pL\pN_-]+`).ReplaceAllString(credential.name, "_"), before)
		if err == nil {
			err = batch.addVariable(Variable{Path: path, Value: new(credential.Text), Secret: true, Description: credentialNote})
		}
		if err != nil {
			return err
		}
		mark := variableMark
		if credential.Kind == openflow.Number && builtIn(resource.Type) == nil { // the built-in types' credentials are texts
			mark = jsonVariableMark
		}
		credential.Kind, credential.Text = openflow.String, mark+path
	}
	resource.Value = value.JSON()
	text, err := resource.render(deployed)
	if err != nil {
		return err
	}
	batch.add(workspace.ResourceKind, resource.Path, change.Files{ResourceFile: text}, secretChange{})
	return batch.put(ctx)
}

const credentialNote = "A credential of the resource beside it."

// batch deploys items together with their secrets.
type batch struct {
	*Service
	caller     workspace.Caller
	placements []workspace.Placement
	secrets    []secretChange // for each item
}

// secretChange is what a deployment does to an item's secret.
type secretChange struct {
	// value is the new one, if there is one.
	value *string
	// closes is for an open variable that becomes a secret, and opens for the reverse.
	closes, opens bool
}

func (b *batch) add(kind workspace.Kind, path string, files change.Files, secret secretChange) {
	b.placements, b.secrets = append(b.placements, workspace.Placement{Kind: kind, Path: path, Files: files}), append(b.secrets, secret)
}

// deployedText is empty for an item that is new.
func (b *batch) deployedText(kind workspace.Kind, path, file string) string {
	release, _ := b.items.Released(b.caller, kind, path, 0)
	return release.Files[file]
}

// placeFor returns the variable for a credential of a resource whose value was before. It adds a number
// to a path that is taken, as by the credential of a resource that has since been renamed.
func (b *batch) placeFor(stem string, before *openflow.Node) (string, error) {
	for path, n := stem, 2; ; path, n = stem+"_"+strconv.Itoa(n), n+1 {
		_, old, err := b.variable(b.caller, path)
		if slices.ContainsFunc(b.placements, func(placed workspace.Placement) bool { return placed.Path == path }) {
			continue
		} else if isMissing(err) {
			return path, nil
		}
		isOwn := slices.ContainsFunc(references(before), func(node *openflow.Node) bool {
			return node.Text == variableMark+path || node.Text == jsonVariableMark+path
		})
		if err != nil || isOwn && old.Description == credentialNote {
			return path, err
		}
	}
}

func (b *batch) addVariable(variable Variable) error {
	_, old, err := b.variable(b.caller, variable.Path)
	switch {
	case err != nil && !isMissing(err):
		return err
	case variable.Value != nil:
	case err != nil:
		return workspace.Refuse(workspace.Invalid, "A new variable needs a value.")
	case old.IsSecret && !variable.Secret:
		return workspace.Refuse(workspace.Invalid, "A secret is never shown, so it can only be made an open variable with a new value.")
	case !old.IsSecret:
		variable.Value = &old.Value
	}
	text := variableText{IsSecret: variable.Secret, Description: variable.Description}
	secret := secretChange{closes: !old.IsSecret && variable.Secret, opens: old.IsSecret && !variable.Secret}
	switch {
	case !variable.Secret:
		text.Value = *variable.Value
	case variable.Value == nil:
		text.Changed = old.Changed
	default:
		text.Changed, secret.value = time.Now().UTC().Format(time.RFC3339Nano), variable.Value
	}
	rendered, err := text.render(b.deployedText(workspace.VariableKind, variable.Path, variableFile))
	b.add(workspace.VariableKind, variable.Path, change.Files{variableFile: rendered}, secret)
	return err
}

func (b *batch) put(ctx context.Context) error {
	request := workspace.PutRequest{Items: b.placements}
	request.Also = func(tx *store.Tx, shipped []workspace.Release) (err error) {
		for i, secret := range b.secrets {
			name := secretName(b.caller.Workspace, shipped[i].ID)
			if secret.value != nil {
				err = errors.Join(err, b.vault.Put(tx, name, *secret.value))
			}
			if secret.closes {
				err = errors.Join(err, workspace.DropEarlierReleases(tx, b.caller, shipped[i]))
			} else if secret.opens {
				err = errors.Join(err, b.vault.Delete(tx, name))
			}
		}
		return err
	}
	_, err := b.items.PutAll(ctx, b.caller, request)
	return err
}
