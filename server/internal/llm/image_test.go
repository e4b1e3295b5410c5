package llm

import (
	"bytes"
	"image"
	"image/png"
	"math/rand/v2"
	"strings"
	"testing"
)

func TestImagesAreScaledToFit(t *testing.T) {
	noise := image.NewGray(image.Rect(0, 0, 3000, 300))
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise.Pix)
	var encoded bytes.Buffer
	if err := png.Encode(&encoded, noise); err != nil {
		t.Fatal(err)
	}
	for limit, format := range map[int]string{3_500_000: "png", 50_000: "jpeg"} {
		fitted, err := Image{Data: encoded.Bytes()}.Fit(limit)
		if err != nil {
			t.Fatal(err)
		}
		size, got, err := image.DecodeConfig(bytes.NewReader(fitted.Data))
		if err != nil || got != format || fitted.MediaType != "image/"+format || len(fitted.Data) > limit || size.Width > 2000 || size.Height != size.Width/10 {
			t.Errorf("within %d bytes: %d bytes of %s, %d by %d, %v", limit, len(fitted.Data), got, size.Width, size.Height, err)
		}
	}
}

func TestHugeImageIsRefusedByItsHeader(t *testing.T) {
	_, err := Image{Data: []byte("GIF89a\xff\xff\xff\xff\x00\x00\x00")}.Fit(1000)
	if err == nil || !strings.Contains(err.Error(), "65535 by 65535") {
		t.Errorf("got %v", err)
	}
}
