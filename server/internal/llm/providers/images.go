package providers

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"sync"

	"headrace/server/internal/llm"
)

// The strictest of the usual limits: Bedrock's on the count and on one image, and Gemini's
// 20 MB for a request, less the third that base64 adds.
const (
	usualMaxImages  = 20
	usualImageBytes = 14_000_000
	oneImageBytes   = 3_500_000
)

// scaledImages keeps a conversation's images as they are sent, since every round repeats them.
type scaledImages struct{ done sync.Map }

type scaling struct {
	sum   [sha256.Size]byte
	limit int
}

// fit returns the request with its images within the provider's limits, the newest first, or
// with none. What is left out is noted in its place, and in a notice for the user.
func (s *scaledImages) fit(req llm.Request, e llm.Endpoint, allowed bool) (_ llm.Request, notices []string) {
	count := 0
	for _, message := range req.Messages {
		count += len(message.Images)
	}
	if count == 0 {
		return req, nil
	}
	most := cmp.Or(e.Provider.MaxImages, usualMaxImages)
	limit := min(oneImageBytes, cmp.Or(e.Provider.ImageBytes, usualImageBytes)/min(count, most))
	req.Messages = slices.Clone(req.Messages)
	room := most
	for i, message := range slices.Backward(req.Messages) {
		var kept []llm.Image
		for _, image := range message.Images {
			if !allowed {
				notices = append(notices, "This model does not take images, so it was sent only the text.")
			} else if room == 0 {
				notices = append(notices, fmt.Sprintf("This provider takes %d images at most, so the others were left out.", most))
			} else if scaled, err := s.scale(image, limit); err != nil {
				notices = append(notices, err.Error()+" It was left out.")
			} else {
				kept, room = append(kept, scaled), room-1
			}
		}
		if len(kept) < len(message.Images) {
			message.Text = strings.TrimSpace(message.Text + "\n\n[An attached picture could not be shown to you.]")
		}
		message.Images = kept
		req.Messages[i] = message
	}
	return req, notices
}

func (s *scaledImages) scale(image llm.Image, limit int) (llm.Image, error) {
	work, _ := s.done.LoadOrStore(scaling{sha256.Sum256(image.Data), limit}, sync.OnceValues(func() (llm.Image, error) { return image.Fit(limit) }))
	return work.(func() (llm.Image, error))()
}
