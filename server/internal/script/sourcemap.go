package script

import (
	"encoding/json"
	"strings"
)

// sourceMap holds, for each line of a bundle, where its parts came from. All numbers start at 0.
type sourceMap [][]origin

type origin struct {
	from         int // the column in the bundle
	file         string
	line, column int
}

func decodeSourceMap(encoded []byte) sourceMap {
	var raw struct {
		Sources  []string
		Mappings string
	}
	_ = json.Unmarshal(encoded, &raw) // esbuild wrote it
	var lines sourceMap
	var sum [5]int
	for line := range strings.SplitSeq(raw.Mappings, ";") {
		var origins []origin
		sum[0] = 0
		for segment := range strings.SplitSeq(line, ",") {
			steps := decodeVLQ(segment)
			for i, step := range steps {
				sum[i] += step
			}
			if len(steps) >= 4 {
				origins = append(origins, origin{sum[0], raw.Sources[sum[1]], sum[2], sum[3]})
			}
		}
		lines = append(lines, origins)
	}
	return lines
}

func decodeVLQ(segment string) (numbers []int) {
	const digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"
	value, shift := 0, 0
	for _, letter := range segment {
		digit := strings.IndexRune(digits, letter)
		value, shift = value|digit&31<<shift, shift+5
		if digit&32 == 0 {
			numbers = append(numbers, value>>1*(1-value&1*2))
			value, shift = 0, 0
		}
	}
	return numbers
}

func (m sourceMap) find(line, column int) (found origin, ok bool) {
	if line < 0 || line >= len(m) {
		return origin{}, false
	}
	for i, each := range m[line] {
		if i == 0 || each.from <= column {
			found, ok = each, true
		}
	}
	return found, ok
}
