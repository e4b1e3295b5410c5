package store

import (
	"errors"
	"slices"
	"strings"
	"testing"
)

func TestPagesCoverAListOnce(t *testing.T) {
	s := open(t, t.TempDir())
	update(t, s, func(tx *Tx) (err error) {
		for _, parent := range []string{"a", "b", "c"} {
			for _, name := range []string{"1", "2", "3", "4", "5"} {
				err = errors.Join(err, notes.Put(tx, KeyOf(parent, name), parent+name))
			}
		}
		return err
	})
	update(t, s, func(tx *Tx) error {
		for _, parent := range []string{"a", "b", "c"} {
			want := []string{parent + "1", parent + "2", parent + "4", parent + "5"}
			for _, direction := range []Direction{Forward, Backward} {
				var got []string
				pages := 0
				for paging := (Paging{Limit: 2}); pages == 0 || paging.Cursor != ""; pages++ {
					page, next, err := notes.Page(tx, Key(parent), direction, paging, func(note string) bool { return note[1] != '3' })
					if err != nil {
						return err
					}
					got, paging.Cursor = append(got, page...), next
				}
				if !slices.Equal(got, want) || pages != 2 {
					t.Errorf("backward %v: %q in %d pages, want %q in 2", direction, got, pages, want)
				}
				slices.Reverse(want)
			}
		}
		if _, _, err := notes.Page(tx, "a", Forward, Paging{Cursor: "?"}, nil); !errors.Is(err, ErrBadCursor) {
			t.Errorf("a made-up cursor gave %v", err)
		}
		return nil
	})
}

func TestWalkingBackOverWhatWasJustDeleted(t *testing.T) {
	s := open(t, t.TempDir())
	update(t, s, func(tx *Tx) (err error) {
		for n := range int64(300) {
			err = errors.Join(err, notes.Put(tx, KeyOf(string(rune('a'+n/100)), Ordinal(n)), strings.Repeat("x", 200)))
		}
		return err
	})
	update(t, s, func(tx *Tx) error {
		for _, step := range []struct {
			deleted, listed Key
			want            int
		}{{"b", "a", 100}, {"b", "", 200}, {"a", "", 100}, {"c", "", 0}} {
			err := notes.DeleteAll(tx, step.deleted)
			if left, listErr := notes.Last(tx, step.listed, 1000); len(left) != step.want {
				t.Errorf("%+v: got %d, %v", step, len(left), errors.Join(err, listErr))
			}
		}
		return nil
	})
}

func TestPagesOfAListInMemory(t *testing.T) {
	var got []string
	for paging := (OptionalPaging{Limit: 2}); got == nil || paging.Cursor != ""; {
		page, next, _ := PageOf([]string{"d", "a", "c", "b"}, paging, strings.Clone)
		got, paging.Cursor = append(got, strings.Join(page, "")), next
	}
	if !slices.Equal(got, []string{"ab", "cd"}) {
		t.Errorf("got %q", got)
	}
}
