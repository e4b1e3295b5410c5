package copilot

import (
	"errors"

	"headrace/server/internal/store"
)

const (
	// keptTurns is the least that a chat keeps.
	keptTurns = 500
	// spareTurns lets it grow past that, so that its requests are not all read for each new turn.
	spareTurns = 50
)

// pruneChat drops a long chat's oldest turns. The values that they revealed to be data stay withheld.
func (s *Service) pruneChat(tx *store.Tx, chat store.Key) (err error) {
	all := turns.Keys(tx, chat)
	if len(all) < keptTurns+spareTurns {
		return nil
	}
	for _, turn := range all[:len(all)-keptTurns] {
		err = errors.Join(err, turns.Delete(tx, turn), requests.Delete(tx, turn), said.Delete(tx, turn), liveEdits.Delete(tx, turn), s.deleteImages(tx, turn))
	}
	kept, listErr := requests.List(tx, chat)
	used := map[store.Key]bool{}
	for _, turn := range kept {
		for _, request := range turn {
			for _, hash := range request.Hashes {
				used[store.KeyOf(string(chat), hash)] = true
			}
		}
	}
	for _, piece := range pieces.Keys(tx, chat) {
		if !used[piece] {
			err = errors.Join(err, pieces.Delete(tx, piece))
		}
	}
	return errors.Join(err, listErr)
}
