package copilot

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"image"
	"image/png"
	"strings"
	"testing"
)

// pngOf returns a file whose header claims a size.
func pngOf(t *testing.T, width, height uint32) []byte {
	var file bytes.Buffer
	if err := png.Encode(&file, image.NewGray(image.Rect(0, 0, 1, 1))); err != nil {
		t.Fatal(err)
	}
	data := file.Bytes()
	binary.BigEndian.PutUint32(data[16:], width)
	binary.BigEndian.PutUint32(data[20:], height)
	binary.BigEndian.PutUint32(data[29:], crc32.ChecksumIEEE(data[12:29]))
	return data
}

func TestEachPictureIsLimitedAndRefusedByName(t *testing.T) {
	largest := make([]byte, maxImageBytes)
	copy(largest, pngOf(t, 8000, 5000))
	if _, err := checkImage("a.png", largest); err != nil {
		t.Errorf("one at the limits: %v", err)
	}
	for want, attachment := range map[string]Attachment{
		"heavy.png is larger than 20 MB":                        {Name: "heavy.png", Data: append(largest, 0)},
		"wide.png: An image may have at most 40 million pixels": {Name: "wide.png", Data: pngOf(t, 8001, 5000)},
		"cut.png: An image is damaged":                          {Name: "cut.png", Data: pngOf(t, 2001, 1)},
		"Attachment 2: An image must be":                        {Data: []byte("<svg/>")},
	} {
		if _, err := new(Service).readImages([]Attachment{{Data: pngOf(t, 1, 1)}, attachment}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
