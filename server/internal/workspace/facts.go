package workspace

import (
	"bytes"
	"context"
	"encoding/json"
	"maps"

	"headrace/server/internal/connector"
	"headrace/server/internal/runner"
	"headrace/server/internal/store"
	"headrace/shared/change"
	"headrace/shared/check"
	"headrace/shared/plan"
)

// savedFacts sit beside an item. Changing them is not an edit.
var savedFacts = store.Bucket[plan.Facts]("facts") // by workspace, id and user

func loadFacts(tx *store.Tx, caller Caller, id string) (plan.Facts, error) {
	facts, _, err := savedFacts.Get(tx, caller.ownKey(id))
	return union(facts), err
}

// Facts finds out, from the data as it is now, what checking a text needs. The text may be an
// unsaved or proposed version of the item. The answer also holds what the saved version needs.
func (s *Service) Facts(ctx context.Context, caller Caller, id, text string) (plan.Facts, error) {
	item, err := s.Get(caller, id)
	if err != nil {
		return nil, err
	}
	free, err := s.previewSlots.take(ctx)
	if err != nil {
		return nil, err
	}
	defer free()
	request, saved := s.request(caller, text, item.Facts), change.Open(item.Files, check.Options{})
	if text != saved.Text {
		problem, err := s.held(caller, id, saved, saved.Edited(change.Files{change.CodeFile: text}))
		if err != nil {
			return nil, err
		} else if problem != nil {
			request.Approved = &saved.Text
		}
	}
	checked, err := s.runner.Check(ctx, request)
	if err != nil {
		return nil, err
	}
	return s.keepFacts(caller, item, checked.Facts)
}

func (s *Service) request(caller Caller, text string, facts plan.Facts) runner.Request {
	return runner.Request{Folder: s.Folder(caller), Resources: s.Resources(caller), Text: text, Facts: facts, RunCode: s.MayWriteCode(caller) == nil}
}

// SetResources says where pipelines find their connections. It must be called before the service is used.
func (s *Service) SetResources(resources func(Caller) connector.Resources) { s.resources = resources }

// Resources returns those that a caller's pipelines may use, or nil if there are none.
func (s *Service) Resources(caller Caller) connector.Resources {
	if s.resources == nil {
		return nil
	}
	return s.resources(caller)
}

// keepFacts saves the facts just found with those that the item's own text uses, and drops the rest.
func (s *Service) keepFacts(caller Caller, item Item, found plan.Facts) (plan.Facts, error) {
	known, kept := union(item.Facts, found), union(found)
	for _, need := range check.Check(item.Files[change.CodeFile], check.Options{Facts: known}).Used {
		kept[need.Key] = known[need.Key]
	}
	if maps.EqualFunc(kept, item.Facts, sameFact) {
		return kept, nil
	}
	return kept, s.db.Update(func(tx *store.Tx) error {
		summary, err := find(tx, caller, item.ID)
		if err != nil {
			return err
		}
		for key, fact := range found {
			if old, had := item.Facts[key]; isNews(old, had, fact) {
				tx.OnCommit(func() { s.Publish(caller, "facts", summary) })
				break
			}
		}
		return savedFacts.Put(tx, caller.ownKey(item.ID), kept)
	})
}

// isNews reports whether an editor must be told of a fact. It asks for new ones itself, but asking teaches it nothing of a code step.
func isNews(old plan.Fact, had bool, fact plan.Fact) bool {
	if fact.Learned {
		return !had || old.Stamp != fact.Stamp
	}
	return had && !sameFact(old, fact)
}

// sameFact compares stored forms, in which an empty list and none are alike.
func sameFact(a, b plan.Fact) bool {
	first, _ := json.Marshal(a)
	second, _ := json.Marshal(b)
	return bytes.Equal(first, second)
}

// union is never nil. Later facts win.
func union(sets ...plan.Facts) plan.Facts {
	all := plan.Facts{}
	for _, facts := range sets {
		maps.Copy(all, facts)
	}
	return all
}
