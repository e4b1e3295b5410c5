package author

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"headrace/server/internal/apps"
	"headrace/server/internal/jobs"
	"headrace/server/internal/keywords"
	"headrace/server/internal/store"
	"headrace/server/internal/workspace"
	"headrace/shared/openflow"
)

const (
	// A brief describes so many items that a request may mean, chosen among so many, and has the code of the short ones.
	likelyItems, listedItems = 4, 5000
	briefCodeBytes           = 1200
)

// Library is the scripts, workflows and pipelines that an app can run.
type Library struct {
	List func() ([]workspace.Summary, error)
	// Read returns the version that would run. A *workspace.Error says that there is none.
	Read func(ctx context.Context, ref Ref) (Item, error)
	// Schema returns the JSON Schema of an item's inputs, or nil if that cannot be known.
	Schema func(ctx context.Context, ref Ref) (json.RawMessage, error)
}

// RunnableKinds are those that have inputs and a result.
func RunnableKinds() []workspace.Kind {
	return []workspace.Kind{workspace.ScriptKind, workspace.WorkflowKind, workspace.PipelineKind}
}

// LibraryOf returns what a user may run. A draft stands for an item that has never been deployed, so that it can be built with its app.
func LibraryOf(space *workspace.Service, runs *jobs.Service, caller workspace.Caller) Library {
	read := func(_ context.Context, ref Ref) (Item, error) {
		if release, err := space.Released(caller, ref.Kind, ref.Path, 0); err == nil {
			return Item{Ref: ref, Files: release.Files}, nil
		}
		draft, err := space.At(caller, ref.Kind, ref.Path)
		return Item{Ref: ref, Files: draft.Files}, err
	}
	return Library{
		Read: read,
		List: func() (all []workspace.Summary, _ error) {
			for query := (workspace.Query{Kinds: RunnableKinds(), Paging: store.Paging{Limit: 200}}); ; {
				page, err := space.Search(caller, query)
				if all, query.Cursor = append(all, page.Items...), page.Next; err != nil || page.Next == "" || len(all) >= listedItems {
					return all, err
				}
			}
		},
		Schema: func(ctx context.Context, ref Ref) (json.RawMessage, error) {
			item, err := read(ctx, ref)
			if err != nil {
				return nil, err
			}
			return runs.SchemaOf(ctx, ref.Kind, item.Files)
		},
	}
}

// inputs leaves out the choices and defaults of a pipeline's parameters, which may be cells.
func (l Library) inputs(ctx context.Context, kind, path string) (json.RawMessage, error) {
	schema, err := l.Schema(ctx, Ref{workspace.Kind(kind), path})
	if kind != apps.Pipeline || schema == nil || err != nil {
		return schema, err
	}
	var bare struct {
		Type       string   `json:"type"`
		Order      []string `json:"order"`
		Required   []string `json:"required"`
		Properties map[string]struct {
			Type string `json:"type,omitempty"`
		} `json:"properties"`
	}
	if err := json.Unmarshal(schema, &bare); err != nil {
		return nil, err
	}
	return json.Marshal(bare)
}

// describeLikely describes some items, and the few others that share the most words with a request.
func (h Host) describeLikely(ctx context.Context, refs []Ref, request string) (string, error) {
	all, err := h.Library.List()
	if err != nil {
		return "", err
	}
	var index keywords.Index[Ref]
	for _, item := range all {
		if item.Kind == workspace.PipelineKind {
			item.Summary = "" // it is made from the code
		}
		index.Add(Ref{item.Kind, item.Path}, strings.NewReplacer("/", " ", "_", " ").Replace(item.Path), string(item.Kind)+" "+item.Summary)
	}
	likely := slices.DeleteFunc(index.Search(request), func(ref Ref) bool { return slices.Contains(refs, ref) })
	var texts []string
	for _, ref := range append(refs, likely[:min(len(likely), likelyItems)]...) {
		text, err := h.describe(ctx, ref)
		if _, missing := errors.AsType[*workspace.Error](err); missing {
			continue
		} else if err != nil {
			return "", err
		}
		if slices.ContainsFunc(all, func(item workspace.Summary) bool {
			return ref == Ref{item.Kind, item.Path} && item.Draft && item.Release == 0
		}) {
			text += "\n(The user must deploy it before an app can run it.)"
		}
		if !slices.Contains(texts, text) {
			texts = append(texts, text)
		}
	}
	return strings.Join(texts, "\n\n"), nil
}

// describe says how an item is called and, as far as that is short, what it returns.
func (h Host) describe(ctx context.Context, ref Ref) (string, error) {
	item, err := h.Library.Read(ctx, ref)
	if err != nil {
		return "", err
	}
	schema, _ := h.Library.inputs(ctx, string(ref.Kind), ref.Path) // one that is half typed has none
	text := ref.String() + " takes " + apps.InputType(schema)
	if ref.Kind == workspace.PipelineKind {
		aside := h.Aside(ctx, item)
		if rows := aside.Rows(); rows != nil {
			text += " and gives " + rows.String()
		}
		if code := aside.Text(); len(code) <= briefCodeBytes {
			text += ":\n" + code
		}
		return text, nil
	}
	if shown, err := Crafts(h, ref.Kind)[0].Text(item, ""); err == nil && len(shown.Text) <= briefCodeBytes {
		return text + ":\n" + strings.TrimSpace(shown.Text), nil
	}
	return text + summaryOf(item), nil
}

func summaryOf(item Item) string {
	about, _ := openflow.ParseYAML(item.Files[jobs.SettingsFile] + item.Files[openflow.File])
	if summary := about.Get("summary"); !summary.IsNull() && summary.Text != "" {
		return fmt.Sprintf(": %.200s", summary.Text)
	}
	return ""
}
