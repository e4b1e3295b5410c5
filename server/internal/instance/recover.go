package instance

import (
	"context"
	"errors"

	"headrace/server/internal/accounts"
	"headrace/server/internal/store"
)

// RecoverAdmin returns a new password for a user of a stopped server. It starts no service, so no run resumes.
func RecoverAdmin(ctx context.Context, dir, name string) (string, error) {
	db, err := store.Open(dir, migrations...)
	if err != nil {
		return "", err
	}
	password, err := accounts.Recover(ctx, db, name)
	return password, errors.Join(err, db.Close())
}
