package score

import (
	"math"
	"slices"
)

const (
	beamWidth   = 25
	unreachable = math.MaxInt32 / 2
)

// lattice is the table of edit costs between two sentences, within a band around its diagonal. Cell (i, j) stands
// after i words of the hypothesis and j of the reference. It keeps both the cost of reaching each cell and the cost
// of finishing from it, so a shift is priced by redoing only the rows that it changes.
type lattice struct {
	hypothesis, reference []uint32
	bands                 []band
	reaching, finishing   []int32
	canFinish             bool // whether finishing is up to date
	scratch               [2][]int32

	// The cheapest alignment: which words of the hypothesis are wrong, which of the reference are missed,
	// and how many of the hypothesis are consumed with the first j of the reference.
	wrong, missed []bool
	consumed      []int
}

// band is the columns from first to before end, of one row, whose cells are stored from offset.
type band struct{ first, end, offset int }

// row is the costs of one band.
type row struct {
	first int
	costs []int32
}

func (r row) at(column int) int32 {
	if i := uint(column - r.first); i < uint(len(r.costs)) {
		return r.costs[i]
	}
	return unreachable
}

func (l *lattice) row(costs []int32, i int) row {
	b := l.bands[i]
	return row{b.first, costs[b.offset : b.offset+b.end-b.first]}
}

func resized[T any](values []T, n int) []T { return slices.Grow(values[:0], n)[:n] }

// reset takes a copy of the hypothesis. Neither sentence may be empty.
func (l *lattice) reset(hypothesis, reference []uint32) {
	n, m := len(hypothesis), len(reference)
	l.hypothesis, l.reference, l.bands = append(l.hypothesis[:0], hypothesis...), reference, l.bands[:0]
	slope, width, cells := float64(m)/float64(n), beamWidth, 0
	if slope/2 > beamWidth {
		// Otherwise one row's band might not touch the next.
		width = int(math.Ceil(slope/2 + beamWidth))
	}
	for i := range n + 1 {
		diagonal := int(float64(i) * slope)
		b := band{max(0, diagonal-width), min(m+1, diagonal+width), cells}
		if i == 0 || i == n {
			b.end = m + 1
		}
		l.bands, cells = append(l.bands, b), cells+b.end-b.first
	}
	l.reaching, l.finishing = resized(l.reaching, cells), resized(l.finishing, cells)
	l.scratch = [2][]int32{resized(l.scratch[0], m+1), resized(l.scratch[1], m+1)}
	l.wrong, l.missed, l.consumed = resized(l.wrong, n), resized(l.missed, m), resized(l.consumed, m+1)
	for j := range m + 1 {
		l.reaching[j] = int32(j)
	}
}

// differs is the cost of aligning a word with the one at a place in the reference, which may lie outside it.
func (l *lattice) differs(word uint32, place int) int32 {
	if uint(place) < uint(len(l.reference)) && l.reference[place] == word {
		return 0
	}
	return 1
}

// advance fills a row from the one above it.
func (l *lattice) advance(next, above row, word uint32) {
	left, corner := int32(unreachable), above.at(next.first-1)
	for i := range next.costs {
		up := above.at(next.first + i)
		left = min(corner+l.differs(word, next.first+i-1), up+1, left+1)
		next.costs[i], corner = left, up
	}
}

// align returns the edit distance and records the alignment. Ties prefer a substitution, then a surplus word.
func (l *lattice) align() int {
	for i, word := range l.hypothesis {
		l.advance(l.row(l.reaching, i+1), l.row(l.reaching, i), word)
	}
	l.canFinish = false
	i, j := len(l.hypothesis), len(l.reference)
	total := l.row(l.reaching, i).at(j)
	for i > 0 || j > 0 {
		cost, above := l.row(l.reaching, i).at(j), row{}
		if i > 0 {
			above = l.row(l.reaching, i-1)
		}
		switch {
		case i > 0 && cost == above.at(j-1)+l.differs(l.hypothesis[i-1], j-1):
			changed := cost != above.at(j-1)
			l.wrong[i-1], l.missed[j-1], l.consumed[j] = changed, changed, i
			i, j = i-1, j-1
		case cost == above.at(j)+1:
			l.wrong[i-1] = true
			i--
		default:
			l.missed[j-1], l.consumed[j] = true, i
			j--
		}
	}
	return int(total)
}

func (l *lattice) fillFinishing() {
	below := l.row(l.finishing, len(l.hypothesis))
	for i := range below.costs {
		below.costs[i] = int32(len(below.costs) - 1 - i)
	}
	for i, word := range slices.Backward(l.hypothesis) {
		current := l.row(l.finishing, i)
		right, corner := int32(unreachable), below.at(current.first+len(current.costs))
		for k := len(current.costs) - 1; k >= 0; k-- {
			down := below.at(current.first + k)
			right = min(corner+l.differs(word, current.first+k), down+1, right+1)
			current.costs[k], corner = right, down
		}
		below = current
	}
	l.canFinish = true
}

// costWith returns the edit distance that the hypothesis would have with other words from some place on.
func (l *lattice) costWith(from int, words []uint32) int {
	if !l.canFinish {
		l.fillFinishing()
	}
	current := l.row(l.reaching, from)
	for k, word := range words {
		b := l.bands[from+k+1]
		next := row{b.first, l.scratch[k%2][:b.end-b.first]}
		l.advance(next, current, word)
		current = next
	}
	cheapest := unreachable
	for k, rest := range l.row(l.finishing, from+len(words)).costs {
		cheapest = min(cheapest, int(current.costs[k])+int(rest))
	}
	return cheapest
}
