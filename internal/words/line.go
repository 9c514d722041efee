package words

import (
	"encoding/binary"
	"slices"
)

// Unknown is what a Finder gives for a word that the table lacks.
const Unknown = ^uint32(0)

// InternLine appends the id of each word in line to ids. Runs of U+0020, and
// nothing else, separate words. It is much faster than Intern on each word.
func (t *Table) InternLine(ids []uint32, line []byte) []uint32 {
	t.prepare()
	return t.appendIDs(ids, line, &t.line, t.Intern)
}

// A Finder looks lines up in a table that several goroutines share. Each needs its own.
type Finder struct{ line splitter }

// FindLine is InternLine with Unknown in place of a new id.
func (f *Finder) FindLine(t *Table, ids []uint32, line []byte) []uint32 {
	return t.appendIDs(ids, line, &f.line, func(word []byte) uint32 {
		if id, ok := t.Find(word); ok {
			return id
		}
		return Unknown
	})
}

// appendIDs asks settle about the words that are new, long or unluckily hashed.
func (t *Table) appendIDs(ids []uint32, line []byte, s *splitter, settle func(word []byte) uint32) []uint32 {
	text, bounds := s.split(line)
	n := len(ids)
	ids = slices.Grow(ids, len(bounds)/2)[:n+len(bounds)/2]
	found := ids[n:]

	// Each step runs over the whole line, so that its cache misses overlap.
	t.seed.hashWords(found, text, bounds)
	t.guess(found)
	if t.confirm(found, text, bounds) {
		return ids
	}
	for i, id := range found {
		if id == Unknown {
			found[i] = settle(text[bounds[2*i]:bounds[2*i+1]])
		}
	}
	return ids
}

// guess replaces each hash with the position, plus one, of the first record that has it, or with 0.
func (t *Table) guess(hashes []uint32) {
	slots, mask := t.slots, len(t.slots)-1
	if slots == nil {
		clear(hashes)
		return
	}
	for i, hash := range hashes {
		at := int(hash) & mask
		for uint32(slots[at]>>32) != hash && slots[at] != 0 {
			at = (at + 1) & mask
		}
		hashes[i] = uint32(slots[at])
	}
}

// confirm replaces each guess with the word's id or Unknown, and reports whether all were right.
func (t *Table) confirm(guesses []uint32, text []byte, bounds []uint32) bool {
	all, records := true, t.records
	for i, guess := range guesses {
		start, n := int(bounds[2*i]), int(bounds[2*i+1]-bounds[2*i])
		if guess != 0 && n <= blockSize {
			at := int(guess-1) * recordAlign
			record := (*[recordHeader + blockSize]byte)(records[at : at+recordHeader+blockSize])
			header := binary.LittleEndian.Uint64(record[:])
			a, b, c, d := load((*block)(text[start:start+blockSize]), n)
			e, f, g, h := load((*block)(record[recordHeader:]), n)
			if (a^e)|(b^f)|(c^g)|(d^h)|(header>>32^uint64(n)) == 0 {
				guesses[i] = uint32(header)
				continue
			}
		}
		guesses[i], all = Unknown, false
	}
	return all
}
