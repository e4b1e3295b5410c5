// Package artifacts keeps the Markdown documents of a chat, each with its latest versions.
package artifacts

import (
	"cmp"
	"errors"
	"strings"
	"time"
	"unicode/utf8"

	"headrace/server/internal/markdown"
	"headrace/server/internal/store"
	"headrace/server/internal/workspace"
	"headrace/shared/diag"
)

// The limits.
const (
	maxBytes     = 256 << 10
	maxTitle     = 120
	keptVersions = 20
	maxPerChat   = 100
)

// ArtifactVersion is a version of a document, without its text.
type ArtifactVersion struct {
	ID        string    `json:"id"`
	Title     string    `json:"title"`
	Version   int64     `json:"version" doc:"Counts from 1."`
	Saved     time.Time `json:"saved"`
	Bytes     int       `json:"bytes"`
	Turn      string    `json:"turn,omitempty" doc:"The turn that wrote it. Missing if the user did."`
	HoldsData bool      `json:"holds_data,omitempty" doc:"It, or an earlier version, was written with data in view, so a model reads it again only if the user agrees."`
}

// Artifact is a version of a document.
type Artifact struct {
	ArtifactVersion
	Text     string            `json:"text" doc:"In Markdown."`
	HTML     string            `json:"html" doc:"Text as safe HTML."`
	Versions []ArtifactVersion `json:"versions" doc:"All that are kept, the latest first."`
}

// Revision is a new version.
type Revision struct {
	Title string `json:"title,omitempty" doc:"By default it stays."`
	Text  string `json:"text"`
	Base  int64  `json:"base" doc:"The latest version, as far as the writer knows. If there is a later one, nothing is saved."`

	Turn      string `json:"-"`
	HoldsData bool   `json:"-"`
}

var (
	histories = store.Bucket[[]ArtifactVersion]("artifacts") // by chat and id, the latest version first
	texts     = store.Bucket[string]("artifact_texts")       // by chat, id and version

	errNone = workspace.Refuse(workspace.NotFound, "This chat has no such document.")
)

func keyOf(chat store.Key, id string) store.Key { return store.KeyOf(string(chat), id) }

func textKey(chat store.Key, version ArtifactVersion) store.Key {
	return store.KeyOf(string(chat), version.ID, store.Ordinal(version.Version))
}

func historyOf(tx *store.Tx, chat store.Key, id string) ([]ArtifactVersion, error) {
	history, found, err := histories.Get(tx, keyOf(chat, id))
	if err == nil && !found {
		err = errNone
	}
	return history, err
}

// List returns the latest version of each of a chat's documents, the oldest document first.
func List(tx *store.Tx, chat store.Key) ([]ArtifactVersion, error) {
	all, err := histories.List(tx, chat)
	list := make([]ArtifactVersion, len(all))
	for i, history := range all {
		list[i] = history[0]
	}
	return list, err
}

// Get returns a version of a document; with 0, the latest.
func Get(tx *store.Tx, chat store.Key, id string, version int64) (Artifact, error) {
	history, err := historyOf(tx, chat, id)
	if err != nil {
		return Artifact{}, err
	}
	for _, kept := range history {
		if version == 0 || kept.Version == version {
			text, _, err := texts.Get(tx, textKey(chat, kept))
			return Artifact{kept, text, markdown.Render(diag.Text{{Text: text}}, markdown.Names{}), history}, err
		}
	}
	return Artifact{}, workspace.Refuse(workspace.NotFound, "That document has no version %d; the latest %d are kept.", version, keptVersions)
}

// Save adds a version to a document, or with no id starts one. A revision that changes nothing adds none.
func Save(tx *store.Tx, chat store.Key, id string, revision Revision) (ArtifactVersion, error) {
	history, err := historyToExtend(tx, chat, id)
	if err != nil {
		return ArtifactVersion{}, err
	}
	last := history[0]
	next := ArtifactVersion{
		ID: last.ID, Title: cmp.Or(strings.Join(strings.Fields(revision.Title), " "), last.Title), Version: last.Version + 1,
		Saved: time.Now(), Bytes: len(revision.Text), Turn: revision.Turn, HoldsData: last.HoldsData || revision.HoldsData,
	}
	text, existed, err := texts.Get(tx, textKey(chat, last))
	switch {
	case err != nil || existed && text == revision.Text && next.Title == last.Title:
		return last, err
	case revision.Base != last.Version:
		return last, workspace.Refuse(workspace.Conflict, "%q has been changed since version %d.", last.Title, revision.Base)
	case next.Title == "" || utf8.RuneCountInString(next.Title) > maxTitle:
		return last, workspace.Refuse(workspace.Invalid, "A document's title has 1 to %d characters.", maxTitle)
	case next.Bytes > maxBytes:
		return last, workspace.Refuse(workspace.TooLarge, "A document may have %d KB.", maxBytes>>10)
	case !existed:
		history = nil
	case len(history) == keptVersions:
		history, err = history[:keptVersions-1], texts.Delete(tx, textKey(chat, history[keptVersions-1]))
	}
	return next, errors.Join(err, texts.Put(tx, textKey(chat, next), revision.Text),
		histories.Put(tx, keyOf(chat, next.ID), append([]ArtifactVersion{next}, history...)))
}

// historyToExtend gives a new document an id, and a version 0.
func historyToExtend(tx *store.Tx, chat store.Key, id string) ([]ArtifactVersion, error) {
	if id != "" {
		return historyOf(tx, chat, id)
	}
	if len(histories.Keys(tx, chat)) >= maxPerChat {
		return nil, workspace.Refuse(workspace.TooMany, "A chat may have %d documents.", maxPerChat)
	}
	id, err := tx.NewID()
	return []ArtifactVersion{{ID: id}}, err
}

// Delete removes a document.
func Delete(tx *store.Tx, chat store.Key, id string) error {
	_, err := historyOf(tx, chat, id)
	return cmp.Or(err, histories.Delete(tx, keyOf(chat, id)), texts.DeleteAll(tx, keyOf(chat, id)))
}

// DeleteAll removes the documents of all chats under a key.
func DeleteAll(tx *store.Tx, parent store.Key) error {
	return errors.Join(histories.DeleteAll(tx, parent), texts.DeleteAll(tx, parent))
}
