package sspa

import (
	"maps"
	"slices"
	"strings"

	"github.com/corpus/corpus/tibetan"
)

// A key stands for Tibetan text in such a way that a sentence's key is made of its pieces' keys, whatever the
// realiser does where they meet. It has one byte for each letter and one before each syllable, and no final འ, which a
// joined particle may swallow. It runs backwards, since sentences differ soonest at their verbs.

const syllableMark = ' '

func appendKey[T tibetan.Text](dst []byte, text T) []byte {
	const letterBytes, achung = 3, 'འ' & 0xff
	from := len(dst)
	for start, end := tibetan.NextSyllable(text, 0); start < len(text); start, end = tibetan.NextSyllable(text, end) {
		dst = append(dst, syllableMark)
		for i := start; i < end; i += letterBytes {
			dst = append(dst, text[i+1]<<6|text[i+2]&0x3f)
		}
		if end-start > letterBytes && dst[len(dst)-1] == achung {
			dst = dst[:len(dst)-1]
		}
	}
	slices.Reverse(dst[from:])
	return dst
}

func keyOf(text string) string { return string(appendKey(nil, text)) }

// A lexicon is the keys that one piece of a sentence can have, in order.
type lexicon struct {
	keys []string
	// parent is the index of the longest other key that a key starts with, or -1.
	parent []int
	// terms are those with each key, if the piece is a term.
	terms [][]int32
}

func newLexicon(entries map[string][]int32) *lexicon {
	l := &lexicon{keys: slices.Sorted(maps.Keys(entries))}
	for i, key := range l.keys {
		parent := i - 1
		for parent >= 0 && !strings.HasPrefix(key, l.keys[parent]) {
			parent = l.parent[parent]
		}
		l.parent, l.terms = append(l.parent, parent), append(l.terms, entries[key])
	}
	return l
}

// search returns the index of the longest key that text starts with, or -1, and that of the first key that sorts after text.
// The shorter keys that text starts with are the parents of the first, and the keys that extend text follow the second.
func search[T tibetan.Text](l *lexicon, text T) (prefix, after int) {
	for end := len(l.keys); after < end; {
		if middle := (after + end) / 2; l.keys[middle] <= string(text) {
			after = middle + 1
		} else {
			end = middle
		}
	}
	for prefix = after - 1; prefix >= 0; prefix = l.parent[prefix] {
		if key := l.keys[prefix]; len(key) <= len(text) && string(text[:len(key)]) == key {
			break
		}
	}
	return prefix, after
}
