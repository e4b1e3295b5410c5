package workspace

import (
	"errors"
	"strconv"
	"strings"

	"headrace/server/internal/store"
)

// MigrateItems makes each pipeline of format 1, which had one user, a draft of Owner's with its history.
func MigrateItems(tx *store.Tx) error {
	var (
		oldItems     = store.Bucket[Summary]("items")
		oldPaths     = store.Bucket[string]("item_paths")
		oldHistories = store.Bucket[history]("histories")
	)
	s, caller := &Service{kinds: map[Kind]KindRules{}}, Owner
	s.Register(s.pipelineRules())
	list, err := oldItems.List(tx, caller.Key())
	if err != nil {
		return err
	}
	for _, old := range list {
		key := caller.Key(old.ID)
		past, _, pastErr := oldHistories.Get(tx, key)
		facts, _, factsErr := savedFacts.Get(tx, key)
		files, err := filesAt(tx, caller, old.ID, old.Version)
		for _, key := range versions.Keys(tx, key) {
			number, parseErr := strconv.ParseInt(string(key[strings.LastIndexByte(string(key), 0)+1:]), 10, 64)
			past.Versions, err = append(past.Versions, number), errors.Join(err, parseErr)
		}
		d := draft{User: caller.User, Version: old.Version, CodeVersion: old.CodeVersion, Differs: true, Updated: old.Updated, Summary: s.kinds[PipelineKind].summary(files)}
		err = errors.Join(err, pastErr, factsErr, drafts.Put(tx, caller.ownKey(old.ID), d), histories.Put(tx, caller.ownKey(old.ID), past),
			savedFacts.Delete(tx, key), savedFacts.Put(tx, caller.ownKey(old.ID), facts),
			s.shelve(tx, caller, record{ID: old.ID, Kind: PipelineKind, Path: old.Path, LastVersion: old.Version}))
		if err != nil {
			return err
		}
	}
	return errors.Join(oldItems.DeleteAll(tx, ""), oldPaths.DeleteAll(tx, ""), oldHistories.DeleteAll(tx, ""))
}
