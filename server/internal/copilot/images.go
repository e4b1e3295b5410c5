package copilot

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"headrace/server/internal/llm"
	"headrace/server/internal/pluginhost"
	"headrace/server/internal/store"
	"headrace/server/internal/workspace"
)

// Attachment is a picture that the user chose to send.
type Attachment struct {
	Name   string `json:"name,omitempty" maxLength:"200" doc:"What a refusal calls it."`
	Data   []byte `json:"data,omitempty" doc:"A PNG, JPEG, GIF or WebP file, of up to 20 MB and 40 megapixels. A message holds 20 MB of these; upload any more."`
	Upload string `json:"upload,omitempty" pattern:"^[A-Z2-7]*$" maxLength:"64" doc:"In place of data, what /api/copilot/pictures returned. It serves one message, within an hour."`
}

const (
	maxImageBytes, maxImagePixels = 20 << 20, 40_000_000
	// sentImageBytes suits every provider, and bounds the requests that a chat keeps.
	sentImageBytes = 3_500_000
	uploadLife     = time.Hour
	// MaxAskBytes is the size of an Ask in JSON, with all that it may hold.
	MaxAskBytes = (maxImageBytes+8*pluginhost.MaxAttachmentBytes)*4/3 + 4<<20
)

func (s *Service) uploadPath(upload string) string {
	return s.config.Store.Path(store.TempDir, "picture-"+filepath.Base(upload))
}

// UploadPicture checks a picture and sets it aside, so that a message need not carry its bytes.
func (s *Service) UploadPicture(name string, content io.Reader) (Attachment, error) {
	data, err := io.ReadAll(io.LimitReader(content, maxImageBytes+1))
	if err != nil {
		return Attachment{}, err
	}
	if _, err := checkImage(cmp.Or(name, "The picture"), data); err != nil {
		return Attachment{}, err
	}
	uploaded := Attachment{Name: name, Upload: rand.Text()}
	path := s.uploadPath(uploaded.Upload)
	time.AfterFunc(uploadLife, func() { _ = os.Remove(path) }) // a message may have taken it
	return uploaded, os.WriteFile(path, data, 0o600)
}

func checkImage(name string, data []byte) (llm.Image, error) {
	if len(data) > maxImageBytes {
		return llm.Image{}, workspace.Refuse(workspace.TooLarge, "%s is larger than %d MB.", name, maxImageBytes>>20)
	}
	image, err := llm.ReadImageWithin(data, maxImagePixels)
	if err != nil {
		return image, workspace.Refuse(workspace.Invalid, "%s: %s", name, err)
	}
	return image, nil
}

// readImages returns a message's pictures, scaled as a model is sent them.
func (s *Service) readImages(attachments []Attachment) (read []llm.Image, err error) {
	for i, attachment := range attachments {
		name := cmp.Or(attachment.Name, fmt.Sprint("Attachment ", i+1))
		if attachment.Upload != "" {
			if attachment.Data, err = os.ReadFile(s.uploadPath(attachment.Upload)); errors.Is(err, fs.ErrNotExist) {
				return nil, workspace.Refuse(workspace.Invalid, "%s is no longer on the server; upload it again.", name)
			} else if err != nil {
				return nil, err
			}
		}
		image, err := checkImage(name, attachment.Data)
		if err != nil {
			return nil, err
		}
		if image, err = image.Fit(sentImageBytes); err != nil {
			return nil, workspace.Refuse(workspace.Invalid, "%s: %s", name, err)
		}
		read = append(read, image)
	}
	return read, nil
}
