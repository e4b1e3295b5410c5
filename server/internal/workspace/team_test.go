package workspace

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	"headrace/server/internal/store"
	"headrace/shared/change"
)

var (
	dev1      = Caller{User: "dev1", Workspace: Owner.Workspace, Role: Developer}
	dev2      = Caller{User: "dev2", Workspace: Owner.Workspace, Role: Developer}
	operator1 = Caller{User: "operator1", Workspace: Owner.Workspace, Role: Operator}
)

// team is a fixture with two plain kinds: scripts, and schedules whose text is a script's path.
type team struct {
	*fixture
	// told has what the schedules' kind was told, as "PATH by USER: TEXT".
	told []string
}

func newTeam(t *testing.T) *team {
	f := &team{fixture: newFixture(t)}
	f.Register(KindRules{Kind: VariableKind, Private: true, MaxReleases: 2})
	f.Register(KindRules{
		Kind: ScriptKind,
		Summary: func(files change.Files) string {
			_, about, _ := strings.Cut(files["text"], "about:")
			return about
		},
		Prepare: func(_ context.Context, c Candidate) (prepared Prepared, _ error) {
			if strings.Contains(c.Files["text"], "broken") {
				prepared.Problems = []string{"it is broken"}
			}
			return prepared, nil
		},
	})
	f.Register(KindRules{
		Kind: ScheduleKind,
		Prepare: func(_ context.Context, c Candidate) (Prepared, error) {
			if _, found := c.Peer(ScriptKind, c.Files["text"]); !found {
				return Prepared{}, Refuse(Invalid, "No such script.")
			}
			return Prepared{}, nil
		},
		Follow: func(files change.Files, move Move) change.Files {
			if move.Kind != ScriptKind || files["text"] != move.From {
				return nil
			}
			return text(move.To)
		},
		Deployed: func(tx *store.Tx, d Deployment) error {
			news := d.Path + " gone"
			if d.Release != nil {
				news = fmt.Sprintf("%s by %s: %s", d.Path, d.Release.DeployedBy, d.Release.Files["text"])
			}
			tx.OnCommit(func() { f.told = append(f.told, news) })
			return nil
		},
	})
	return f
}

// text has a line for each word.
func text(words string) change.Files {
	return change.Files{"text": strings.ReplaceAll(words, " ", "\n")}
}

func words(files change.Files) string { return strings.ReplaceAll(files["text"], "\n", " ") }

func (f *team) put(caller Caller, kind Kind, path, content string) string {
	f.t.Helper()
	release, err := f.Put(f.t.Context(), caller, kind, path, text(content))
	f.must(err)
	return release.ID
}

func (f *team) write(caller Caller, id, content string) Item {
	f.t.Helper()
	return f.item(f.Save(f.t.Context(), caller, id, Save{Base: f.item(f.Get(caller, id)).Version, After: text(content)}))
}

func (f *team) deploy(caller Caller, source Source, ids ...string) error {
	request := DeployRequest{Source: source}
	for _, id := range ids {
		request.Items = append(request.Items, Choice{ID: id})
	}
	_, err := f.Deploy(f.t.Context(), caller, request)
	return err
}

func (f *team) sees(caller Caller, id, want string) {
	f.t.Helper()
	if got := words(f.item(f.Get(caller, id)).Files); got != want {
		f.t.Errorf("%s in %s sees %q, want %q", caller.User, caller.Workspace, got, want)
	}
}

// finds checks the paths that a query gives, fetched in pages of two.
func (f *team) finds(caller Caller, query Query, want ...string) {
	f.t.Helper()
	var got []string
	for query.Limit = 2; ; {
		page, err := f.Search(caller, query)
		f.must(err)
		for _, item := range page.Items {
			got = append(got, item.Path)
		}
		if query.Cursor = page.Next; page.Next == "" {
			break
		}
	}
	f.same(got, want...)
}

func (f *team) same(got []string, want ...string) {
	f.t.Helper()
	if !slices.Equal(got, want) {
		f.t.Errorf("got %q, want %q", got, want)
	}
}

func (f *team) awaiting(caller Caller, source Source, want ...string) {
	f.t.Helper()
	comparison, err := f.Compare(caller, source, store.Paging{})
	f.must(err)
	var got []string
	for _, d := range comparison.Items {
		got = append(got, fmt.Sprintf("%s %s", d.Change, d.Path))
	}
	f.same(got, want...)
}
