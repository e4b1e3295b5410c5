package workspace

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"time"

	"headrace/server/internal/store"
)

// SessionLife is how long a browser stays signed in.
const SessionLife = 90 * 24 * time.Hour

type session struct {
	Caller  Caller    `json:"caller"`
	Expires time.Time `json:"expires"`
}

// sessions are kept by a hash of their token, so a copy of the store signs nobody in.
var sessions = store.Bucket[session]("sessions")

func sessionKey(token string) store.Key {
	sum := sha256.Sum256([]byte(token))
	return store.Key(hex.EncodeToString(sum[:]))
}

// StartSession returns a new token that stands for the caller.
func (s *Service) StartSession(caller Caller) (string, error) {
	token := rand.Text()
	return token, s.db.Update(func(tx *store.Tx) error {
		for _, key := range sessions.Keys(tx, "") {
			old, _, err := sessions.Get(tx, key)
			if err == nil && s.now().After(old.Expires) {
				err = sessions.Delete(tx, key)
			}
			if err != nil {
				return err
			}
		}
		return sessions.Put(tx, sessionKey(token), session{Caller: caller, Expires: s.now().Add(SessionLife)})
	})
}

// Session returns the caller that a token stands for, if it is still valid.
func (s *Service) Session(token string) (caller Caller, valid bool, err error) {
	err = s.db.View(func(tx *store.Tx) error {
		stored, found, err := sessions.Get(tx, sessionKey(token))
		if found && s.now().Before(stored.Expires) {
			caller, err = s.CallerOf(stored.Caller.User, stored.Caller.Workspace)
			valid = err == nil
		}
		return err
	})
	return caller, valid, err
}
