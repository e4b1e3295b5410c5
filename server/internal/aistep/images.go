package aistep

import (
	"bytes"
	"cmp"
	"context"
	"fmt"

	"headrace/server/internal/jobs"
	"headrace/server/internal/llm"
)

const maxImages, maxImageBytes = 8, 20 << 20

// attachment is a file as Windmill's clients name one.
type attachment struct {
	S3      string `json:"s3"`
	Key     string `json:"key"`
	Storage string `json:"storage"`
}

func (c *conversation) images(ctx context.Context) (images []llm.Image, _ error) {
	if len(c.UserAttachments) > maxImages {
		return nil, fmt.Errorf("user_attachments can hold at most %d pictures", maxImages)
	}
	for _, attached := range c.UserAttachments {
		var content capped
		var image llm.Image
		file := jobs.FileRef{Key: cmp.Or(attached.S3, attached.Key), Storage: attached.Storage}
		err := c.ReadFile(ctx, file, &content)
		if err == nil {
			image, err = llm.ReadImage(content.data.Bytes())
		}
		if err != nil {
			return nil, fmt.Errorf("the attachment %q, which must be a picture: %w", file.Key, err)
		}
		images = append(images, image)
	}
	return images, nil
}

type capped struct{ data bytes.Buffer }

func (c *capped) Write(more []byte) (int, error) {
	if c.data.Len()+len(more) > maxImageBytes {
		return 0, fmt.Errorf("it is larger than %d MB", maxImageBytes>>20)
	}
	return c.data.Write(more)
}
