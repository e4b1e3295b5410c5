package aistep

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"headrace/server/internal/jobs"
	"headrace/server/internal/llm"
	"headrace/server/internal/llm/providers"
)

const maxAttachments, maxAttachmentBytes = 8, 20 << 20

// attachment is a file as Windmill's clients name one.
type attachment struct {
	S3      string `json:"s3"`
	Key     string `json:"key,omitempty"`
	Storage string `json:"storage,omitempty"`
}

// attach adds the step's attachments to a message.
func (c *conversation) attach(ctx context.Context, message *llm.Message) error {
	if len(c.UserAttachments) > maxAttachments {
		return fmt.Errorf("user_attachments can hold at most %d files", maxAttachments)
	}
	for _, attached := range c.UserAttachments {
		var content capped
		file := jobs.FileRef{Key: cmp.Or(attached.S3, attached.Key), Storage: attached.Storage}
		if err := c.Files.ReadFile(ctx, file, &content); err != nil {
			return fmt.Errorf("the attachment %q: %w", file.Key, err)
		}
		if data := content.data.Bytes(); bytes.HasPrefix(data, []byte("%PDF-")) {
			message.Documents = append(message.Documents, llm.Image{MediaType: llm.PDF, Data: data})
		} else if image, err := llm.ReadImage(data); err != nil {
			return fmt.Errorf("the attachment %q, which must be a picture or a PDF file: %w", file.Key, err)
		} else {
			message.Images = append(message.Images, image)
		}
	}
	return nil
}

// draw saves the picture that the model makes among the workspace's files, and returns its name.
func (c *conversation) draw(ctx context.Context) (json.RawMessage, error) {
	config, err := c.config()
	if err != nil || config == nil || c.UserMessage == "" {
		return nil, cmp.Or(err, errors.New("the output_type image needs a user_message, and a provider with a resource"))
	}
	return c.Agent.Once(ctx, "picture", func() (json.RawMessage, error) {
		message := llm.Message{Role: llm.User, Text: strings.TrimSpace(c.SystemPrompt + "\n\n" + c.UserMessage)}
		if err := c.attach(ctx, &message); err != nil {
			return nil, err
		}
		picture, err := providers.Draw(ctx, *config, message)
		if err != nil {
			return nil, err
		}
		upload := jobs.Upload{Extension: strings.TrimPrefix(picture.MediaType, "image/"), ContentType: picture.MediaType}
		key, err := c.Files.SaveFile(ctx, upload, bytes.NewReader(picture.Data), int64(len(picture.Data)))
		if err != nil {
			return nil, err
		}
		return json.Marshal(attachment{S3: key})
	})
}

type capped struct{ data bytes.Buffer }

func (c *capped) Write(more []byte) (int, error) {
	if c.data.Len()+len(more) > maxAttachmentBytes {
		return 0, fmt.Errorf("it is larger than %d MB", maxAttachmentBytes>>20)
	}
	return c.data.Write(more)
}
