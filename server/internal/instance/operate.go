package instance

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"

	"headrace/server/internal/backup"
	"headrace/server/internal/metrics"
	"headrace/server/internal/secrets"
	"headrace/server/internal/store"
	"headrace/server/internal/workspace"
)

// OpenIdle opens a data folder to back it up or rotate its key. It starts no service and migrates nothing.
func OpenIdle(dir, keyFile string) (*Instance, error) {
	db, err := store.OpenAsItIs(dir)
	if err != nil {
		return nil, err
	}
	vault, err := secrets.OpenAt(db, keyFile)
	if err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return &Instance{Store: db, Vault: vault}, nil
}

// ForgetSecrets deletes the secrets of a data folder that its key file does not open, and returns their number.
func ForgetSecrets(dir, keyFile string) (int, error) {
	db, err := store.OpenAsItIs(dir)
	if err != nil {
		return 0, err
	}
	defer db.Close()
	if _, err := secrets.OpenAt(db, keyFile); err == nil {
		return 0, fmt.Errorf("%s opens this folder's secrets, so nothing was deleted", keyFile)
	} else if !errors.As(err, new(secrets.KeyError)) {
		return 0, fmt.Errorf("nothing was deleted: %w", err)
	}
	return secrets.Forget(db)
}

// BackUp writes the whole state to w. Only with a passphrase does that include the key of the secrets.
func (in *Instance) BackUp(ctx context.Context, caller workspace.Caller, w io.Writer, passphrase string) error {
	if err := backup.CheckPassphrase(passphrase); err != nil {
		return workspace.Refuse(workspace.Invalid, "%s", err)
	}
	if err := in.audit(caller, "backup"); err != nil {
		slog.Warn("a backup is not in the audit log", "user", caller.User, "error", err) // a failing disk is a reason to take one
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
	return in.Store.Update(func(tx *store.Tx) error { return workspace.Audit(tx, caller.OnServer(), action, "server") })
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
