package words

import (
	"encoding/binary"
	"math/bits"
	"slices"
)

// Unknown is what a Finder gives for a word that the table lacks.
const Unknown = ^uint32(0)

// InternLine appends the id of each word in line to ids. Runs of U+0020, and
// nothing else, separate words. It is much faster than Intern on each word.
func (t *Table) InternLine(ids []uint32, line []byte) []uint32 {
	return t.finder.appendIDs(ids, line, t, t.Intern)
}

// A Finder looks lines up in one table, which several goroutines may share while
// it does not change. Each needs its own Finder. The zero value is ready.
type Finder struct {
	line splitter
	// recent is a direct-mapped cache of short words. It answers for most words
	// of real text from one cache line, and with no branch to mispredict.
	recent []recentWord
	missed []miss
}

// A key is a word of up to longestKey bytes, padded with zeros, and then its length.
type key struct{ a, b, c uint64 }

type recentWord struct {
	key
	id uint32
}

// A miss is a word's place in its line, and in the cache.
type miss struct{ word, slot uint32 }

const (
	keySize    = 24
	longestKey = keySize - 1
	minRecent  = 1 << 9
	maxRecent  = 1 << 15
)

// FindLine is InternLine with Unknown in place of a new id.
func (f *Finder) FindLine(t *Table, ids []uint32, line []byte) []uint32 {
	return f.appendIDs(ids, line, t, func(word []byte) uint32 {
		if id, ok := t.Find(word); ok {
			return id
		}
		return Unknown
	})
}

func (f *Finder) appendIDs(ids []uint32, line []byte, t *Table, lookUp func(word []byte) uint32) []uint32 {
	size := maxRecent
	if t.Len() < minRecent {
		size = minRecent // so that a small table stays small
	}
	if len(f.recent) < size {
		f.recent = make([]recentWord, size)
	}
	text, spans := f.line.split(line)
	n := len(ids)
	ids = slices.Grow(ids, len(spans))[:n+len(spans)]
	f.missed = slices.Grow(f.missed[:0], len(spans))[:len(spans)]
	for _, m := range f.missed[:recall(ids[n:], f.missed, text, spans, f.recent)] {
		s := spans[m.word]
		id := lookUp(text[s.start:s.end])
		if ids[n+int(m.word)] = id; s.end-s.start <= longestKey {
			f.recent[m.slot] = recentWord{keyOf(text, s), id}
		}
	}
	return ids
}

// recall fills in the ids of the words in the cache. It lists the others in missed, and returns their number.
func recall(ids []uint32, missed []miss, text []byte, spans []span, recent []recentWord) (n int) {
	ids = ids[:len(spans)]
	for i, s := range spans {
		k := keyOf(text, s)
		// A collision costs only a miss, so the hash needs no secret.
		slot := uint32((k.a^bits.RotateLeft64(k.b, 29)^bits.RotateLeft64(k.c, 11))*0x9e3779b97f4a7c15>>49) & uint32(len(recent)-1)
		r := &recent[slot]
		ids[i], missed[n] = r.id, miss{uint32(i), slot}
		if (r.a^k.a)|(r.b^k.b)|(r.c^k.c) != 0 {
			n++
		}
	}
	return n
}

// keyOf gives a word that is too long a key that the cache never holds.
func keyOf(text []byte, s span) key {
	n := min(s.end-s.start, keySize)
	p, m := (*[keySize]byte)(text[s.start:int(s.start)+keySize]), &keyMasks[n]
	return key{
		binary.LittleEndian.Uint64(p[:]) & m.a,
		binary.LittleEndian.Uint64(p[8:]) & m.b,
		binary.LittleEndian.Uint64(p[16:])&m.c | uint64(n)<<56,
	}
}

// keyMasks keeps the first n bytes of a key.
var keyMasks = [keySize + 1]key{
	{}, {a: 1<<8 - 1}, {a: 1<<16 - 1}, {a: 1<<24 - 1}, {a: 1<<32 - 1}, {a: 1<<40 - 1}, {a: 1<<48 - 1}, {a: 1<<56 - 1},
	{all, 0, 0}, {all, 1<<8 - 1, 0}, {all, 1<<16 - 1, 0}, {all, 1<<24 - 1, 0},
	{all, 1<<32 - 1, 0}, {all, 1<<40 - 1, 0}, {all, 1<<48 - 1, 0}, {all, 1<<56 - 1, 0},
	{all, all, 0}, {all, all, 1<<8 - 1}, {all, all, 1<<16 - 1}, {all, all, 1<<24 - 1},
	{all, all, 1<<32 - 1}, {all, all, 1<<40 - 1}, {all, all, 1<<48 - 1}, {all, all, 1<<56 - 1},
}

const all = 1<<64 - 1
