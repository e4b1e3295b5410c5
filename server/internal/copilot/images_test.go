package copilot

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"image"
	"image/png"
	"slices"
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
	largest := Attachment{Data: make([]byte, maxImageBytes)}
	copy(largest.Data, pngOf(t, 8000, 5000))
	if _, err := readImages(slices.Repeat([]Attachment{largest}, 8)); err != nil {
		t.Errorf("eight at the limits: %v", err)
	}
	for want, attachment := range map[string]Attachment{
		"heavy.png is larger than 20 MB":                        {"heavy.png", append(largest.Data, 0)},
		"wide.png: An image may have at most 40 million pixels": {"wide.png", pngOf(t, 8001, 5000)},
		"Attachment 2: An image must be":                        {"", []byte("<svg/>")},
	} {
		if _, err := readImages([]Attachment{largest, attachment}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
