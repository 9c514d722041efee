package lines

import (
	"testing"
	"unicode/utf8"
)

func TestValidAgreesWithTheStandardLibrary(t *testing.T) {
	edges := []byte{0x00, 0x7F, 0x80, 0x8F, 0x90, 0x9F, 0xA0, 0xBF, 0xC0, 0xC2, 0xE0, 0xFF}
	text := []byte("sixteen bytes and ....")
	tail := text[len(text)-4:]
	for first := range 256 {
		for rest := range len(edges) * len(edges) * len(edges) {
			copy(tail, []byte{byte(first), edges[rest%12], edges[rest/12%12], edges[rest/144]})
			for _, part := range [][]byte{text, tail, tail[:3], tail[:2], tail[:1]} {
				if Valid(part) != utf8.Valid(part) {
					t.Fatalf("%q: got %v", part, Valid(part))
				}
			}
		}
	}
}
