package tibetan

import (
	"fmt"
	"strconv"
	"unicode/utf8"
)

// FromWylie returns text as [AppendFromWylie] writes it.
func FromWylie(text string) (string, error) {
	script, err := AppendFromWylie(nil, []byte(text))
	return string(script), err
}

// AppendFromWylie appends the Tibetan script for src, which is in Extended
// Wylie (EWTS). Text in square brackets, and all that is not ASCII, is copied.
// So is anything that is not Wylie: the error then describes the first such
// fault, and the result is still complete.
func AppendFromWylie(dst, src []byte) ([]byte, error) {
	r := wylieReader{alphabet: ewts(), src: src}
	dst = r.read(dst)
	if r.fault == "" {
		return dst, nil
	}
	start, end := r.faultAt, r.faultAt
	for start > 0 && src[start-1] != ' ' && r.faultAt-start < 20 {
		start--
	}
	for end < len(src) && src[end] != ' ' && end-r.faultAt < 20 {
		end++
	}
	return dst, fmt.Errorf("%q is not Wylie: %s", string(src[start:end]), r.fault)
}

type wylieReader struct {
	*alphabet
	src     []byte
	pos     int
	fault   string
	faultAt int
	// plainCapital is the position of a capital that only marks a name, or -1.
	plainCapital int
}

func (r *wylieReader) fail(fault string) {
	if r.fault == "" {
		r.fault, r.faultAt = fault, r.pos
	}
}

func (r *wylieReader) peek(pos int) glyph {
	return r.glyphAt(r.src[min(pos, len(r.src)):], pos == r.plainCapital)
}

func (r *wylieReader) is(pos int, c byte) bool { return pos < len(r.src) && r.src[pos] == c }

func (r *wylieReader) read(dst []byte) []byte {
	floor := len(dst)
	for r.pos < len(r.src) {
		r.findPlainCapital()
		c, g := r.src[r.pos], r.peek(r.pos)
		switch afterLetter := takesTsek(last(dst[floor:])); {
		case g.kind == letterGlyph || g.kind == vowelGlyph:
			dst = r.syllable(dst)
		case g.kind == punctuationGlyph:
			dst = append(dst, g.script...)
			r.pos += len(g.wylie)
		case afterLetter && (c == ' ' || c == '-'):
			dst = append(dst, Tsek...)
			for r.pos++; r.is(r.pos, ' '); {
				r.pos++
			}
		case c == '[':
			dst = r.bracketed(dst)
		case c == '\\':
			dst = r.escape(dst)
		default:
			if c == '_' {
				c = ' '
			} else if c > ' ' && c < utf8.RuneSelf {
				r.fail("it has a character that spells nothing here")
			}
			dst = append(dst, c)
			r.pos++
		}
	}
	return dst
}

// takesTsek reports whether a space in Wylie is a tsek after r.
func takesTsek(r rune) bool { return IsLetter(r) || r >= '༠' && r <= '༩' }

// findPlainCapital tells the capital of a name, as in "Dpal" or "Mi la", from
// the capitals that are Sanskrit letters: those cannot start a syllable, or
// stand unjoined before another consonant.
func (r *wylieReader) findPlainCapital() {
	r.plainCapital = -1
	if c := r.src[r.pos]; isCapital(c) {
		g := r.peek(r.pos)
		if c == 'M' || c == 'H' || g.kind == letterGlyph && r.peek(r.pos+len(g.wylie)).kind == letterGlyph {
			r.plainCapital = r.pos
		}
	}
}

func (r *wylieReader) syllable(dst []byte) []byte {
	voiced := false
	for {
		switch r.peek(r.pos).kind {
		case letterGlyph:
			dst = r.stack(dst)
		case vowelGlyph:
			dst = append(dst, "ཨ"...)
		default:
			if !voiced {
				r.fail("it has no vowel")
			}
			return dst
		}
		before := r.pos
		dst = r.marks(dst)
		voiced = voiced || r.pos > before
		if next := r.peek(r.pos + 1).kind; r.is(r.pos, '.') && (next == letterGlyph || next == vowelGlyph) {
			r.pos++
		}
	}
}

// stack reads the letters of one stack. Letters stack without "+" only where
// Tibetan words have that stack and a vowel follows: "rga", but not "gyurd".
func (r *wylieReader) stack(dst []byte) []byte {
	first, start := r.peek(r.pos), len(dst)
	dst, end := r.nativeStack(append(dst, first.script...), r.pos)
	joined := false
	for r.is(end, '+') && r.peek(end+1).kind == letterGlyph {
		dst, end = r.nativeStack(appendSubjoined(dst, r.peek(end+1)), end+1)
		joined = true
	}
	if !joined && r.peek(end).kind != vowelGlyph {
		dst, end = dst[:start+len(first.script)], r.pos+len(first.wylie)
	}
	r.pos = end
	return dst
}

// nativeStack appends the letters that stack of their own accord below the one
// at pos, which is in dst already, and returns the position after them.
func (r *wylieReader) nativeStack(dst []byte, pos int) ([]byte, int) {
	top := r.peek(pos)
	pos += len(top.wylie)
	var scratch [2 * longestNativeStack * width]byte
	stack := append(scratch[:0], top.script...)
	for below := r.peek(pos); below.kind == letterGlyph; below = r.peek(pos) {
		if stack = appendSubjoined(stack, below); !r.native[string(stack)] {
			break
		}
		dst = appendSubjoined(dst, below)
		pos += len(below.wylie)
	}
	return dst, pos
}

// marks reads a stack's vowel, any more vowels joined to it by "+", and its signs.
func (r *wylieReader) marks(dst []byte) []byte {
	for first := true; ; first = false {
		pos := r.pos
		plus := r.is(pos, '+')
		if plus {
			pos++
		}
		g := r.peek(pos)
		if g.kind != signGlyph && (g.kind != vowelGlyph || !first && !plus) {
			return dst
		}
		dst = append(dst, g.script...)
		r.pos = pos + len(g.wylie)
	}
}

// bracketed copies the text between square brackets, which may nest.
func (r *wylieReader) bracketed(dst []byte) []byte {
	open := r.pos
	r.pos++
	for depth := 1; r.pos < len(r.src); {
		switch r.src[r.pos] {
		case '\\':
			dst = r.escape(dst)
			continue
		case '[':
			depth++
		case ']':
			if depth--; depth == 0 {
				r.pos++
				return dst
			}
		}
		dst = append(dst, r.src[r.pos])
		r.pos++
	}
	r.pos = open
	r.fail("its [ is not closed")
	r.pos = len(r.src)
	return dst
}

// escape reads \uXXXX, \UXXXXXXXX, or a backslash and the character that it protects.
func (r *wylieReader) escape(dst []byte) []byte {
	rest, digits := r.src[r.pos+1:], 0
	switch {
	case len(rest) == 0:
	case rest[0] == 'u':
		digits = 4
	case rest[0] == 'U':
		digits = 8
	default:
		r.pos += 2
		return append(dst, rest[0])
	}
	if len(rest) > digits {
		if code, err := strconv.ParseUint(string(rest[1:1+digits]), 16, 31); err == nil && utf8.ValidRune(rune(code)) {
			r.pos += 2 + digits
			return utf8.AppendRune(dst, rune(code))
		}
	}
	r.fail("its escape is incomplete")
	r.pos++
	return append(dst, '\\')
}
