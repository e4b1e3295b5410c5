package workspace

import (
	"bytes"
	"errors"
	"strings"
	"unicode"

	"headrace/server/internal/store"
	"headrace/shared/change"
)

// index lists what is deployed and each user's drafts, with their words. Lists and searches scan it
// where it lies, so it takes no time at start and no memory of its own.
var index = store.RawBucket("item_index") // by workspace, user or nobody, path and kind

const nobody = ""

func indexKey(workspace, user string, r record) store.Key {
	return store.KeyOf(workspace, user, r.Path, string(r.Kind))
}

// indexEntry is three lines: the id, the path and summary, and the contents' distinct words, in lower case.
func (s *Service) indexEntry(r record, summary string, files change.Files) []byte {
	entry := []byte(r.ID + "\n" + strings.ToLower(r.Path+" "+summary) + "\n")
	rules := s.kinds[r.Kind]
	if rules.Private {
		return entry
	}
	seen := map[string]bool{}
	for name, text := range rules.essential(files) {
		if strings.HasSuffix(name, ".lock") {
			continue
		}
		for word := range strings.FieldsFuncSeq(strings.ToLower(text), endsWord) {
			if !seen[word] {
				seen[word], entry = true, append(append(entry, word...), ' ')
			}
		}
	}
	return entry
}

// endsWord leaves punctuation out of the index, which makes that of code several times smaller.
func endsWord(r rune) bool {
	return r != '_' && !unicode.IsLetter(r) && !unicode.IsNumber(r) && !unicode.IsMark(r)
}

func splitEntry(entry []byte) (id, name, text []byte) {
	id, text, _ = bytes.Cut(entry, []byte("\n"))
	name, _, _ = bytes.Cut(text, []byte("\n"))
	return id, name, text
}

func (s *Service) indexDraft(tx *store.Tx, caller Caller, r record, d draft, files change.Files) error {
	key := indexKey(caller.Workspace, d.User, r)
	if !d.Differs {
		return index.Delete(tx, key)
	}
	return index.Put(tx, key, s.indexEntry(r, d.Summary, files))
}

// shelve saves a record, and enters the item under its path.
func (s *Service) shelve(tx *store.Tx, caller Caller, r record) error {
	err := errors.Join(records.Put(tx, caller.Key(r.ID), r), claims.Put(tx, caller.Key(string(r.Kind), r.Path), r.ID))
	if r.Live.Number > 0 {
		files, readErr := filesAt(tx, caller, r.ID, r.Live.Version)
		err = errors.Join(err, readErr, index.Put(tx, indexKey(caller.Workspace, nobody, r), s.indexEntry(r, r.Summary, files)))
	}
	authors, list, listErr := draftsOf(tx, caller.Workspace, r.ID)
	for i, d := range list {
		if d.Differs {
			files, readErr := filesAt(tx, authors[i], r.ID, d.Version)
			err = errors.Join(err, readErr, s.indexDraft(tx, caller, r, d, files))
		}
	}
	return errors.Join(err, listErr)
}

// unshelve frees an item's path.
func unshelve(tx *store.Tx, caller Caller, r record) error {
	_, list, err := draftsOf(tx, caller.Workspace, r.ID)
	for _, d := range append(list, draft{User: nobody}) {
		err = errors.Join(err, index.Delete(tx, indexKey(caller.Workspace, d.User, r)))
	}
	return errors.Join(err, claims.Delete(tx, caller.Key(string(r.Kind), r.Path)))
}
