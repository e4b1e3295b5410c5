package flowedit

import (
	"errors"
	"maps"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"headrace/shared/change"
	"headrace/shared/openflow"
	"headrace/shared/yamltext"
)

var awkward = []string{
	"", " ", "a: b", "- x", "# no comment", "it's \"so\"", "true", "010", "~", "a\n", "a\n\n", "  a\nb", "\na", "a\r\nb", "\ta\n\tb\n",
	"a\n  \n", "a\n# b", "é😀\u2028", "{a}", "*a", "a\n---\nb", "|", "a #b",
}

func oneOf[T any](r *rand.Rand, all []T) T { return all[r.IntN(len(all))] }

func anyPlace(r *rand.Rand, w *Workflow, outside *step) StepPlace {
	places := []*body{w.bodies[Top]}
	for _, s := range w.steps {
		for _, b := range s.bodies {
			if !b.isTools() && (outside == nil || !outside.holds(b)) {
				places = append(places, b)
			}
		}
	}
	b := oneOf(r, places)
	return StepPlace{b.id, r.IntN(len(b.steps) + 1)}
}

// anyEdit returns an edit, and those that take it back.
func anyEdit(r *rand.Rand, w *Workflow) (do edit, undo []edit) {
	s, text := oneOf(r, w.steps), yamltext.Text(oneOf(r, awkward)).JSON()
	switch r.IntN(5) {
	case 0:
		at, id := anyPlace(r, w, nil), freeID(w.takenIDs())
		return add(oneOf(r, kinds[:len(kinds)-1]), at.Parent, at.Index), []edit{remove(id)}
	case 1:
		return rename(s.id, s.id+"_2"), []edit{rename(s.id+"_2", s.id)}
	case 2:
		if strings.HasPrefix(s.kind(), "branch") {
			return addBranch(s.id), []edit{remove(s.id + "/" + strconv.Itoa(len(s.get("value", "branches").Items())))}
		}
	case 3:
		to, back := anyPlace(r, w, s), s.index
		if to.Parent == s.in.id && to.Index <= s.index {
			back++
		}
		return move(s.id, to.Parent, to.Index), []edit{move(s.id, s.in.id, back)}
	}
	key := "note" + strconv.Itoa(r.Int())
	return set(s.id, key+".text", text), []edit{set(s.id, key+".text", "")}
}

func TestEditThenUndoGivesTheSameText(t *testing.T) {
	for seed := range uint64(30) {
		r, files := rand.New(rand.NewPCG(seed, 1)), orders()
		if seed%3 == 0 {
			files[flowFile] = "\ufeff" + strings.ReplaceAll(ordersText, "\n", "\r\n")
		}
		for range 8 {
			w, _ := Open(files)
			do, undo := anyEdit(r, w)
			after := edited(t, files, do)
			// A list that was emptied on the way does not remember how far it was indented, and a text that ends
			// in blank lines cannot be followed by one.
			if back := edited(t, after, undo...); strings.Join(strings.Fields(back[flowFile]), " ") != strings.Join(strings.Fields(files[flowFile]), " ") ||
				Describe(files, back) != "no changes" && Describe(files, back) != "edits the code, but changes no step" {
				t.Fatalf("seed %d: after%s\nundoing leaves%s", seed, changedLines(files, after), changedLines(files, back))
			}
			files = after
		}
	}
}

func TestEditsOfDifferentStepsMerge(t *testing.T) {
	for seed := range uint64(60) {
		r, base := rand.New(rand.NewPCG(seed, 2)), orders()
		for range 3 {
			w, _ := Open(base)
			at := anyPlace(r, w, nil)
			base = edited(t, base, add(oneOf(r, kinds), at.Parent, at.Index))
		}
		w, _ := Open(base)
		ours, _ := anyEdit(r, w)
		theirs := set(oneOf(r, w.steps).id, "summary", yamltext.Text(oneOf(r, awkward)).JSON())
		want := edited(t, base, theirs, ours)
		for _, sides := range [][2]change.Files{{edited(t, base, ours), edited(t, base, theirs)}, {edited(t, base, theirs), edited(t, base, ours)}} {
			merged, conflicts := Merge(base, sides[0], sides[1])
			if diff, _ := Compare(want, merged); conflicts != nil || len(diff.Steps) > 0 || strings.Count(merged[flowFile], "#") != strings.Count(want[flowFile], "#") {
				t.Fatalf("seed %d: conflicts %v, and lines that differ:%s", seed, conflicts, changedLines(want, merged))
			}
			if same, _ := Merge(base, sides[0], sides[0]); !maps.Equal(same, sides[0]) {
				t.Fatalf("seed %d: an edit does not merge with itself", seed)
			}
		}
	}
}

// Every keystroke is checked and every draft may be merged, so any text must be taken calmly.
func TestHalfTypedText(t *testing.T) {
	scraps := append(strings.Fields("- ? : [ ] { } &a *a <<: !inline | >- id: modules: branches: value: null"), "\n", "\r", "\n  ", "- ", ": ", "? ", "\u0085")
	for seed := range uint64(100) {
		r, files := rand.New(rand.NewPCG(seed, 3)), orders()
		for range 1 + r.IntN(2) {
			text := files[flowFile]
			at := r.IntN(len(text) + 1)
			files[flowFile] = text[:at] + oneOf(r, scraps) + text[min(len(text), at+oneOf(r, []int{0, 0, 1, 9, 80, 9999})):]
		}
		Compare(files, orders())
		Merge(orders(), files, edited(t, orders(), rename("load", "x"), add("sleep", "route/1", 0)))
		checked := Check(files, openflow.Facts{})
		if checked.Graph == nil || len(checked.steps) == 0 {
			continue
		}
		for _, node := range checked.Graph.Nodes {
			_, _ = checked.Form(node.ID, openflow.Facts{})
		}
		do, _ := anyEdit(r, checked.Workflow)
		if w, err := do(checked.Workflow); err == nil {
			if _, err = w.Files(); err != nil && !errors.Is(err, yamltext.ErrLayout) {
				t.Errorf("seed %d: %v", seed, err)
			}
		}
	}
}
