package llm

import (
	"bytes"
	"encoding/base64"
	"image"
	"image/color"
	"slices"
	"sync"

	"github.com/disintegration/imaging"
	_ "golang.org/x/image/webp" // imaging registers the other formats
)

const (
	// longestSide suits every provider, and more would only be scaled down by them.
	longestSide = 2000
	// mostPixels is above a phone's camera, and keeps a small file from filling the memory.
	mostPixels = 64_000_000
)

// PDF is the media type of a document.
const PDF = "application/pdf"

// DataURL returns the image as a URL.
func (i Image) DataURL() string {
	return "data:" + i.MediaType + ";base64," + base64.StdEncoding.EncodeToString(i.Data)
}

// ReadImage checks that data is an image that can be sent, without decoding its pixels.
func ReadImage(data []byte) (Image, error) {
	return ReadImageWithin(data, mostPixels)
}

// ReadImageWithin is ReadImage with a lower limit.
func ReadImageWithin(data []byte, pixels int64) (Image, error) {
	read, _, err := readImage(data, pixels)
	return read, err
}

func readImage(data []byte, pixels int64) (Image, image.Config, error) {
	size, format, err := image.DecodeConfig(bytes.NewReader(data))
	switch {
	case err != nil || !slices.Contains([]string{"png", "jpeg", "gif", "webp"}, format):
		return Image{}, size, Errorf(Failed, "An image must be a PNG, JPEG, GIF or WebP file.")
	case int64(size.Width)*int64(size.Height) > pixels:
		return Image{}, size, Errorf(Failed, "An image may have at most %d million pixels, and this one has %d by %d.", pixels/1_000_000, size.Width, size.Height)
	}
	return Image{MediaType: "image/" + format, Data: data}, size, nil
}

// Fit returns the image with no side over 2,000 pixels and in at most that many bytes.
func (i Image) Fit(limit int) (Image, error) { return i.Shrink(longestSide, limit) }

// decoding lets one picture's pixels be in memory at a time: the largest take 250 MB.
var decoding sync.Mutex

// Shrink returns the image with no side over longest, and in at most limit bytes.
func (i Image) Shrink(longest, limit int) (Image, error) {
	given, size, err := readImage(i.Data, mostPixels)
	if err != nil {
		return Image{}, err
	}
	// Not every provider takes a GIF, and none a moving one.
	fits := max(size.Width, size.Height) <= longest && len(i.Data) <= limit && given.MediaType != "image/gif"
	if fits && given.MediaType == "image/webp" { // a moving one is sound, yet cannot be decoded here
		return given, nil
	}
	decoding.Lock()
	defer decoding.Unlock()
	pixels, err := imaging.Decode(bytes.NewReader(i.Data), imaging.AutoOrientation(true))
	if err != nil {
		return Image{}, Errorf(Failed, "An image is damaged: %v.", err)
	}
	if fits {
		return given, nil
	}
	lossless := given.MediaType != "image/jpeg" // keeps a screenshot's text sharp
	for side := longest; side > 0; side = side * 3 / 4 {
		pixels = imaging.Fit(pixels, side, side, imaging.Linear)
		var encoded bytes.Buffer
		if lossless && imaging.Encode(&encoded, pixels, imaging.PNG) == nil && encoded.Len() <= limit {
			return Image{MediaType: "image/png", Data: encoded.Bytes()}, nil
		}
		lossless = false
		encoded.Reset()
		onWhite := imaging.Overlay(imaging.New(pixels.Bounds().Dx(), pixels.Bounds().Dy(), color.White), pixels, image.Point{}, 1)
		if imaging.Encode(&encoded, onWhite, imaging.JPEG, imaging.JPEGQuality(85)) == nil && encoded.Len() <= limit {
			return Image{MediaType: "image/jpeg", Data: encoded.Bytes()}, nil
		}
	}
	return Image{}, Errorf(Failed, "An image does not fit in %d bytes.", limit)
}
