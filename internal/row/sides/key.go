package sides

import (
	"bytes"
	"math"
	"slices"
	"unicode"
	"unicode/utf8"

	"github.com/zeebo/xxh3"
	"golang.org/x/text/unicode/norm"
)

// Key identifies a sentence, whatever its case, width, Unicode form, spacing, punctuation and leading tags.
type Key struct {
	// Head is of the beginning alone, which is enough to tell most sentences apart and far quicker.
	Head, Whole uint64
}

const headBytes = 24

// Keyer makes keys. It holds scratch space.
type Keyer struct {
	folded []byte
	last   rune // that was kept
	parted bool // whether anything was left out since
}

// Key returns a sentence's key. A blank one has none.
func (k *Keyer) Key(text []byte) (key Key, ok bool) {
	folded := k.fold(text, math.MaxInt)
	return Key{hashHead(folded), xxh3.Hash(folded)}, len(folded) > 0
}

func hashHead(folded []byte) uint64 { return xxh3.Hash(folded[:min(len(folded), headBytes)]) }

// fold returns at least the first limit bytes of a text's letters, digits and symbols, or the text itself if it has none.
// Since it works a character at a time, it can stop early.
func (k *Keyer) fold(text []byte, limit int) []byte {
	text = WithoutTags(text)
	k.folded, k.last = k.folded[:0], 0
	for rest := text; len(rest) > 0 && len(k.folded) < limit; {
		if rest[0] < utf8.RuneSelf {
			rest = k.addASCII(rest, limit)
			continue
		}
		r, width := utf8.DecodeRune(rest)
		if isCommonHan(r) {
			k.folded, k.last, k.parted, rest = append(k.folded, rest[0], rest[1], rest[2]), r, false, rest[width:]
			continue
		}
		parts := norm.NFKD.Properties(rest).Decomposition()
		if rest = rest[width:]; parts == nil {
			k.add(r)
		}
		for _, part := range string(parts) {
			k.add(part)
		}
	}
	if len(k.folded) == 0 {
		return bytes.TrimSpace(text)
	}
	return k.folded
}

// foldedASCII holds each character in lower case, or 0 if it is left out.
var foldedASCII = func() (table [utf8.RuneSelf]byte) {
	for r := range rune(utf8.RuneSelf) {
		if isKept(r) {
			table[r] = byte(unicode.ToLower(r))
		}
	}
	return table
}()

// addASCII is add for some of the ASCII characters with which a text begins, and returns the rest. Every train row comes this way.
func (k *Keyer) addASCII(text []byte, limit int) (rest []byte) {
	// Each character is stored and only then counted, since a branch on its kind would be mispredicted at every word.
	text, rest = text[:min(len(text), 2*headBytes)], text
	n := len(k.folded)
	folded := slices.Grow(k.folded, 2*len(text))[:n+2*len(text)]
	last, parted, used := k.last, k.parted, 0
	for _, written := range text {
		if written >= utf8.RuneSelf || n >= limit {
			break
		}
		c := foldedASCII[written]
		if isDigit(rune(c)) && parted && isDigit(last) {
			folded[n] = ' '
			n++
		}
		folded[n], parted = c, c == 0
		n += int(uint(c)+0xff) >> 8
		if !parted {
			last = rune(c)
		}
		used++
	}
	k.folded, k.last, k.parted = folded[:n], last, parted
	return rest[used:]
}

func (k *Keyer) add(r rune) {
	if !isKept(r) {
		k.parted = true
		return
	}
	// 2.5 is not 25, and where a Tibetan syllable ends is part of its spelling.
	if k.parted && (isDigit(r) && isDigit(k.last) || isTibetan(r) && isTibetan(k.last)) {
		k.folded = append(k.folded, ' ')
	}
	r = unicode.ToLower(r)
	k.folded, k.last, k.parted = utf8.AppendRune(k.folded, r), r, false
}

func isKept(r rune) bool {
	return unicode.IsLetter(r) || unicode.IsNumber(r) || unicode.IsSymbol(r) || r >= utf8.RuneSelf && unicode.IsMark(r)
}

func isCommonHan(r rune) bool { return 0x4e00 <= r && r <= 0x9fff }
func isTibetan(r rune) bool   { return 0xf00 <= r && r <= 0xfff }
func isDigit(r rune) bool     { return '0' <= r && r <= '9' }

// WithoutTags cuts off the words that name a direction or a kind of data: <2en>, >>en<< and __en__.
func WithoutTags(text []byte) []byte {
	for len(text) > 0 && (text[0] == '<' || text[0] == '>' || text[0] == '_') {
		word, rest, found := bytes.Cut(text, []byte(" "))
		ends := string([]byte{word[0], word[len(word)-1]})
		if !found || len(word) < 3 || ends != "<>" && ends != "><" && ends != "__" {
			break
		}
		text = rest
	}
	return text
}

// Set holds keys. Once it is filled, it is safe for concurrent use.
type Set struct {
	heads, wholes map[uint64]struct{}
	// filter has a bit for each head. Unlike the map, it stays in the processor's cache while rows stream past.
	filter [1 << 12]uint64
}

// NewSet returns an empty set.
func NewSet() *Set { return &Set{heads: map[uint64]struct{}{}, wholes: map[uint64]struct{}{}} }

// Add puts a key in the set.
func (s *Set) Add(key Key) {
	s.heads[key.Head], s.wholes[key.Whole] = struct{}{}, struct{}{}
	s.filter[key.Head/64%uint64(len(s.filter))] |= 1 << (key.Head % 64)
}

func (s *Set) hasHead(head uint64) bool {
	if s.filter[head/64%uint64(len(s.filter))]&(1<<(head%64)) == 0 {
		return false
	}
	_, found := s.heads[head]
	return found
}

// MayBegin is false only if no sentence in the set begins with a text, whatever follows it.
func (s *Set) MayBegin(keyer *Keyer, text []byte) bool {
	// Without a space, what follows could make a tag of it.
	if text = WithoutTags(text); bytes.IndexByte(text, ' ') < 0 && bytes.ContainsAny(text[:min(len(text), 1)], "<>_") {
		return true
	}
	keyer.fold(text, headBytes)
	return len(keyer.folded) < headBytes || s.hasHead(hashHead(keyer.folded))
}

// Has reports whether a sentence's key is in the set.
func (s *Set) Has(keyer *Keyer, text []byte) bool {
	if !s.hasHead(hashHead(keyer.fold(text, headBytes))) {
		return false
	}
	key, ok := keyer.Key(text)
	_, found := s.wholes[key.Whole]
	return ok && found
}
