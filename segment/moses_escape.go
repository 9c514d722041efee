package segment

import "bytes"

// mosesEntity returns the escape of a character that the Moses decoder reserves, or "".
func mosesEntity(c byte) string {
	switch c {
	case '&':
		return "&amp;"
	case '|':
		return "&#124;"
	case '<':
		return "&lt;"
	case '>':
		return "&gt;"
	case '\'':
		return "&apos;"
	case '"':
		return "&quot;"
	case '[':
		return "&#91;"
	case ']':
		return "&#93;"
	}
	return ""
}

// unescapeEntity returns the character and the length of the escape that begins text, or a length of 0.
func unescapeEntity(text []byte) (c byte, size int) {
	entity := text[:bytes.IndexByte(text[:min(len(text), len("&#124;"))], ';')+1]
	for _, c := range []byte(`&|<>'"[]`) {
		if string(entity) == mosesEntity(c) {
			return c, len(entity)
		}
	}
	switch string(entity) { // from early releases of Moses
	case "&bar;":
		return '|', len(entity)
	case "&bra;":
		return '[', len(entity)
	case "&ket;":
		return ']', len(entity)
	}
	return 0, 0
}

// appendUnescaped undoes the tokeniser's escapes.
func appendUnescaped(dst, text []byte) []byte {
	for {
		at := bytes.IndexByte(text, '&')
		if at < 0 {
			return append(dst, text...)
		}
		c, size := unescapeEntity(text[at:])
		if size == 0 {
			c, size = '&', 1
		}
		dst, text = append(append(dst, text[:at]...), c), text[at+size:]
	}
}
