package workspace

import (
	"cmp"
	"context"
	"slices"

	"headrace/server/internal/runner"
	"headrace/shared/change"
	"headrace/shared/check"
	"headrace/shared/form"
	"headrace/shared/lang"
	"headrace/shared/suggest"
	"headrace/shared/types"
)

const (
	maxKeyColumns = 24 // of each side that are compared
	maxJoinKeys   = 12
	// A pair that its names do not speak for needs this share of rows to match, and this much variety in
	// what matches: a few small numbers, such as quantities, are found among the ids of any table.
	leastMatch   = 0.5
	leastVariety = 0.1
)

// What counts towards a pair's rank, beside form.KeyPair's Score.
const (
	matchWeight   = 16
	varietyWeight = 5
	uniqueWeight  = 4
)

// JoinKeysRequest names a step with two inputs. It need not have keys yet.
type JoinKeysRequest struct {
	Subject
	Node string `json:"node"`
}

// JoinKeys are the pairs of columns that a join might match, best first.
type JoinKeys struct {
	Keys     []JoinKey        `json:"keys" doc:"Empty if a side has no rows or cannot run."`
	LeftRows int64            `json:"left_rows" doc:"How many left rows were tried."`
	Sampled  bool             `json:"sampled,omitempty" doc:"They are only the first of the left rows."`
	AtLeast  bool             `json:"at_least,omitempty" doc:"The right side was too large to read whole, so more rows may match."`
	Problem  *lang.Diagnostic `json:"problem,omitempty" doc:"Why nothing was measured."`
}

// JoinKey is a pair of columns, and how they fare on the data.
type JoinKey struct {
	Left    string `json:"left"`
	Right   string `json:"right"`
	Matched int64  `json:"matched" doc:"The left rows that find a match."`
	Percent int    `json:"percent" doc:"Their share, which is 0 or 100 only for none or all."`
	Repeats bool   `json:"repeats,omitempty" doc:"Some left row finds several, so the join would multiply rows."`

	rank float64
}

// JoinKeys ranks the keys for a join by their names, their types and how many of their values meet.
func (s *Service) JoinKeys(ctx context.Context, caller Caller, id string, request JoinKeysRequest) (answer JoinKeys, err error) {
	answer.Keys = []JoinKey{}
	answer.Problem, err = s.ask(ctx, caller, id, request.Subject, s.countSlots, func(pipeline *change.Pipeline, run runner.Request) (*runner.Outcome, error) {
		step := pipeline.Step(request.Node)
		if step == nil {
			return nil, Refuse(NotFound, "The pipeline has no step %q.", request.Node)
		}
		var search keySearch
		overlap, outcome := s.runner.Overlap(ctx, run, step.Index, func(join *check.Step) (left, right []string) {
			search = newKeySearch(pipeline, join.Inputs[0], join.Inputs[1])
			return search.lefts, search.rights
		})
		if overlap != nil && overlap.LeftRows > 0 {
			answer.Keys = search.rank(overlap)
			answer.LeftRows, answer.Sampled, answer.AtLeast = overlap.LeftRows, overlap.LeftCut, overlap.RightCut
		}
		return outcome, nil
	})
	return answer, err
}

// keySearch holds the columns of two frames that are worth comparing.
type keySearch struct {
	left, right   *check.Frame
	lefts, rights []string
	// named has the score of each pair whose names go together.
	named map[[2]string]int
}

func newKeySearch(pipeline *change.Pipeline, left, right *check.Frame) keySearch {
	k := keySearch{left: left, right: right, named: map[[2]string]int{}}
	for _, pair := range form.RankKeys(left.Schema, right.Schema, pipeline.NameOf(left), pipeline.NameOf(right)) {
		if len(k.named) < maxKeyColumns/2 {
			k.named[[2]string{pair.Left, pair.Right}] = pair.Score
			k.lefts, k.rights = append(k.lefts, pair.Left), append(k.rights, pair.Right)
		}
	}
	k.lefts, k.rights = likelyKeys(k.lefts, left.Schema), likelyKeys(k.rights, right.Schema)
	return k
}

// likelyKeys adds to some columns those that are named as keys are, and then others that could be one.
func likelyKeys(named []string, schema types.Schema) (names []string) {
	var others []string
	for _, column := range schema.Columns {
		switch t := column.Type; {
		case !t.IsInteger() && !t.IsText() && !t.Is(types.Date):
		case form.NamesKey(column.Name):
			named = append(named, column.Name)
		default:
			others = append(others, column.Name)
		}
	}
	for _, name := range append(named, others...) {
		if len(names) < maxKeyColumns && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

func (k keySearch) rank(overlap *runner.Overlap) []JoinKey {
	var found []JoinKey
	for _, left := range k.lefts {
		for _, right := range k.rights {
			pair := [2]string{left, right}
			shared := overlap.Pairs[pair]
			score, named := k.named[pair]
			match := float64(shared.LeftRows) / float64(overlap.LeftRows)
			variety := float64(shared.Values) / float64(min(overlap.LeftRows, overlap.RightRows))
			unique := shared.LeftUnique || shared.RightUnique
			if !named && (match < leastMatch || variety < leastVariety && (!unique || k.isNumber(left))) {
				continue
			}
			key := JoinKey{Left: left, Right: right, Matched: shared.LeftRows, Repeats: shared.Values > 0 && !shared.RightUnique}
			if key.Matched > 0 {
				key.Percent = int(max(1, 100*key.Matched/overlap.LeftRows))
			}
			key.rank = float64(score) + matchWeight*match + varietyWeight*variety
			if unique {
				key.rank += uniqueWeight * match
			}
			found = append(found, key)
		}
	}
	slices.SortStableFunc(found, func(a, b JoinKey) int { return cmp.Compare(b.rank, a.rank) })
	keys := []JoinKey{}
	for _, key := range found {
		if len(keys) < maxJoinKeys && suggest.Joinable(k.left, k.right, key.Left, key.Right) {
			keys = append(keys, key)
		}
	}
	return keys
}

func (k keySearch) isNumber(left string) bool {
	return k.left.Schema.Columns[k.left.Schema.Index(left)].Type.IsNumeric()
}
