package bpe

import (
	"encoding/binary"
	"unicode/utf8"
)

// cutLine cuts text after its first line break. subword-nmt reads with Python's
// codecs, for which VT, FF, U+001C to U+001E, U+0085, U+2028 and U+2029 end a
// line as LF and CR do. So each of them ends a word, and no separator follows.
func cutLine(text []byte) (line, rest []byte) {
	const ones, tops = 0x0101010101010101, 0x8080808080808080
	for at := 0; at < len(text); at += 8 {
		if at+8 <= len(text) {
			// Skip eight bytes that hold no control, and neither 0xC2 nor 0xE2.
			x := binary.LittleEndian.Uint64(text[at:])
			lead := (x | 0x20*ones) ^ 0xe2*ones
			if ((x-0x20*ones)&^x|(lead-ones)&^lead)&tops == 0 {
				continue
			}
		}
		for i, b := range text[at:min(at+8, len(text))] {
			if b >= 0x20 && b|0x20 != 0xe2 {
				continue
			}
			switch r, width := utf8.DecodeRune(text[at+i:]); r {
			case '\n', '\r', '\v', '\f', 0x1c, 0x1d, 0x1e, 0x85, 0x2028, 0x2029:
				return text[:at+i+width], text[at+i+width:]
			}
		}
	}
	return text, nil
}

// trim returns the bounds of a line without the spaces, CR and LF around it.
func trim(line []byte) (start, end int) {
	isMargin := func(b byte) bool { return b == ' ' || b == '\n' || b == '\r' }
	end = len(line)
	for start < end && isMargin(line[start]) {
		start++
	}
	for start < end && isMargin(line[end-1]) {
		end--
	}
	return start, end
}
