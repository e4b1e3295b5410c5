package instance

import (
	"context"
	"io"

	"headrace/server/internal/backup"
	"headrace/server/internal/metrics"
	"headrace/server/internal/store"
	"headrace/server/internal/workspace"
)

// BackUp writes the whole state to w. Only with a passphrase does that include the key of the secrets.
func (in *Instance) BackUp(ctx context.Context, caller workspace.Caller, w io.Writer, passphrase string) error {
	if err := backup.CheckPassphrase(passphrase); err != nil {
		return workspace.Refuse(workspace.Invalid, "%s", err)
	}
	if err := in.audit(caller, "backup"); err != nil {
		return err
	}
	return backup.Write(ctx, w, in.Store, in.Vault, passphrase)
}

// RotateKey encrypts every secret under a new key, and returns their number.
func (in *Instance) RotateKey(caller workspace.Caller) (int, error) {
	count, err := in.Vault.Rotate()
	if err != nil {
		return 0, err
	}
	return count, in.audit(caller, "rotate key")
}

func (in *Instance) audit(caller workspace.Caller, action string) error {
	return in.Store.Update(func(tx *store.Tx) error { return workspace.Audit(tx, caller, action, "server") })
}

func newMetrics(db *store.Store) *metrics.Metrics {
	m := metrics.New()
	m.Gauge("store_bytes", "The size of the database.", func() (size float64) {
		_ = db.View(func(tx *store.Tx) error { // fails only once the store is closed
			size = float64(tx.Size())
			return nil
		})
		return size
	})
	return m
}
