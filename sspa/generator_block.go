package sspa

import (
	"cmp"
	"math/bits"
	"slices"

	"github.com/corpus/corpus/internal/yamlfile"
)

// endless stands for any count too large to reach.
const endless = 1 << 62

// A block is every way of taking one term from each of some decks for a shape's places. A shape is
// one block, unless relations split it into a block for each term that may meet only a few others.
type block struct {
	shape  *shape
	index  int // in Generator.blocks
	weight float64
	key    uint64
	wheels []wheel
	size   uint64 // the combinations, allowed or not
	// count is the number of allowed combinations or, where relations or rivals thin them, a bound on it.
	count uint64
}

// A wheel deals one place. Wheels are ordered from the largest deck to the smallest.
type wheel struct {
	place  int
	deck   []int32
	start  uint64 // where dealing begins in the deck
	period uint64 // the combinations of the wheels before this one
	cycle  uint64 // the periods after which stepping through the deck by one period returns to its start
}

// deal writes combination number j to terms. Over j it visits each combination once, and any run of rows uses each deck evenly.
//
// A wheel steps through its deck once in every window of len(deck) rows, at a rotation that is keyed on the window,
// so that it does not keep step with the other wheels. The rows after the last whole window of a period take up where
// those of the last period left off. Each further period shifts the wheel to a rotation that it has not yet had.
func (b *block) deal(j uint64, terms []int32) {
	for i := range b.wheels {
		w := &b.wheels[i]
		n := uint64(len(w.deck))
		within, periods := j%w.period, j/w.period%n
		rotation := w.start
		if window := within / n; window > 0 && (window+1)*n <= w.period {
			random := keyed(b.key+uint64(i), window)
			rotation = uint64(random.below(len(w.deck)))
		}
		terms[w.place] = w.deck[(within+rotation+periods*(w.period%n)+periods/w.cycle)%n]
	}
}

func product(a, b uint64) uint64 {
	if high, low := bits.Mul64(a, b); high == 0 {
		return min(low, endless)
	}
	return endless
}

func gcd(a, b uint64) uint64 {
	for b != 0 {
		a, b = b, a%b
	}
	return a
}

func (g *Generator) makeBlocks() error {
	var faults yamlfile.Findings
	counts := map[string]uint64{}
	narrowed := map[narrowing][]int32{}
	for _, f := range g.frames {
		for _, s := range f.shapes {
			for _, decks := range g.split(s, narrowed) {
				if b := g.newBlock(s, decks, counts); b.count > 0 {
					b.index, b.weight = len(g.blocks), b.weight/float64(len(f.shapes))
					f.blocks, g.blocks = append(f.blocks, b), append(g.blocks, b)
				}
			}
		}
		if len(f.blocks) == 0 && len(f.shapes) > 0 {
			faults = append(faults, g.at(f.Frame, "frame %q can make no sentence: %s has too few terms that may meet in it", f.ID, g.table.File))
		}
	}
	if len(g.blocks) == 0 {
		return faults.Err()
	}
	for _, fault := range faults {
		g.warnings = append(g.warnings, fault.Error())
	}
	g.stagger()
	return nil
}

func (g *Generator) newBlock(s *shape, decks [][]int32, counts map[string]uint64) *block {
	random := keyed(g.options.Seed, forBlock, uint64(len(g.blocks)))
	b := &block{shape: s, weight: 1, key: random.next(), size: 1}
	for place, deck := range decks {
		if len(deck) == 0 {
			return b
		}
		b.wheels = append(b.wheels, wheel{place: place, deck: deck})
	}
	slices.SortStableFunc(b.wheels, func(x, y wheel) int { return cmp.Compare(len(y.deck), len(x.deck)) })
	for i := range b.wheels {
		w, n := &b.wheels[i], uint64(len(b.wheels[i].deck))
		w.period, w.cycle = b.size, n/gcd(b.size, n)
		b.size = product(b.size, n)
	}
	if b.count = g.combinations(s, counts); s.related {
		anchor := s.anchor()
		b.count, b.weight = min(b.count, b.size), float64(len(decks[anchor]))/float64(len(s.pools[anchor].deck))
	}
	return b
}

// stagger starts the wheels that share a deck at points spaced by their rates, so that the first rows cover it between them.
func (g *Generator) stagger() {
	total, dealt := map[*pool]float64{}, map[*pool]float64{}
	eachWheel := func(visit func(w *wheel, p *pool, rate float64)) {
		for _, b := range g.blocks {
			for i := range b.wheels {
				visit(&b.wheels[i], b.shape.pools[b.wheels[i].place], float64(b.weight*b.shape.Frame.Weight))
			}
		}
	}
	eachWheel(func(_ *wheel, p *pool, rate float64) { total[p] += rate })
	eachWheel(func(w *wheel, p *pool, rate float64) {
		w.start = uint64(float64(dealt[p]/total[p]*float64(len(w.deck))) + 0.5)
		dealt[p] += rate
	})
}

// anchor returns the place that relations tie to the most others.
func (s *shape) anchor() (anchor int) {
	ties := func(p *pool) (count int) {
		count = 2 * s.relatedPlaces(p)
		if count > 0 && len(p.relatedTo) > 0 {
			count++
		}
		return count
	}
	for place, p := range s.pools {
		if ties(p) > ties(s.pools[anchor]) {
			anchor = place
		}
	}
	return anchor
}

type narrowing struct {
	term int32
	pool *pool
}

// split returns the decks of each of a shape's blocks. Without it, sparse relations would reject nearly every combination.
func (g *Generator) split(s *shape, narrowed map[narrowing][]int32) (blocks [][][]int32) {
	whole := make([][]int32, len(s.pools))
	for place, p := range s.pools {
		whole[place] = p.deck
	}
	if !s.related {
		return [][][]int32{whole}
	}
	anchor := s.anchor()
	var free []int32
	for i, id := range whole[anchor] {
		decks, narrow := slices.Clone(whole), false
		for place, p := range s.pools {
			if place != anchor && (p.relatedTo[g.terms[id].Category] || s.pools[anchor].relatedTo[p.category]) {
				decks[place] = g.narrow(narrowing{id, p}, narrowed)
				narrow = narrow || len(decks[place]) < len(p.deck)
			}
		}
		if decks[anchor] = whole[anchor][i : i+1]; narrow {
			blocks = append(blocks, decks)
		} else {
			free = append(free, id)
		}
	}
	whole[anchor] = free
	return append(blocks, whole)
}

// narrow returns the terms of a pool that a term may meet, or the whole deck if that is most of it.
func (g *Generator) narrow(key narrowing, known map[narrowing][]int32) []int32 {
	if deck, ok := known[key]; ok {
		return deck
	}
	var deck []int32
	for _, id := range key.pool.deck {
		if g.terms[key.term].MayMeet(g.terms[id].Term) {
			deck = append(deck, id)
		}
		if 4*len(deck) > len(key.pool.deck) {
			deck = key.pool.deck
			break
		}
	}
	known[key] = deck
	return deck
}
