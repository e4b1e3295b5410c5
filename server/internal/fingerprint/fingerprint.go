// Package fingerprint makes names that are the same only for the same content.
package fingerprint

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
)

// OfValues names plain data, by its JSON.
func OfValues(values ...any) string {
	encoded, _ := json.Marshal(values)
	sum := sha256.Sum256(encoded)
	return hex.EncodeToString(sum[:16])
}

// OfTexts names texts in that many hexadecimal digits, up to 64. It matters where one ends and the next begins.
func OfTexts(digits int, texts ...string) string {
	hash := sha256.New()
	for _, text := range texts {
		fmt.Fprintf(hash, "%d:%s", len(text), text)
	}
	return hex.EncodeToString(hash.Sum(nil))[:digits]
}
