package bpe

import (
	"bytes"
	"cmp"
)

// Undo appends a line to dst with its pieces joined: it removes each separator
// that a space follows, with the space, and one that ends the line. An empty
// separator means [Separator]. A word that ended in the separator before it was
// split can be joined to the next, since nothing tells the two apart.
func Undo(dst, line []byte, separator string) []byte {
	mark := []byte(cmp.Or(separator, Separator))
	for {
		word, rest, more := bytes.Cut(line, []byte{' '})
		piece, continued := bytes.CutSuffix(word, mark)
		dst, line = append(dst, piece...), rest
		if !more {
			return dst
		}
		if !continued {
			dst = append(dst, ' ')
		}
	}
}
