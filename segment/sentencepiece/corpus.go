package sentencepiece

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"slices"
	"unicode"
	"unicode/utf8"

	"github.com/corpus/corpus/internal/text/words"
	"github.com/corpus/corpus/segment/internal/trie"
)

// A corpus is text cut into segments at each place that no piece may span. Each distinct segment is held once, with its count.
type corpus struct {
	// alphabet has a plain space for Space.
	alphabet []rune
	// text holds places in the alphabet. After each segment comes a negative number, which tells what followed it.
	text []int32
	// starts has each segment's place in text, and then the length of text.
	starts []int32
	counts []int64
}

// What can follow a segment, beside a character r of the alphabet, which is -r.
const (
	beforeLineEnd = math.MinInt32 + iota
	beforeReserved
	beforeUnknown
	// beforeSeveral says that not all occurrences agree.
	beforeSeveral
)

// longestSegment, in bytes, bounds the lattice that a worker holds, which for a run of one letter takes 256 bytes a character.
const longestSegment = 4 * longestLine

func newCorpus(counts *Counts, reserved map[int]Piece, o LearnOptions) (*corpus, error) {
	s := segmenter{options: o, places: make([]int32, unicode.MaxRune+1)}
	var keys []trie.Key
	for _, piece := range reserved {
		keys = append(keys, trie.Key{Text: appendWithSpaces(nil, piece.Text)})
	}
	s.reserved = trie.New(keys)
	room := o.Size - len(reserved)
	c := &corpus{alphabet: chooseAlphabet(s.countCharacters(counts), room, o)}
	switch {
	case counts.held == 0 && counts.floor > 0:
		return nil, errors.New("no line fits within the limit on characters")
	case len(c.alphabet) == 0:
		return nil, errors.New("there is no text to learn from")
	case len(c.alphabet) > room:
		return nil, fmt.Errorf("the text's characters and the special pieces alone need a vocabulary of %d; "+
			"ask for a larger one, or for a lower character coverage", len(c.alphabet)+len(reserved))
	}
	s.scripts = scriptsOf(c.alphabet)
	for place, r := range c.alphabet {
		s.places[r] = int32(place + 1)
	}
	for word, count := range counts.all(counts.LongLines() == 0) {
		s.addWord(word, count)
	}
	c.text = make([]int32, 0, s.length)
	for segment, count := range s.segments.All() {
		c.starts = append(c.starts, int32(len(c.text)))
		for _, r := range string(segment) {
			c.text = append(c.text, s.places[r]-1)
		}
		c.text, c.counts = append(c.text, s.followers[len(c.counts)]), append(c.counts, count)
	}
	c.starts = append(c.starts, int32(len(c.text)))
	return c, nil
}

// spell returns the piece that some places in the alphabet stand for.
func (c *corpus) spell(places ...int32) (piece []byte) {
	for _, place := range places {
		if r := c.alphabet[place]; r == ' ' {
			piece = append(piece, Space...)
		} else {
			piece = utf8.AppendRune(piece, r)
		}
	}
	return piece
}

type segmenter struct {
	options  LearnOptions
	reserved *trie.Trie
	places   []int32 // in the alphabet, plus one, by code point
	scripts  []*unicode.RangeTable

	segments  words.Counts
	followers []int32
	length    int
}

// reservedLength returns the length of the reserved piece that begins a text, or 0.
func (s *segmenter) reservedLength(text []byte) (length int) {
	if s.reserved.Begins(text[0]) {
		_, length = s.reserved.Longest(text)
	}
	return length
}

func (s *segmenter) countCharacters(counts *Counts) []int64 {
	characters := slices.Clone(counts.passedOver)
	for word, count := range counts.all(true) {
		for word = bytes.TrimSuffix(word, []byte{lineEnd}); len(word) > 0; {
			size := s.reservedLength(word)
			if size == 0 {
				var r rune
				r, size = utf8.DecodeRune(word)
				if int(r) >= len(characters) {
					characters = append(characters, make([]int64, int(r)+1-len(characters))...)
				}
				characters[r] += count
			}
			word = word[size:]
		}
	}
	// A character that is a reserved piece, seen in a line that was passed over, must not get a second.
	for r := 0; r < len(counts.passedOver); r++ {
		if characters[r] > 0 && s.reservedLength(utf8.AppendRune(nil, rune(r))) > 0 {
			characters[r] = 0
		}
	}
	return characters
}

func (s *segmenter) addWord(word []byte, count int64) {
	word, endsLine := bytes.CutSuffix(word, []byte{lineEnd})
	var script *unicode.RangeTable
	start, afterDigit := 0, false
	for at := 0; at < len(word); {
		if length := s.reservedLength(word[at:]); length > 0 {
			s.add(word[start:at], count, beforeReserved)
			at += length
			start, script = at, nil
			continue
		}
		r, size := utf8.DecodeRune(word[at:])
		if s.places[r] == 0 {
			s.add(word[start:at], count, beforeUnknown)
			at += size
			start, script = at, nil
			continue
		}
		own, digit := s.scripts[s.places[r]-1], s.options.SplitDigits && isDigit(r)
		changes := s.options.SplitScripts && own != script && own != nil && script != nil
		if r == ' ' || digit || afterDigit || changes || at-start >= longestSegment {
			s.add(word[start:at], count, -r)
			start, script = at, nil
		}
		if own != nil {
			script = own
		}
		at, afterDigit = at+size, digit
	}
	if endsLine {
		s.add(word[start:], count, beforeLineEnd)
	} else {
		s.add(word[start:], count, -' ')
	}
}

func (s *segmenter) add(segment []byte, count int64, follower int32) {
	if len(segment) == 0 {
		return
	}
	if id := int(s.segments.Add(segment, count)); id == len(s.followers) {
		s.followers, s.length = append(s.followers, follower), s.length+utf8.RuneCount(segment)+1
	} else if s.followers[id] != follower {
		s.followers[id] = beforeSeveral
	}
}
