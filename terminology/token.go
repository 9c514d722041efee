package terminology

import (
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/corpus/corpus/tibetan"
)

type tokenKind uint8

const (
	endOfText tokenKind = iota
	syllable            // a Tibetan syllable
	word                // letters and digits of a script that is written with spaces
	symbol              // any other character, such as a comma, a shad or a Han character
)

// A token is the unit of matching. Terms start and end only where tokens do.
type token struct {
	start, end int
	kind       tokenKind
}

// nextToken returns the token after prev, which is the zero token at the start
// of text. Spaces, tseks and a hyphen inside a word are not tokens, except for
// a space straight after a syllable, which ends a Tibetan clause.
func nextToken(text []byte, prev token) token {
	for i := prev.end; i < len(text); {
		r, size := utf8.DecodeRune(text[i:])
		switch {
		case tibetan.IsLetter(r):
			return token{i, syllableEnd(text, i), syllable}
		case r == '་' || r == '༌' || isInvisible(r):
		case isWordRune(r):
			return token{i, wordEnd(text, i+size), word}
		case unicode.IsSpace(r) && (prev.kind != syllable || i > prev.end):
		case (r == '-' || r == '‐' || r == '‑') && prev.kind == word && i == prev.end:
		default:
			return token{i, marksEnd(text, i+size), symbol}
		}
		i += size
	}
	return token{len(text), len(text), endOfText}
}

func syllableEnd(text []byte, start int) int {
	_, end := tibetan.NextSyllable(text, start)
	for end < len(text) && text[end] != tibetan.Tsek[0] {
		// An invisible character does not cut a syllable in two.
		r, size := utf8.DecodeRune(text[end:])
		if next, _ := utf8.DecodeRune(text[end+size:]); !isInvisible(r) || !tibetan.IsLetter(next) {
			break
		}
		_, end = tibetan.NextSyllable(text, end+size)
	}
	return end
}

func wordEnd(text []byte, end int) int {
	for i := end; i < len(text); {
		r, size := utf8.DecodeRune(text[i:])
		i += size
		if isWordRune(r) {
			end = i
		} else if r == '\u200B' || !isInvisible(r) {
			break
		}
	}
	return end
}

func marksEnd(text []byte, end int) int {
	for end < len(text) && text[end] >= utf8.RuneSelf {
		r, size := utf8.DecodeRune(text[end:])
		if tibetan.IsLetter(r) || !unicode.IsMark(r) {
			break
		}
		end += size
	}
	return end
}

func isASCIILetter(r rune) bool { return r|0x20 >= 'a' && r|0x20 <= 'z' }

func isWordRune(r rune) bool {
	if r < utf8.RuneSelf {
		return isASCIILetter(r) || r >= '0' && r <= '9' || r == '_'
	}
	return unicode.In(r, unicode.L, unicode.M, unicode.N) && r != 'ー' &&
		!unicode.In(r, unicode.Han, unicode.Tibetan, unicode.Hiragana, unicode.Katakana, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar)
}

func isInvisible(r rune) bool {
	return r == '\u00AD' || r >= '\u200B' && r <= '\u200D' || r == '\u2060' || r == '\uFEFF'
}

// appendKey appends a space and the form in which a token is compared.
func appendKey(key, text []byte, t token) []byte {
	key = append(key, ' ')
	text = text[t.start:t.end]
	if t.kind == syllable {
		return tibetan.AppendNormalized(key, text)
	}
	for i, c := range text {
		if c >= utf8.RuneSelf {
			return appendFolded(key[:len(key)-i], text)
		}
		if c >= 'A' && c <= 'Z' {
			c |= 0x20
		}
		key = append(key, c)
	}
	return key
}

func appendFolded(key, text []byte) []byte {
	if norm.NFC.QuickSpan(text) < len(text) {
		text = norm.NFC.Bytes(text)
	}
	for len(text) > 0 {
		r, size := utf8.DecodeRune(text)
		text = text[size:]
		switch {
		case r == '’':
			key = append(key, '\'')
		case !isInvisible(r):
			key = utf8.AppendRune(key, unicode.ToLower(r))
		}
	}
	return key
}

// keyOf returns the keys of all of a term's tokens. Spellings with equal keys are one term.
func keyOf(term string) string {
	var key []byte
	text := []byte(tibetan.Trim(term))
	for t := nextToken(text, token{}); t.kind != endOfText; t = nextToken(text, t) {
		key = appendKey(key, text, t)
	}
	return string(key)
}
