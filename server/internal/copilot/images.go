package copilot

import (
	"headrace/server/internal/llm"
	"headrace/server/internal/store"
	"headrace/server/internal/workspace"
)

// Attachment is a picture that the user chose to send.
type Attachment struct {
	Data []byte `json:"data" doc:"A PNG, JPEG, GIF or WebP file. Those of one message may have 20 MB in all."`
}

// maxImageBytes is for all of a message's pictures, which in base64 must fit one request to the API.
const maxImageBytes = 20 << 20

var images = store.Bucket[llm.Image]("turn_images") // by workspace, pipeline, user, turn and place

func readImages(attachments []Attachment) ([]llm.Image, error) {
	var read []llm.Image
	size := 0
	for i, attachment := range attachments {
		if size += len(attachment.Data); size > maxImageBytes {
			return nil, workspace.Refuse(workspace.TooLarge, "A message takes %d MB of pictures in all.", maxImageBytes>>20)
		}
		image, err := llm.ReadImage(attachment.Data)
		if err != nil {
			return nil, workspace.Refuse(workspace.Invalid, "Attachment %d: %s", i+1, err)
		}
		read = append(read, image)
	}
	return read, nil
}

func imageKey(caller workspace.Caller, pipeline, turn string, place int) store.Key {
	return chatKey(caller, pipeline, turn, store.Ordinal(int64(place)))
}

func keepImages(tx *store.Tx, caller workspace.Caller, turn Turn, attached []llm.Image) error {
	for i, image := range attached {
		if err := images.Put(tx, imageKey(caller, turn.Pipeline, turn.ID, i), image); err != nil {
			return err
		}
	}
	return nil
}

// Image returns a picture that was attached to a turn.
func (s *Service) Image(caller workspace.Caller, pipeline, turn string, place int) (image llm.Image, err error) {
	err = s.config.Store.View(func(tx *store.Tx) error {
		var found bool
		if image, found, err = images.Get(tx, imageKey(caller, pipeline, turn, place)); err == nil && !found {
			return workspace.Refuse(workspace.NotFound, "That message has no such picture.")
		}
		return err
	})
	return image, err
}
