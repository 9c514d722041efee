package tagger

import (
	"cmp"
	"encoding/binary"
	"math/bits"
	"slices"
)

// factTable finds facts in the bytes of a model file, so that loading builds no map. A key's first bits choose a bucket, and a record
// keeps only its next 16. At most one absent key in 8,000 therefore finds another's fact, which the network outweighs as it does any noise.
type factTable struct {
	shift   int      // that leaves a key's bucket and check
	starts  []uint32 // of each bucket, in records
	records []byte   // a check and a packed fact, 16 bits each
	whole   []key    // of each record, in format version 1, whose models must give what they always gave
}

const (
	recordSize   = 4
	checkBits    = 16
	bucketTarget = 8 // records, at most, on average
)

type keyedFact struct {
	key key
	fact
}

// newFactTable sorts facts.
func newFactTable(facts []keyedFact) *factTable {
	slices.SortFunc(facts, func(a, b keyedFact) int { return cmp.Compare(a.key, b.key) })
	width := bits.Len(uint(len(facts) / bucketTarget))
	t := &factTable{shift: 64 - width - checkBits, starts: make([]uint32, 1<<width+1)}
	for _, f := range facts {
		t.starts[f.key>>t.shift>>checkBits+1]++
		t.records = binary.LittleEndian.AppendUint16(t.records, uint16(f.key>>t.shift))
		t.records = binary.LittleEndian.AppendUint16(t.records, f.pack())
	}
	for i := range t.starts[1:] {
		t.starts[i+1] += t.starts[i]
	}
	return t
}

func (t *factTable) fact(k key) (fact, bool) {
	bucket, check := k>>t.shift>>checkBits, uint16(k>>t.shift)
	for i := t.starts[bucket]; i < t.starts[bucket+1]; i++ {
		if record := binary.LittleEndian.Uint32(t.records[recordSize*i:]); uint16(record) == check && (t.whole == nil || t.whole[i] == k) {
			return unpackFact(uint16(record >> checkBits)), true
		}
	}
	return fact{}, false
}

// sizes returns the number of records in each bucket. Keys are hashes, so no bucket comes near 256.
func (t *factTable) sizes() []byte {
	sizes := make([]byte, len(t.starts)-1)
	for i := range sizes {
		sizes[i] = byte(t.starts[i+1] - t.starts[i])
	}
	return sizes
}

// openFactTable returns nil unless the buckets hold exactly the records, and every fact suits a model with so many tags.
func openFactTable(sizes, records []byte, tags int) *factTable {
	if bits.OnesCount(uint(len(sizes))) != 1 {
		return nil
	}
	t := &factTable{shift: 64 - bits.TrailingZeros(uint(len(sizes))) - checkBits, starts: make([]uint32, len(sizes)+1), records: records}
	total := 0
	for i, size := range sizes {
		total += int(size)
		t.starts[i+1] = uint32(total)
	}
	if total*recordSize != len(records) {
		return nil
	}
	for at := 0; at < len(records); at += recordSize {
		if !unpackFact(binary.LittleEndian.Uint16(records[at+2:])).suits(tags) {
			return nil
		}
	}
	return t
}

// openFirstFactTable is openFactTable for format version 1, where a record is a whole key, a class and a tag.
func openFirstFactTable(records []byte, tags int) *factTable {
	const size = keySize + 2
	if len(records)%size != 0 {
		return nil
	}
	facts := make([]keyedFact, 0, len(records)/size)
	for record := range slices.Chunk(records, size) {
		f := fact{grade: record[keySize] / 2, listed: record[keySize] % 2, tag: record[keySize+1]}
		if !f.suits(tags) {
			return nil
		}
		facts = append(facts, keyedFact{key(binary.LittleEndian.Uint64(record)), f})
	}
	t := newFactTable(facts)
	for _, f := range facts {
		t.whole = append(t.whole, f.key)
	}
	return t
}
