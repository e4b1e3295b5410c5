package store

import (
	"syscall"

	bolt "go.etcd.io/bbolt"
)

// unmapPages takes the file's pages out of the process's resident memory. They stay in the system's
// cache, from which the next read maps them again.
func unmapPages(tx *bolt.Tx) error {
	// The transaction keeps the mapping in place. If this fails, the pages merely stay.
	_, _, _ = syscall.Syscall(syscall.SYS_MADVISE, tx.DB().Info().Data, uintptr(tx.Size()), syscall.MADV_DONTNEED)
	return nil
}
