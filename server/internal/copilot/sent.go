package copilot

import (
	"crypto/sha256"
	"encoding/hex"
	"strings"

	"headrace/server/internal/agent"
	"headrace/server/internal/store"
	"headrace/server/internal/workspace"
)

// SentRequest is a request to a model, byte for byte. Its headers, which hold the key, are not kept.
type SentRequest struct {
	URL  string `json:"url"`
	Body string `json:"body"`
}

// storedRequest refers to the pieces of its body, so a message that is sent again is not stored again.
type storedRequest struct {
	URL    string   `json:"url"`
	Hashes []string `json:"hashes"`
}

var (
	requests = store.Bucket[[]storedRequest]("model_requests") // by workspace, chat, user and turn
	pieces   = store.Bucket[string]("model_request_pieces")    // by workspace, chat, user and hash
)

func (s *Service) keepRequest(caller workspace.Caller, turn Turn, request agent.Request) error {
	return s.config.Store.Update(func(tx *store.Tx) error {
		if _, err := getTurn(tx, caller, turn.Chat, turn.ID); err != nil {
			return err
		}
		stored := storedRequest{URL: request.URL}
		for _, piece := range request.Pieces {
			sum := sha256.Sum256([]byte(piece))
			hash := hex.EncodeToString(sum[:])
			stored.Hashes = append(stored.Hashes, hash)
			if err := pieces.Put(tx, chatKey(caller, turn.Chat, hash), piece); err != nil {
				return err
			}
		}
		key := chatKey(caller, turn.Chat, turn.ID)
		earlier, _, err := requests.Get(tx, key)
		if err != nil {
			return err
		}
		return requests.Put(tx, key, append(earlier, stored))
	})
}

// Requests returns what a turn sent to the model, in order.
func (s *Service) Requests(caller workspace.Caller, chat, id string) ([]SentRequest, error) {
	sent := []SentRequest{}
	err := s.config.Store.View(func(tx *store.Tx) error {
		if _, err := getTurn(tx, caller, chat, id); err != nil {
			return err
		}
		all, _, err := requests.Get(tx, chatKey(caller, chat, id))
		for _, stored := range all {
			var body strings.Builder
			for _, hash := range stored.Hashes {
				piece, _, err := pieces.Get(tx, chatKey(caller, chat, hash))
				if err != nil {
					return err
				}
				body.WriteString(piece)
			}
			sent = append(sent, SentRequest{URL: stored.URL, Body: body.String()})
		}
		return err
	})
	return sent, err
}
