package tibetan

import (
	"slices"
	"unicode/utf8"
)

// Normalize returns text as [AppendNormalized] writes it.
func Normalize(text string) string {
	return string(AppendNormalized(make([]byte, 0, len(text)), []byte(text)))
}

// AppendNormalized appends src to dst with one encoding for each Tibetan
// spelling. It decomposes precomposed letters and vowels and ༀ, folds the
// no-break tsek and the fixed-form ར, puts the marks of a stack in order, drops
// a repeated vowel or sign, and strips zero-width characters. The reversed i of
// Sanskrit, other scripts and invalid bytes are kept.
func AppendNormalized(dst, src []byte) []byte {
	floor := len(dst)
	kept := 0 // src[kept:i] is waiting to be copied as it is
	rank := 0 // of the character before i
	for i := 0; i < len(src); {
		r := at(src, i)
		if r == 0 {
			if size := invisibleAt(src, i); size > 0 {
				dst = append(dst, src[kept:i]...)
				i += size
				kept = i
			} else {
				rank = 0
				i++
			}
			continue
		}
		next, parts := markRank(r), decomposition(r)
		if parts == "" && (next == 0 || next > rank) {
			rank = next
			i += width
			continue
		}
		dst = append(dst, src[kept:i]...)
		if parts == "" {
			dst = insertMark(dst, floor, r)
		}
		for _, part := range parts {
			dst = insertMark(dst, floor, part)
		}
		rank = markRank(last(dst))
		i += width
		kept = i
	}
	return append(dst, src[kept:]...)
}

// tallestStack bounds the search for a mark's place, so that a flood of marks takes linear time.
const tallestStack = 16

// insertMark appends r to dst[floor:], moving it before the marks that it should precede.
func insertMark(dst []byte, floor int, r rune) []byte {
	rank := markRank(r)
	place := len(dst)
	for n := 0; rank > 0 && n < tallestStack && place > floor; n++ {
		before := at(dst[floor:], place-floor-width)
		if before == r && rank > subjoinedRank {
			return dst
		}
		if markRank(before) <= rank {
			break
		}
		place -= width
	}
	var encoded [width]byte
	utf8.EncodeRune(encoded[:], r)
	return slices.Insert(dst, place, encoded[:]...)
}

const subjoinedRank = 1

// markRank orders the marks of a stack. It is 0 for all else. Vowels are in
// Unicode's canonical order.
func markRank(r rune) int {
	switch {
	case !isMark(r):
		return 0
	case isSubjoined(r) || r == tsaPhru:
		return subjoinedRank
	case r == halanta:
		return 2
	case r == longVowel:
		return 3
	case r == '\u0F74':
		return 5
	case isVowel(r):
		return 4
	case r == visarga:
		return 8
	case isEmphasis(r):
		return 7
	default:
		return 6
	}
}

// decomposition returns what replaces r, or "" if r stays.
func decomposition(r rune) string {
	switch r {
	case '\u0F00':
		return "\u0F68\u0F7C\u0F7E"
	case noBreakTsek:
		return Tsek
	case '\u0F0E':
		return Shad + Shad
	case '\u0F43':
		return "\u0F42\u0FB7"
	case '\u0F4D':
		return "\u0F4C\u0FB7"
	case '\u0F52':
		return "\u0F51\u0FB7"
	case '\u0F57':
		return "\u0F56\u0FB7"
	case '\u0F5C':
		return "\u0F5B\u0FB7"
	case '\u0F69':
		return "\u0F40\u0FB5"
	case '\u0F6A':
		return "\u0F62"
	case '\u0F73':
		return "\u0F71\u0F72"
	case '\u0F75':
		return "\u0F71\u0F74"
	case '\u0F76':
		return "\u0FB2\u0F80"
	case '\u0F77':
		return "\u0FB2\u0F71\u0F80"
	case '\u0F78':
		return "\u0FB3\u0F80"
	case '\u0F79':
		return "\u0FB3\u0F71\u0F80"
	case '\u0F81':
		return "\u0F71\u0F80"
	case '\u0F93':
		return "\u0F92\u0FB7"
	case '\u0F9D':
		return "\u0F9C\u0FB7"
	case '\u0FA2':
		return "\u0FA1\u0FB7"
	case '\u0FA7':
		return "\u0FA6\u0FB7"
	case '\u0FAC':
		return "\u0FAB\u0FB7"
	case '\u0FB9':
		return "\u0F90\u0FB5"
	}
	return ""
}

// invisibleAt returns the length of the zero-width character at byte i, or 0.
// The two joiners shape other scripts and emoji, so they count only beside Tibetan.
func invisibleAt(text []byte, i int) int {
	if b := text[i]; b != 0xC2 && b != 0xE2 && b != 0xEF {
		return 0
	}
	switch r, size := utf8.DecodeRune(text[i:]); r {
	case '\u00AD', '\u200B', '\u2060', '\uFEFF':
		return size
	case '\u200C', '\u200D':
		if at(text, i-width) != 0 || at(text, i+size) != 0 {
			return size
		}
	}
	return 0
}
