package accounts

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"unicode/utf8"

	"golang.org/x/crypto/argon2"
	"golang.org/x/text/unicode/norm"

	"headrace/server/internal/workspace"
)

const (
	minPasswordLength = 10
	maxPasswordBytes  = 1024

	argonMemoryKiB = 19 << 10
	argonPasses    = 2
	saltBytes      = 16
	hashBytes      = 32

	// maxHashing bounds the memory that hashes take, and maxWaiting the requests that queue for one.
	maxHashing = 2
	maxWaiting = 64
)

// passwordHash is an argon2id hash with its costs, so that they can rise without locking anyone out.
type passwordHash struct {
	MemoryKiB uint32 `json:"memory_kib"`
	Passes    uint32 `json:"passes"`
	Salt      []byte `json:"salt"`
	Hash      []byte `json:"argon2id"`
}

func salted() *passwordHash {
	salt := make([]byte, saltBytes)
	rand.Read(salt)
	return &passwordHash{MemoryKiB: argonMemoryKiB, Passes: argonPasses, Salt: salt}
}

type hasher struct{ admitted, working chan struct{} }

func newHasher() *hasher {
	return &hasher{admitted: make(chan struct{}, maxHashing+maxWaiting), working: make(chan struct{}, maxHashing)}
}

func (h *hasher) derive(ctx context.Context, password string, with *passwordHash) ([]byte, error) {
	select {
	case h.admitted <- struct{}{}:
		defer func() { <-h.admitted }()
	default:
		return nil, workspace.Refuse(workspace.TooMany, "Too many people are signing in; try again in a moment.")
	}
	select {
	case h.working <- struct{}{}:
		defer func() { <-h.working }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	// Keyboards differ in how they spell one accented letter.
	return argon2.IDKey([]byte(norm.NFC.String(password)), with.Salt, with.Passes, with.MemoryKiB, 1, hashBytes), nil
}

// hash refuses a password that is not fit to be a new one.
func (h *hasher) hash(ctx context.Context, password string) (hashed *passwordHash, err error) {
	if utf8.RuneCountInString(password) < minPasswordLength || len(password) > maxPasswordBytes {
		return nil, workspace.Refuse(workspace.Invalid, "A password has at least %d characters, and at most %d bytes.", minPasswordLength, maxPasswordBytes)
	}
	hashed = salted()
	hashed.Hash, err = h.derive(ctx, password, hashed)
	return hashed, err
}

// matches takes as long without a stored hash as with one, so its time does not tell who has an account.
func (h *hasher) matches(ctx context.Context, password string, stored *passwordHash) (bool, error) {
	if stored == nil {
		stored = salted()
	}
	derived, err := h.derive(ctx, password, stored)
	return err == nil && subtle.ConstantTimeCompare(derived, stored.Hash) == 1, err
}
