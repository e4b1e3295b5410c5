package copilot

import (
	"cmp"
	"crypto/rand"
	"errors"
	"os"

	"headrace/server/internal/llm"
	"headrace/server/internal/store"
	"headrace/server/internal/workspace"
)

const (
	picturesDir   = "chat-pictures"
	thumbnailSide = 320
)

// keptImage is a turn's picture as it was attached: a File in picturesDir or, from earlier releases, its Data.
type keptImage struct {
	File string `json:"file,omitempty"`
	Data []byte `json:"data,omitempty"`
}

// Both are by workspace, chat, user, turn and place.
var (
	images     = store.Bucket[keptImage]("turn_images")
	thumbnails = store.Bucket[llm.Image]("turn_thumbnails")
)

func imageKey(caller workspace.Caller, chat, turn string, place int) store.Key {
	return chatKey(caller, chat, turn, store.Ordinal(int64(place)))
}

// fileImages puts a message's pictures beside the store. What it returns with an error is still to be removed.
func (s *Service) fileImages(attached []Attachment) (kept []keptImage, err error) {
	for _, attachment := range attached {
		kept = append(kept, keptImage{File: rand.Text()})
		path := s.config.Store.Path(picturesDir, kept[len(kept)-1].File)
		switch err = os.MkdirAll(s.config.Store.Path(picturesDir), 0o700); {
		case err != nil:
		case attachment.Upload != "":
			err = os.Rename(s.uploadPath(attachment.Upload), path)
		default:
			err = os.WriteFile(path, attachment.Data, 0o600)
		}
		if err != nil {
			break
		}
	}
	return kept, err
}

func (s *Service) removeImageFiles(kept []keptImage) {
	for _, image := range kept {
		if image.File != "" {
			_ = os.Remove(s.config.Store.Path(picturesDir, image.File)) // no record leads to it
		}
	}
}

func keepImages(tx *store.Tx, caller workspace.Caller, turn Turn, kept []keptImage) (err error) {
	for i, image := range kept {
		err = errors.Join(err, images.Put(tx, imageKey(caller, turn.Chat, turn.ID, i), image))
	}
	return err
}

// deleteImages removes those of a chat or of a turn.
func (s *Service) deleteImages(tx *store.Tx, under store.Key) error {
	kept, err := images.List(tx, under)
	tx.OnCommit(func() { s.removeImageFiles(kept) })
	return errors.Join(err, images.DeleteAll(tx, under), thumbnails.DeleteAll(tx, under))
}

// Image returns a picture that was attached to a turn.
func (s *Service) Image(caller workspace.Caller, chat, turn string, place int) (llm.Image, error) {
	kept, found, err := fetch(s.config.Store, images, imageKey(caller, chat, turn, place))
	if err == nil && !found {
		err = workspace.Refuse(workspace.NotFound, "That message has no such picture.")
	}
	if err == nil && kept.File != "" {
		kept.Data, err = os.ReadFile(s.config.Store.Path(picturesDir, kept.File))
	}
	if err != nil {
		return llm.Image{}, err
	}
	return llm.ReadImage(kept.Data)
}

// sentImages returns a turn's pictures as its model is sent them.
func (s *Service) sentImages(caller workspace.Caller, turn Turn) (sent []llm.Image, err error) {
	sent = make([]llm.Image, turn.Images)
	for place := 0; place < len(sent) && err == nil; place++ {
		if sent[place], err = s.Image(caller, turn.Chat, turn.ID, place); err == nil {
			sent[place], err = sent[place].Fit(sentImageBytes)
		}
	}
	return sent, err
}

// Thumbnail returns a small copy of a turn's picture. It is made once, when it is first asked for.
func (s *Service) Thumbnail(caller workspace.Caller, chat, turn string, place int) (llm.Image, error) {
	key := imageKey(caller, chat, turn, place)
	if small, found, err := fetch(s.config.Store, thumbnails, key); found || err != nil {
		return small, err
	}
	image, err := s.Image(caller, chat, turn, place)
	if err != nil {
		return image, err
	}
	small, err := image.Shrink(thumbnailSide, sentImageBytes)
	if err != nil {
		return small, invalid(err)
	}
	return small, s.config.Store.Update(func(tx *store.Tx) error {
		_, err := getTurn(tx, caller, chat, turn) // the chat may have been deleted meanwhile
		return cmp.Or(err, thumbnails.Put(tx, key, small))
	})
}
