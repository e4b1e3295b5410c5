package copilot

import (
	"net/http"
	"slices"

	"headrace/server/internal/llm"
	"headrace/server/internal/store"
	"headrace/server/internal/workspace"
)

// Attachment is a picture that the user chose to send.
type Attachment struct {
	Data []byte `json:"data" doc:"A PNG, JPEG, GIF or WebP file of at most 20 MB."`
}

const maxImageBytes = 20 << 20

var (
	imageTypes = []string{"image/png", "image/jpeg", "image/gif", "image/webp"}
	images     = store.Bucket[llm.Image]("turn_images") // by workspace, pipeline, user, turn and place
)

func readImages(attachments []Attachment) ([]llm.Image, error) {
	var read []llm.Image
	for i, attachment := range attachments {
		image := llm.Image{MediaType: http.DetectContentType(attachment.Data), Data: attachment.Data}
		if !slices.Contains(imageTypes, image.MediaType) {
			return nil, workspace.Refuse(workspace.Invalid, "Attachment %d is not a PNG, JPEG, GIF or WebP picture.", i+1)
		}
		if len(image.Data) > maxImageBytes {
			return nil, workspace.Refuse(workspace.TooLarge, "Picture %d is larger than 20 MB.", i+1)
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
