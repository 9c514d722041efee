package strokes

import (
	"cmp"
	"fmt"
	"slices"
	"unicode/utf8"
)

// The alphabets along which a [Cipher] moves letters.
const (
	// FrequencyAlphabet is StrokeNet's (FCDA): the letters by falling frequency in English.
	FrequencyAlphabet = "etaoinshrdlcumwfgypbvkjxqz"
	// PlainAlphabet is CipherDAug's (CDA).
	PlainAlphabet = "abcdefghijklmnopqrstuvwxyz"
)

// A Cipher replaces letters by others, byte for byte.
type Cipher struct{ to [256]byte }

// NewCipher returns the cipher that moves each letter of the alphabet key places on, wrapping at the end.
// An alphabet is two or more distinct ASCII letters. All other text is left alone.
func NewCipher(alphabet string, key int) (*Cipher, error) {
	var seen [utf8.RuneSelf]bool
	for _, r := range alphabet {
		if lower := r | 0x20; lower < 'a' || lower > 'z' {
			return nil, fmt.Errorf("the alphabet holds %q, which is not an ASCII letter", r)
		}
		if seen[r] {
			return nil, fmt.Errorf("the alphabet holds %q twice", r)
		}
		seen[r] = true
	}
	n := len(alphabet)
	if n < 2 {
		return nil, fmt.Errorf("the alphabet %q has fewer than two letters", alphabet)
	}
	shift := (key%n + n) % n
	return substitution(alphabet, alphabet[shift:]+alphabet[:shift]), nil
}

// Inverse returns the cipher that undoes c.
func (c *Cipher) Inverse() *Cipher {
	inverse := new(Cipher)
	for from, to := range c.to {
		inverse.to[to] = byte(from)
	}
	return inverse
}

func substitution(from, to string) *Cipher {
	c := new(Cipher)
	for b := range c.to {
		c.to[b] = byte(b)
	}
	for i := range len(from) {
		c.to[from[i]] = to[i]
	}
	return c
}

// Append appends the enciphered text to dst. It has the same length.
func (c *Cipher) Append(dst, text []byte) []byte {
	start := len(dst)
	dst = slices.Grow(dst, len(text))[:start+len(text)]
	out, to := dst[start:], &c.to
	for len(text) >= 8 && len(out) >= 8 {
		out[0], out[1], out[2], out[3] = to[text[0]], to[text[1]], to[text[2]], to[text[3]]
		out[4], out[5], out[6], out[7] = to[text[4]], to[text[5]], to[text[6]], to[text[7]]
		out, text = out[8:], text[8:]
	}
	for i, b := range text {
		out[i] = to[b]
	}
	return dst
}

// LetterCounts holds how often each of a to z occurs. Counts of several texts merge by addition.
type LetterCounts [len(PlainAlphabet)]int64

// Add counts the lower-case letters of text.
func (c *LetterCounts) Add(text []byte) {
	for _, b := range text {
		if letter := int(b - 'a'); letter < len(c) {
			c[letter]++
		}
	}
}

// Alphabet returns all 26 letters by falling count. Ties keep the order of [FrequencyAlphabet].
func (c *LetterCounts) Alphabet() string {
	letters := []byte(FrequencyAlphabet)
	slices.SortStableFunc(letters, func(a, b byte) int { return cmp.Compare(c[b-'a'], c[a-'a']) })
	return string(letters)
}
