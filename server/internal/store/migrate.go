package store

import (
	"fmt"
	"os"
)

// Format is the version of the stored format that this build reads and writes.
const Format = 2

var formats = Bucket[int]("meta")

const formatKey = "format"

// Migration rewrites one package's records for the format To. Those for one format run in their order.
type Migration struct {
	To    int
	Apply func(*Tx) error
}

// Format returns the format that the store is in, or 0 if it is new.
func (t *Tx) Format() (int, error) {
	format, _, err := formats.Get(t, formatKey)
	return format, err
}

func (s *Store) refuseNewer(tx *Tx) error {
	format, err := tx.Format()
	if format > Format {
		return fmt.Errorf("%s was written by a newer Headrace (format %d; this one reads up to %d); upgrade Headrace to open it", s.dir, format, Format)
	}
	return err
}

// Migrate brings the store to Format in one transaction, so that a failure leaves it as it was.
func (s *Store) Migrate(migrations []Migration) error {
	var stored int
	err := s.View(func(tx *Tx) (err error) {
		stored, err = tx.Format()
		if err != nil || stored == 0 || stored == Format {
			return err
		}
		return s.snapshot(tx, stored)
	})
	if err != nil || stored == Format {
		return err
	}
	return s.Update(func(tx *Tx) error {
		for to := stored + 1; stored > 0 && to <= Format; to++ {
			for _, migration := range migrations {
				if migration.To != to {
					continue
				}
				if err := migration.Apply(tx); err != nil {
					return fmt.Errorf("upgrading %s to format %d failed, and the version that wrote it can still open it: %w", s.dir, to, err)
				}
			}
		}
		return formats.Put(tx, formatKey, Format)
	})
}

func (s *Store) snapshot(tx *Tx, format int) error {
	err := os.MkdirAll(s.Path(SnapshotsDir), 0o700)
	if err == nil {
		err = tx.CopyTo(s.Path(SnapshotsDir, fmt.Sprintf("format-%d.db", format)))
	}
	if err != nil {
		return fmt.Errorf("%s was not upgraded, because no snapshot could be taken first: %w", s.dir, err)
	}
	return nil
}
