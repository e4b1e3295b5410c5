package copilot

import (
	"cmp"
	"fmt"

	"headrace/server/internal/llm"
	"headrace/server/internal/pluginhost"
	"headrace/server/internal/store"
	"headrace/server/internal/workspace"
)

// Attachment is a picture that the user chose to send.
type Attachment struct {
	Name string `json:"name,omitempty" maxLength:"200" doc:"What a refusal calls it."`
	Data []byte `json:"data" doc:"A PNG, JPEG, GIF or WebP file, of up to 20 MB and 40 megapixels."`
}

const (
	maxImageBytes, maxImagePixels = 20 << 20, 40_000_000
	thumbnailSide                 = 320
	// MaxAskBytes is the size of an Ask in JSON, with all that it may have attached.
	MaxAskBytes = 8*(maxImageBytes+pluginhost.MaxAttachmentBytes)*4/3 + 4<<20
)

// Both are by workspace, chat, user, turn and place.
var (
	images     = store.Bucket[llm.Image]("turn_images")
	thumbnails = store.Bucket[llm.Image]("turn_thumbnails")
)

func readImages(attachments []Attachment) ([]llm.Image, error) {
	var read []llm.Image
	for i, attachment := range attachments {
		name := cmp.Or(attachment.Name, fmt.Sprint("Attachment ", i+1))
		if len(attachment.Data) > maxImageBytes {
			return nil, workspace.Refuse(workspace.TooLarge, "%s is larger than %d MB.", name, maxImageBytes>>20)
		}
		image, err := llm.ReadImageWithin(attachment.Data, maxImagePixels)
		if err != nil {
			return nil, workspace.Refuse(workspace.Invalid, "%s: %s", name, err)
		}
		read = append(read, image)
	}
	return read, nil
}

func imageKey(caller workspace.Caller, chat, turn string, place int) store.Key {
	return chatKey(caller, chat, turn, store.Ordinal(int64(place)))
}

func keepImages(tx *store.Tx, caller workspace.Caller, turn Turn, attached []llm.Image) error {
	for i, image := range attached {
		if err := images.Put(tx, imageKey(caller, turn.Chat, turn.ID, i), image); err != nil {
			return err
		}
	}
	return nil
}

// Image returns a picture that was attached to a turn.
func (s *Service) Image(caller workspace.Caller, chat, turn string, place int) (image llm.Image, err error) {
	err = s.config.Store.View(func(tx *store.Tx) error {
		var found bool
		if image, found, err = images.Get(tx, imageKey(caller, chat, turn, place)); err == nil && !found {
			return workspace.Refuse(workspace.NotFound, "That message has no such picture.")
		}
		return err
	})
	return image, err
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
	small, err := image.Shrink(thumbnailSide, maxImageBytes)
	if err != nil {
		return small, invalid(err)
	}
	return small, s.config.Store.Update(func(tx *store.Tx) error {
		_, err := getTurn(tx, caller, chat, turn) // the chat may have been deleted meanwhile
		return cmp.Or(err, thumbnails.Put(tx, key, small))
	})
}
