package words

import (
	"unicode"
	"unicode/utf8"
)

// IsSpace reports whether Python's str.split, and so most trainers, split at r.
func IsSpace(r rune) bool { return unicode.IsSpace(r) || 0x1c <= r && r <= 0x1f }

// HasSpace reports whether IsSpace holds for any character of word.
func HasSpace(word []byte) bool {
	for i, b := range word {
		// Beyond ASCII, all white space starts with one of these bytes.
		if b <= ' ' || b == 0xc2 || 0xe1 <= b && b <= 0xe3 {
			if r, _ := utf8.DecodeRune(word[i:]); IsSpace(r) {
				return true
			}
		}
	}
	return false
}
