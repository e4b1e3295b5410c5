package copilot

import (
	"bytes"
	"image"
	"image/png"
	"strings"
	"testing"
)

func TestPicturesAreLimitedTogether(t *testing.T) {
	var file bytes.Buffer
	if err := png.Encode(&file, image.NewGray(image.Rect(0, 0, 1, 1))); err != nil {
		t.Fatal(err)
	}
	large := Attachment{Data: append(file.Bytes(), make([]byte, maxImageBytes/2)...)}
	if _, err := readImages([]Attachment{large}); err != nil {
		t.Errorf("one: %v", err)
	}
	if _, err := readImages([]Attachment{large, large}); err == nil || !strings.Contains(err.Error(), "20 MB") {
		t.Errorf("two: %v", err)
	}
}
