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
		p, known := l.pairs.all[best], l.codes.symbols.Len()
		result := l.codes.add(p.left, p.right)
		l.pairs.beginMerge(result, int(result) >= known)
		l.mergeEverywhere(best, result)
		l.irregular.merge(best, result)
		l.pairs.finishMerge(best, step)
	}
	return l.codes
}

// A learner keeps the distinct words end to end, and for every pair a list of
// the places where it stands. A merge visits those places alone, so its cost
// does not depend on how long the words are.
type learner struct {
	codes      *Codes
	characters intMap
	pairs      pairTable
	cells      []cell
	weights    []int64 // the distinct counts of words
	irregular  irregularWords

	// places holds runs of cell numbers, to which pair.places points.
	places []uint32
	// fresh lists the places that have gained a pair since indexPlaces last ran.
	fresh []uint32
}

// A cell stands for one character of a word. Learning waits mostly on memory,
// so a cell is small: its symbol is known only from its pair.
type cell struct {
	// pair is the symbol that starts here and the next. It is noPair inside a
	// symbol and at a word's last.
	pair pairID
	// width is the number of cells in the symbol, at its first and its last.
	width  uint32
	weight uint32 // in learner.weights
}

func newLearner(counts *Counts) *learner {
	l := &learner{codes: new(Codes)}
	l.irregular = irregularWords{codes: l.codes, pairs: &l.pairs, marks: map[pairID][]mark{}}

	size := 1
	for word := range counts.words.All() {
		size += utf8.RuneCount(word)
	}
	l.pairs = pairTable{symbols: &l.codes.symbols, newest: unknownSymbol, all: make([]pair, 0, size/4)}
	// A first cell of no word spares a test when looking left.
	l.cells = append(make([]cell, 0, size), cell{pair: noPair, width: 1})
	l.fresh = make([]uint32, 0, size)
	l.places = make([]uint32, 0, 5*size/2)

	var symbols []symbol
	var weights intMap
	for word, count := range counts.words.All() {
		symbols = l.spell(symbols[:0], word)
		if isIrregular(word) {
			l.irregular.add(symbols, count)
			continue
		}
		weight, ok := weights.get(uint64(count))
		if !ok {
			weight, l.weights = uint32(len(l.weights)), append(l.weights, count)
			weights.set(uint64(count), weight)
		}
		for i := range symbols {
			l.cells = append(l.cells, cell{pair: noPair, width: 1, weight: weight})
			if i+1 < len(symbols) {
				l.link(uint32(len(l.cells)-1), symbols[i], symbols[i+1])
			}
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

// link counts a pair that now starts at a cell.
func (l *learner) link(at uint32, left, right symbol) {
	c := &l.cells[at]
	c.pair = l.pairs.intern(left, right)
	l.pairs.raise(c.pair, l.weights[c.weight])
	l.pairs.all[c.pair].pending++
	l.fresh = append(l.fresh, at)
}

// unlink takes back the count of the pair that starts at a cell, and returns it.
func (l *learner) unlink(c *cell) *pair {
	id := c.pair
	c.pair = noPair
	l.pairs.lower(id, l.weights[c.weight])
	return &l.pairs.all[id]
}

// mergeEverywhere goes from left to right, so that "a a a" becomes "aa a".
func (l *learner) mergeEverywhere(id pairID, result symbol) {
	cells := l.cells
	var waiting uint32 // a result whose right neighbour is about to be merged too
	for _, at := range l.currentPlaces(id) {
		first := &cells[at]
		if first.pair != id {
			continue
		}
		second := &cells[at+first.width]
		width := first.width + second.width
		first.pair, first.width, cells[at+width-1].width = noPair, width, width

		if before := at - cells[at-1].width; cells[before].pair != noPair {
			l.link(before, l.unlink(&cells[before]).left, result)
		} else if waiting != 0 {
			l.link(waiting, result, result)
		}
		if waiting = 0; second.pair != noPair {
			if right := l.unlink(second).right; cells[at+width].pair == id {
				waiting = at
			} else {
				l.link(at, result, right)
			}
		}
	}
	l.indexPlaces()
}

// currentPlaces uses up a pair's run, and returns in order the places at which
// it still stands. Its short loop lets the cache misses of a merge overlap.
func (l *learner) currentPlaces(id pairID) []uint32 {
	run := &l.pairs.all[id].places
	places, cells, n := l.places[run.start:run.end], l.cells, 0
	*run = placeRun{}
	for _, at := range places {
		if places[n] = at; cells[at].pair == id {
			n++
		}
	}
	if places = places[:n]; !slices.IsSorted(places) {
		slices.Sort(places) // text has spelt out "</w>", and so a symbol was made twice
	}
	return places
}

// indexPlaces sorts the fresh places by pair, into one run for each.
func (l *learner) indexPlaces() {
	for _, at := range l.fresh {
		p := &l.pairs.all[l.cells[at].pair]
		if p.pending > 0 {
			start := len(l.places)
			l.places = append(l.places, l.places[p.places.start:p.places.end]...)
			p.places = placeRun{uint32(start), uint32(len(l.places))}
			l.places = append(l.places, make([]uint32, p.pending)...)
			p.pending = 0
		}
		l.places[p.places.end] = at
		p.places.end++
	}
	l.fresh = l.fresh[:0]
}
