package classifier

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/zeebo/xxh3"

	"github.com/corpus/corpus/align"
)

// MinPairs is the least number of distinct pairs to learn from.
const MinPairs = 500

// TooFewError says that a corpus has fewer than [MinPairs] distinct pairs that can be aligned.
type TooFewError struct{ Pairs int }

func (e *TooFewError) Error() string {
	return fmt.Sprintf("%d distinct pairs of sentences are too few to learn from: it takes %d", e.Pairs, MinPairs)
}

// Train learns a classifier from a sample of a corpus. The number of workers, by default one for each core, never changes it.
func Train(ctx context.Context, sample *Sample, workers int) (*Model, error) {
	sample.trim()
	t := trainer{rows: sample.rows, workers: cmp.Or(max(workers, 0), runtime.GOMAXPROCS(0))}
	pairs := t.choose(ctx, budget(sample))
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	if len(pairs) < MinPairs {
		return nil, &TooFewError{len(pairs)}
	}
	if err := t.align(ctx, pairs); err != nil {
		return nil, err
	}
	m := &Model{lexicon: t.learnLexicon(ctx, pairs)}
	examples := t.examples(ctx, m.lexicon)
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	m.network, examples = fitAroundSlips(examples)
	m.calibrate(examples, t.rows)
	return m, nil
}

// budget is how many possible links to weigh in aligning. It grows with the corpus, so that learning stays a part of the whole time.
func budget(s *Sample) int { return min(max(130*s.added, 16_000_000), 200_000_000) }

type trainer struct {
	rows    []row
	workers int
}

// each calls the functions that start returns, one for each worker, for all numbers below n, unless ctx ends.
func (t *trainer) each(ctx context.Context, n int, start func() func(i int)) {
	var next atomic.Int64
	var group sync.WaitGroup
	for range min(t.workers, n/256+1) {
		group.Go(func() {
			do := start()
			for i := int(next.Add(1)) - 1; i < n && ctx.Err() == nil; i = int(next.Add(1)) - 1 {
				do(i)
			}
		})
	}
	group.Wait()
}

// choose picks the pairs to align. Aligning costs the product of a pair's lengths, so where the budget for the sum of
// those products is short, it favours short pairs.
func (t *trainer) choose(ctx context.Context, budget int) []aligned {
	type candidate struct {
		row, cells int
		rank       float64
	}
	candidates := make([]candidate, len(t.rows))
	t.each(ctx, len(t.rows), func() func(int) {
		var spans [2][]align.Span
		return func(n int) {
			for side, text := range t.rows[n].texts {
				spans[side] = align.Words(spans[side][:0], text)
			}
			if cells := len(spans[0]) * len(spans[1]); max(len(spans[0]), len(spans[1])) <= math.MaxUint8 {
				candidates[n] = candidate{n, cells, float64(n) * math.Pow(float64(cells+100), 0.7)}
			}
		}
	})
	candidates = slices.DeleteFunc(candidates, func(c candidate) bool { return c.cells == 0 })
	slices.SortFunc(candidates, func(a, b candidate) int { return cmp.Or(cmp.Compare(a.rank, b.rank), cmp.Compare(a.row, b.row)) })
	var pairs []aligned
	uses := [2]map[uint64]int{{}, {}}
	for _, c := range candidates {
		r := &t.rows[c.row]
		source, target := xxh3.Hash(r.texts[0]), xxh3.Hash(r.texts[1])
		// All pairs that share a text are left out when it is judged, so there must be few.
		if uses[0][source] >= 3 || uses[1][target] >= 3 {
			continue
		}
		if budget -= c.cells + 100; budget < 0 && len(pairs) >= 4*MinPairs {
			break
		}
		uses[0][source]++
		uses[1][target]++
		pairs = append(pairs, aligned{row: r})
	}
	return pairs
}

// taught is how many pairs the aligner learns from. Aligning the rest costs a third as much, and adds as many words.
func taught(pairs int) int { return min(pairs, max(5000, pairs/4)) }

func (t *trainer) align(ctx context.Context, pairs []aligned) error {
	model, err := align.Train(ctx, func(yield func(align.Pair, error) bool) {
		for _, p := range pairs[:taught(len(pairs))] {
			if !yield(align.Pair{Source: p.texts[0], Target: p.texts[1]}, nil) {
				return
			}
		}
	}, align.Options{Workers: t.workers})
	if err != nil {
		return err
	}
	t.each(ctx, len(pairs), func() func(int) {
		aligner := model.NewAligner()
		var links []wordLink
		return func(n int) {
			alignment := aligner.Align(pairs[n].texts[0], pairs[n].texts[1])
			links = links[:0]
			for i := range alignment.Source {
				for j := range alignment.Target {
					if p := alignment.Probability(i, j); p > 0.3 {
						links = append(links, wordLink{uint8(i), uint8(j), p})
					}
				}
			}
			pairs[n].links = slices.Clone(links)
		}
	})
	return ctx.Err()
}

// examples describes some rows, and a copy of each with each fault.
func (t *trainer) examples(ctx context.Context, l *lexicon) []example {
	rows := min(len(t.rows), 5000)
	examples := make([]example, rows*(faults+1))
	t.each(ctx, len(examples), func() func(int) {
		x, source := newExtractor(l), rand.NewPCG(0, 0)
		random := rand.New(source)
		return func(n int) {
			e := &examples[n]
			e.row, e.fault = n/(faults+1)*len(t.rows)/rows, Fault(n%(faults+1))
			source.Seed(t.rows[e.row].hash, uint64(e.fault))
			texts, origins, ok := corrupt(t.rows, e.row, e.fault, random)
			e.usable = ok && x.extract(&e.features, texts, origins)
		}
	})
	return slices.DeleteFunc(examples, func(e example) bool { return !e.usable })
}
