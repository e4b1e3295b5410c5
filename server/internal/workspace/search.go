package workspace

import (
	"bytes"
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"

	"headrace/server/internal/store"
)

// Query picks items.
type Query struct {
	store.Paging
	Search   string `query:"search" maxLength:"200" doc:"Words that must all be in the path, the summary or the contents, in any letter case. Matches by path and summary come first."`
	Kinds    []Kind `query:"kind" enum:"pipeline,script,workflow,app,schedule,trigger,resource,variable" doc:"By default all."`
	Folder   string `query:"folder" maxLength:"200" doc:"Keeps what is in this folder or below it."`
	Direct   bool   `query:"direct" doc:"Leaves out what is in folders further down."`
	Drafts   bool   `query:"drafts" doc:"Keeps only the caller's drafts."`
	Deployed bool   `query:"deployed" doc:"Keeps only what is deployed, and searches that in place of the caller's drafts."`
}

// Listing is a page of items, in order of path.
type Listing struct {
	Items []Summary `json:"items"`
	Next  string    `json:"next,omitempty"`
}

// hit is an item that a scan found. Its place sorts it, and is where the next page starts.
type hit struct {
	place store.Key
	view
}

// A search goes through the index twice, and a place starts with the pass that found it.
const (
	byName     = "1"
	byContents = "2"
)

var everything = store.Paging{Limit: math.MaxInt32}

// List returns all items of a kind, in order of path.
func (s *Service) List(caller Caller, kind Kind) ([]Summary, error) {
	listing, err := s.Search(caller, Query{Kinds: []Kind{kind}, Paging: everything})
	return listing.Items, err
}

// Search returns a page of the items that the caller may see.
func (s *Service) Search(caller Caller, query Query) (Listing, error) {
	return reading(s, func(tx *store.Tx) (Listing, error) {
		hits, next, err := search(tx, caller, query)
		listing := Listing{Items: make([]Summary, len(hits)), Next: next}
		for i, found := range hits {
			listing.Items[i] = found.summary()
		}
		return listing, err
	})
}

func search(tx *store.Tx, caller Caller, query Query) (hits []hit, next string, err error) {
	past, err := query.Past("")
	if err != nil {
		return nil, "", err
	}
	lowered := []byte(strings.ToLower(query.Search))
	terms, words := bytes.Fields(lowered), bytes.FieldsFunc(lowered, endsWord)
	// The longest is the likeliest to be missing, which ends the test of an entry.
	slices.SortFunc(words, func(a, b []byte) int { return len(b) - len(a) })
	for _, pass := range []string{byName, byContents} {
		from, resumed := strings.CutPrefix(string(past), pass)
		if !resumed && store.Key(pass) < past || pass == byContents && len(words) == 0 || len(hits) > query.Size() {
			continue
		}
		if !resumed {
			from = ""
		}
		for _, layer := range layersOf(caller, query) {
			found := 0
			err := layer.scan(tx, query, from, func(place, _ string, entry []byte) (bool, error) {
				id, name, text := splitEntry(entry)
				if hasAll(name, terms) != (pass == byName) || pass == byContents && (!hasAll(text, words) || !caller.searchesWithin(place)) {
					return true, nil
				}
				v, shown, err := layer.shows(tx, place, id)
				if shown {
					hits, found = append(hits, hit{store.Key(pass + place), v}), found+1
				}
				return found <= query.Size(), err
			})
			if err != nil {
				return nil, "", err
			}
		}
	}
	slices.SortFunc(hits, func(a, b hit) int { return cmp.Compare(a.place, b.place) })
	if len(hits) > query.Size() {
		hits = hits[:query.Size()]
		next = store.CursorAt("", hits[len(hits)-1].place)
	}
	return hits, next, nil
}

// searchesWithin keeps a model to code. It could spell out a pipeline's typed cells or a resource's value, a letter for each search.
func (c Caller) searchesWithin(place string) bool {
	_, kind, _ := strings.Cut(place, "\x00")
	return !c.IsModel() || Kind(kind) == ScriptKind || Kind(kind) == WorkflowKind
}

func hasAll(text []byte, terms [][]byte) bool {
	return !slices.ContainsFunc(terms, func(term []byte) bool { return !bytes.Contains(text, term) })
}

// Folders returns the folders right inside one, or with "" those at the top, that hold something the caller may see.
func (s *Service) Folders(caller Caller, folder string, kinds []Kind) ([]string, error) {
	return reading(s, func(tx *store.Tx) ([]string, error) {
		query, found := Query{Folder: folder, Kinds: kinds}, map[string]bool{}
		prefix := query.prefix()
		for _, layer := range layersOf(caller, query) {
			err := layer.scan(tx, query, "", func(place, path string, entry []byte) (bool, error) {
				end := strings.IndexByte(path[len(prefix):], '/')
				if end < 0 || found[path[:len(prefix)+end]] {
					return true, nil
				}
				id, _, _ := splitEntry(entry)
				_, shown, err := layer.shows(tx, place, id)
				if shown {
					found[path[:len(prefix)+end]] = true
				}
				return true, err
			})
			if err != nil {
				return nil, err
			}
		}
		return append([]string{}, slices.Sorted(maps.Keys(found))...), nil
	})
}

func (q Query) prefix() string {
	if folder := strings.Trim(q.Folder, "/"); folder != "" {
		return folder + "/"
	}
	return ""
}

// layer is one of the parts of the index from which a caller's items come.
type layer struct {
	caller          Caller
	workspace, user string
	// bare has no layer of drafts above it.
	bare bool
}

func layersOf(caller Caller, query Query) (layers []layer) {
	if caller.hasDrafts() && !query.Deployed {
		layers = append(layers, layer{caller: caller, workspace: caller.Workspace, user: caller.User})
	}
	if query.Drafts {
		return layers
	}
	if caller.InFork() {
		layers = append(layers, layer{caller: caller, workspace: caller.Parent().Workspace})
	}
	return append(layers, layer{caller: caller, workspace: caller.Workspace, bare: query.Deployed})
}

// scan visits, from past a place, the entries whose path and kind suit the query, while visit asks for more.
func (l layer) scan(tx *store.Tx, query Query, past string, visit func(place, path string, entry []byte) (more bool, err error)) error {
	parent, prefix := store.KeyOf(l.workspace, l.user), query.prefix()
	for key, entry := range index.Range(tx, parent, store.KeyOf(string(parent), max(past, prefix))) {
		place := string(key[len(parent)+1:])
		path, kind, _ := strings.Cut(place, "\x00")
		if !strings.HasPrefix(path, prefix) {
			break
		}
		if query.Direct && strings.Contains(path[len(prefix):], "/") ||
			len(query.Kinds) > 0 && !slices.Contains(query.Kinds, Kind(kind)) {
			continue
		}
		if more, err := visit(place, path, entry); !more || err != nil {
			return err
		}
	}
	return nil
}

// shows reports whether an entry is one that the caller may read, and is not hidden by a draft or by a fork's own.
func (l layer) shows(tx *store.Tx, place string, id []byte) (view, bool, error) {
	path, kind, _ := strings.Cut(place, "\x00")
	if !l.caller.Reads(path) {
		return view{}, false, nil
	}
	if l.workspace != l.caller.Workspace {
		v, err := peekAt(tx, l.caller, Kind(kind), path)
		return v, v.borrowed, err
	}
	v, err := peek(tx, l.caller, string(id))
	return v, l.bare || v.draft.Differs == (l.user != nobody), err
}
