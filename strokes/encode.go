package strokes

import (
	"slices"
	"unicode"
	"unicode/utf8"
)

// An Encoder Latinises text as StrokeNet's zh2letter.py does. Each Chinese character becomes a token of its own,
// all else is copied, and any run of white space becomes one space. Word boundaries are lost, and Latin words
// may look like codes: see [Reversible] for a form that can be undone.
type Encoder struct {
	// Table gives the codes. Nil means [BuiltinTable].
	Table *Table
	// DropUnknown deletes the characters that the table lacks, as the authors' script does. Otherwise each stays as a token.
	DropUnknown bool
}

// Append appends the Latinised text to dst. It also returns how many characters the table lacked.
func (e Encoder) Append(dst, text []byte) (out []byte, unknown int) {
	t, start := e.Table.orBuiltin(), len(dst)
	// At most every three bytes become a code between two spaces.
	dst = slices.Grow(dst, len(text)+len(text)/3*(t.longest+2)+copyWidth+1)
	dst = dst[:cap(dst)]
	n := start
	open := 0 // 1 inside a token of copied text, which a space must close
	for i := 0; i < len(text); {
		b := text[i]
		if b < utf8.RuneSelf {
			visible := 1
			if b <= ' ' && asciiSpaces>>b&1 != 0 {
				b, visible = ' ', 0
			}
			dst[n] = b
			n += open | visible
			open = visible
			i++
			continue
		}
		r, width := hanAt(text[i:]), 3
		if !isHan(r) {
			r, width = utf8.DecodeRune(text[i:])
			if unicode.IsSpace(r) {
				dst[n] = ' '
				n, open = n+open, 0
			} else {
				n, open = n+copy(dst[n:], text[i:i+width]), 1
			}
			i += width
			continue
		}
		dst[n] = ' '
		n, open = n+open, 0
		switch s := t.spans[r-firstHan]; {
		case s == 0:
			unknown++
			if !e.DropUnknown {
				n += copy(dst[n:], text[i:i+width]) + 1
				dst[n-1] = ' '
			}
		case s.length() <= copyWidth:
			*(*[copyWidth]byte)(dst[n:]) = [copyWidth]byte(t.text[s.offset():])
			n += s.length()
		default:
			n += copy(dst[n:], t.text[s.offset():][:s.length()])
		}
		i += width
		if i < len(text) && text[i] == ' ' {
			i++
		}
	}
	if n > start && open == 0 {
		n--
	}
	return dst[:n], unknown
}

// asciiSpaces has a bit for each ASCII character at which Python's str.split cuts.
const asciiSpaces uint64 = 1<<' ' | 0xF<<0x1C | 0x1F<<'\t'

// hanAt decodes a three-byte sequence at the start of text, or returns zero. It is valid only where isHan holds.
func hanAt(text []byte) rune {
	if len(text) < 3 || text[0]&0xF0 != 0xE0 || (text[1]^0x80)|(text[2]^0x80) >= 0x40 {
		return 0
	}
	return rune(text[0]&0x0F)<<12 | rune(text[1]&0x3F)<<6 | rune(text[2]&0x3F)
}
