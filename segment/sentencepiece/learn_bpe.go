package sentencepiece

import (
	"container/heap"
	"context"
	"slices"
)

// A mergeLearner joins the commonest pair of neighbouring symbols, again and again. Each join visits only that pair's places.
type mergeLearner struct {
	*corpus
	maxLength int32
	cells     []cell // by place in the text
	pairs     []pair
	places    []int32
	queue     pairQueue
	// lengths has each symbol's characters. The first symbols are the alphabet.
	lengths []int32

	// A pair gets all of its places while its newer symbol is made. born has those of the pairs from firstNew on.
	born     []occurrence
	firstNew int32
	// before and after find the new symbol's pairs by the other symbol. An entry below firstNew is out of date.
	before, after []int32
}

// A cell is a place in the text. If a symbol begins there, it has that symbol, its left neighbour and its pair with the right one.
type cell struct {
	symbol, previous, pair, segment int32
}

const none = -1

type pair struct {
	count int64
	// The learner's places has its own from start on. Some may be out of date.
	start, size, length int32
}

type occurrence struct{ pair, at int32 }

func learnMerges(ctx context.Context, c *corpus, size int, o LearnOptions) ([]Piece, error) {
	l := newMergeLearner(c, o.MaxLength)
	var pieces []Piece
	made := map[string]bool{}
	for merges := size - len(c.alphabet); len(pieces) < merges && len(l.queue) > 0; {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		id, isBest := l.pop()
		if !isBest {
			continue
		}
		// A model has only pieces, so a second way to make one adds nothing.
		at := l.places[l.pairs[id].start]
		if text := c.spell(c.text[at : at+l.pairs[id].length]...); !made[string(text)] {
			made[string(text)], pieces = true, append(pieces, Piece{text, -float32(len(pieces)), Normal})
			if l.join(id); len(pieces)%256 == 0 {
				o.Progress(float64(len(pieces)) / float64(merges))
			}
		}
	}
	for place := range c.alphabet {
		pieces = append(pieces, Piece{c.spell(int32(place)), -float32(len(pieces)), Normal})
	}
	return pieces, nil
}

func newMergeLearner(c *corpus, maxLength int) *mergeLearner {
	l := &mergeLearner{corpus: c, maxLength: int32(maxLength), cells: make([]cell, len(c.text)), born: make([]occurrence, 0, len(c.text))}
	l.lengths = slices.Repeat([]int32{1}, len(c.alphabet))
	l.before, l.after = slices.Repeat([]int32{none}, len(c.alphabet)), slices.Repeat([]int32{none}, len(c.alphabet))
	l.pairs, l.places = make([]pair, 0, len(c.text)/3), make([]int32, 0, 3*len(c.text))
	ids := map[uint64]int32{}
	for segment := range int32(len(c.counts)) {
		previous := int32(none)
		for at := c.starts[segment]; at < c.starts[segment+1]; previous, at = at, at+1 {
			l.cells[at] = cell{symbol: c.text[at], previous: previous, pair: none, segment: segment}
			if previous == none || c.text[at] < 0 {
				continue
			}
			key := uint64(c.text[previous])<<32 | uint64(c.text[at])
			id, known := ids[key]
			if !known {
				id = none
			}
			if l.add(&id, previous, 2, c.counts[segment]); !known {
				ids[key] = id
			}
		}
	}
	l.enqueueNew()
	return l
}

// add counts a pair at a place, and gives it an id if it has no new one.
func (l *mergeLearner) add(id *int32, at, length int32, count int64) {
	if l.cells[at].pair = none; length > l.maxLength {
		return
	}
	if *id < l.firstNew {
		*id, l.pairs = int32(len(l.pairs)), append(l.pairs, pair{length: length})
	}
	p := &l.pairs[*id]
	p.count, p.size = p.count+count, p.size+1
	l.cells[at].pair, l.born = *id, append(l.born, occurrence{*id, at})
}

func (l *mergeLearner) remove(at int32, count int64) {
	if c := &l.cells[at]; c.pair != none {
		l.pairs[c.pair].count -= count
		c.pair = none
	}
}

// enqueueNew gives the new pairs their lists of places, and queues them.
func (l *mergeLearner) enqueueNew() {
	end := int32(len(l.places))
	l.places = append(l.places, make([]int32, len(l.born))...)
	for id := l.firstNew; int(id) < len(l.pairs); id++ {
		p := &l.pairs[id]
		if end += p.size; p.count > 0 {
			l.queue = append(l.queue, queued{p.count, p.length, id})
			heap.Fix(&l.queue, len(l.queue)-1)
		}
		p.start = end
	}
	for _, o := range slices.Backward(l.born) {
		p := &l.pairs[o.pair]
		p.start--
		l.places[p.start] = o.at
	}
	l.born, l.firstNew = l.born[:0], int32(len(l.pairs))
}

// pop takes the first pair of the queue if its count still holds. Counts only fall, so it is then the commonest.
func (l *mergeLearner) pop() (id int32, isBest bool) {
	first := l.queue[0]
	count := l.pairs[first.id].count
	if count == first.count || count == 0 {
		heap.Pop(&l.queue)
	} else {
		l.queue[0].count = count
		heap.Fix(&l.queue, 0)
	}
	return first.id, count == first.count
}

func (l *mergeLearner) join(id int32) {
	symbol, length := int32(len(l.lengths)), l.pairs[id].length
	l.lengths, l.before, l.after = append(l.lengths, length), append(l.before, none), append(l.after, none)
	for _, at := range l.places[l.pairs[id].start:][:l.pairs[id].size] {
		left := &l.cells[at]
		if left.pair != id {
			continue
		}
		count := l.counts[left.segment]
		l.remove(at+l.lengths[left.symbol], count)
		left.symbol, left.pair = symbol, none
		if left.previous != none {
			other := l.cells[left.previous].symbol
			l.remove(left.previous, count)
			l.add(&l.before[other], left.previous, l.lengths[other]+length, count)
		}
		if next := &l.cells[at+length]; next.symbol >= 0 {
			next.previous = at
			l.add(&l.after[next.symbol], at, length+l.lengths[next.symbol], count)
		}
	}
	l.pairs[id] = pair{}
	l.enqueueNew()
}

// A pairQueue is a heap with the commonest pair first, and of equal ones the shortest and then the oldest.
type pairQueue []queued

type queued struct {
	count      int64
	length, id int32
}

func (q pairQueue) Len() int      { return len(q) }
func (q pairQueue) Swap(i, j int) { q[i], q[j] = q[j], q[i] }
func (q *pairQueue) Push(x any)   { *q = append(*q, x.(queued)) }

func (q pairQueue) Less(i, j int) bool {
	a, b := q[i], q[j]
	return a.count > b.count || a.count == b.count && (a.length < b.length || a.length == b.length && a.id < b.id)
}

func (q *pairQueue) Pop() any {
	last := (*q)[len(*q)-1]
	*q = (*q)[:len(*q)-1]
	return last
}
