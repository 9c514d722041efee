package bpe

import (
	"slices"
	"unicode/utf8"
)

// LearnOptions says when learning stops.
type LearnOptions struct {
	// Merges is the most merges to learn.
	Merges int
	// MinFrequency stops learning once no pair is this frequent. Zero means 2.
	MinFrequency int64
	// TotalSymbols takes the number of distinct characters, counting word-final
	// ones apart, from Merges, which then bounds the size of the vocabulary.
	TotalSymbols bool
}

// Learn repeatedly merges the most frequent pair of neighbouring symbols. Of
// equally frequent pairs it takes the greatest. It returns fewer merges than
// were asked for if the pairs run out.
func Learn(counts *Counts, options LearnOptions) *Codes {
	l := newLearner(counts)
	limit, minimum := options.Merges, options.MinFrequency
	if options.TotalSymbols {
		limit -= l.codes.symbols.Len()
	}
	if minimum <= 0 {
		minimum = 2
	}
	for step := range limit {
		best, count := l.pairs.best(step)
		if count < minimum {
			break
		}
		p := l.pairs.all[best]
		result := l.codes.add(p.left, p.right)
		l.mergeEverywhere(best, result)
		l.irregular.merge(best, result)
		l.pairs.finishMerge(best, step)
	}
	return l.codes
}

// A learner keeps every distinct word as a linked list of symbols, and every
// pair with a list of the places where it stands. A merge visits those places
// alone, so its cost does not depend on how long the words are.
type learner struct {
	codes      *Codes
	characters intMap
	pairs      pairTable
	nodes      []node
	irregular  irregularWords

	// places holds runs of node numbers, to which pair.places points.
	places []int32
	// fresh lists the places that have gained a pair since indexPlaces last ran.
	fresh []int32
}

// A node is one symbol of a word.
type node struct {
	weight         int64 // the word's count
	symbol         symbol
	pair           pairID // this symbol and the next
	previous, next int32
}

const noNode = -1

func newLearner(counts *Counts) *learner {
	l := &learner{codes: new(Codes)}
	l.pairs.symbols = &l.codes.symbols
	l.irregular = irregularWords{codes: l.codes, pairs: &l.pairs, marks: map[pairID][]mark{}}

	size := 0
	for word := range counts.words.All() {
		size += utf8.RuneCount(word)
	}
	l.nodes, l.fresh = make([]node, 0, size), make([]int32, 0, size)
	l.places = make([]int32, 0, 2*size)

	var symbols []symbol
	for word, count := range counts.words.All() {
		symbols = l.spell(symbols[:0], word)
		if isIrregular(word) {
			l.irregular.add(symbols, count)
		} else {
			l.addWord(symbols, count)
		}
	}
	l.indexPlaces()
	l.pairs.start()
	return l
}

// spell appends the symbols that a word starts as.
func (l *learner) spell(symbols []symbol, word []byte) []symbol {
	for len(word) > 0 {
		key, width := characterKey(word)
		final := width == len(word)
		id, ok := l.characters.get(withFinal(key, final))
		if !ok {
			text := word[:width:width]
			if final {
				text = append(text, endOfWord...)
			}
			id = l.codes.symbols.Intern(text)
			l.characters.set(withFinal(key, final), id)
		}
		symbols, word = append(symbols, id), word[width:]
	}
	return symbols
}

func (l *learner) addWord(symbols []symbol, count int64) {
	previous := int32(noNode)
	for _, s := range symbols {
		at := int32(len(l.nodes))
		l.nodes = append(l.nodes, node{weight: count, symbol: s, pair: noPair, previous: previous, next: noNode})
		if previous != noNode {
			l.link(previous, at)
		}
		previous = at
	}
}

// link makes two nodes neighbours and counts their pair.
func (l *learner) link(left, right int32) {
	a, b := &l.nodes[left], &l.nodes[right]
	a.next, b.previous = right, left
	a.pair = l.pairs.intern(a.symbol, b.symbol)
	l.pairs.raise(a.pair, a.weight)
	l.pairs.all[a.pair].pending++
	l.fresh = append(l.fresh, left)
}

// unlink takes back the count of the pair that starts at a node.
func (l *learner) unlink(n *node) {
	if n.pair != noPair {
		l.pairs.lower(n.pair, n.weight)
		n.pair = noPair
	}
}

// mergeEverywhere goes from left to right, so that "a a a" becomes "aa a". It
// skips the places at which the pair no longer stands.
func (l *learner) mergeEverywhere(id pairID, result symbol) {
	run := l.pairs.all[id].places
	places := l.places[run.start:run.end]
	if !slices.IsSorted(places) { // as when text spells out "</w>", and a symbol is made twice
		slices.Sort(places)
	}
	for _, at := range places {
		first := &l.nodes[at]
		if first.pair != id {
			continue
		}
		second := &l.nodes[first.next]
		after := second.next
		l.unlink(second)
		first.symbol, first.pair, first.next = result, noPair, after
		if first.previous != noNode {
			l.unlink(&l.nodes[first.previous])
			l.link(first.previous, at)
		}
		if after != noNode {
			l.nodes[after].previous = at
			if l.nodes[after].pair != id { // or else it is merged next, and links back
				l.link(at, after)
			}
		}
	}
	l.indexPlaces()
}

// indexPlaces sorts the fresh places by pair, into one run for each.
func (l *learner) indexPlaces() {
	for _, at := range l.fresh {
		p := &l.pairs.all[l.nodes[at].pair]
		if p.pending > 0 {
			start := len(l.places)
			l.places = append(l.places, l.places[p.places.start:p.places.end]...)
			p.places = placeRun{uint32(start), uint32(len(l.places))}
			l.places = append(l.places, make([]int32, p.pending)...)
			p.pending = 0
		}
		l.places[p.places.end] = at
		p.places.end++
	}
	l.fresh = l.fresh[:0]
}
