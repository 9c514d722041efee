package score

import (
	"math/bits"
	"slices"
)

// ngrams is a trie of one hypothesis's n-grams, kept in a hash table, against which references are counted.
// An n-gram's slot is its identity, so matching is exact and never touches text.
type ngrams struct {
	order int
	slots []ngram
	shift int
}

type ngram struct {
	key uint64 // the slot of the prefix plus 2, or 1 for none, and then the last symbol; 0 in a free slot
	// The n-gram's occurrences in the hypothesis, in the current reference, and the most matched by any reference.
	count, seen, matched int32
	reference            int32 // to which seen belongs
}

// index forgets the last hypothesis and takes the n-grams of another.
func (g *ngrams) index(symbols []uint32, order int) {
	width := bits.Len(uint(len(symbols)*order*3/2 + 1))
	g.order, g.shift, g.slots = order, 64-width, slices.Grow(g.slots[:0], 1<<width)[:1<<width]
	clear(g.slots)
	for start := range symbols {
		slot := -1
		for _, symbol := range symbols[start:min(start+order, len(symbols))] {
			key := keyOf(slot, symbol)
			slot = g.find(key)
			g.slots[slot].key = key
			g.slots[slot].count++
		}
	}
}

func keyOf(prefix int, symbol uint32) uint64 { return uint64(prefix+2)<<32 | uint64(symbol) }

// find returns the slot that holds a key, or else the free one where it belongs.
func (g *ngrams) find(key uint64) int {
	slot := int(key * 0x9e3779b97f4a7c15 >> g.shift)
	for g.slots[slot].key != key && g.slots[slot].key != 0 {
		slot = (slot + 1) & (len(g.slots) - 1)
	}
	return slot
}

// match adds, for each order, the hypothesis's n-grams that a reference holds, clipped to its counts. If jointly,
// it adds only those that no earlier reference has matched. Each reference needs a number of its own.
func (g *ngrams) match(matches []float64, reference int, symbols []uint32, jointly bool) {
	for start := range symbols {
		slot := -1
		for n, symbol := range symbols[start:min(start+g.order, len(symbols))] {
			slot = g.find(keyOf(slot, symbol))
			found := &g.slots[slot]
			if found.key == 0 {
				break
			}
			if found.reference != int32(reference) {
				found.reference, found.seen = int32(reference), 0
			}
			if found.seen++; found.seen <= found.count && (!jointly || found.seen > found.matched) {
				found.matched = found.seen
				matches[n]++
			}
		}
	}
}

// ngramsIn returns how many n-grams of an order a sequence has.
func ngramsIn(length, order int) float64 { return float64(max(0, length-order+1)) }
