package store

import (
	"errors"
	"sync"
	"testing"
)

func TestAFailedWriterLeavesNoTraceInItsGroup(t *testing.T) {
	s := open(t, t.TempDir())
	counts := Bucket[int]("counts")
	refused := errors.New("refused")
	var writers sync.WaitGroup
	for n := range int64(300) {
		writers.Go(func() {
			defer func() {
				if (recover() != nil) != (n%3 == 2) {
					t.Errorf("writer %d: the panic did not reach its own caller", n)
				}
			}()
			committed := false
			err := s.Update(func(tx *Tx) error {
				count, _, err := counts.Get(tx, "all")
				tx.OnCommit(func() { committed = true })
				err = errors.Join(err, counts.Put(tx, "all", count+1), notes.Put(tx, Key(Ordinal(n)), "kept"))
				switch n % 3 {
				case 1:
					return errors.Join(notes.DeleteAll(tx, ""), refused)
				case 2:
					panic("broken")
				}
				return err
			})
			if committed != (n%3 == 0) || errors.Is(err, refused) != (n%3 == 1) {
				t.Errorf("writer %d: committed %v, error %v", n, committed, err)
			}
		})
	}
	writers.Wait()
	update(t, s, func(tx *Tx) error {
		count, _, err := counts.Get(tx, "all")
		if kept := len(notes.Keys(tx, "")); count != 100 || kept != 100 {
			t.Errorf("count %d and %d notes, want 100 of each", count, kept)
		}
		return err
	})
}
