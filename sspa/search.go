package sspa

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
)

// SearchOptions are the settings of Algorithm 2. Start from [DefaultSearch].
type SearchOptions struct {
	// Rounds of Steps each are the paper's outer and inner iterations.
	Rounds, Steps int
	// Batch is the number of rows whose samples go to the critic together.
	Batch int
	// Candidates is the number of terms that a free place chooses from, at most 64.
	Candidates int
	// Rate is η, the step size.
	Rate float64
	// Annealing sets the temperature of round i to max(MinTemperature, Annealing^i).
	Annealing, MinTemperature float64
	// Bound limits each coordinate of δ in the first round, and shrinks to half of that by the last.
	Bound float64
	// Decay is λ₂, the weight of δ's squared length.
	Decay float64
	// Alignment is γ, the weight of Eq. 7. Syntactic and Semantic are its α and β, and Scales its pooling widths.
	Alignment, Syntactic, Semantic float64
	Scales                         []int
	// FixedWeights keeps λ of Eq. 6 at 1. Otherwise it grows with each round, from structure towards meaning.
	FixedWeights bool
	// SourceGradient weighs the straight-through gradient at the Tibetan embeddings,
	// and TargetGradient the score-function estimate that also sees the English change with each choice.
	SourceGradient, TargetGradient float64
	// NoExpectation drops the transformed sample from Eq. 16.
	NoExpectation bool
	// NoMemo scores a repeated sample again. The result is the same, and slower.
	NoMemo bool
	// BestOf, if it is set, ranks that many random samples in place of searching. It is the baseline.
	BestOf int
}

// DefaultSearch returns the paper's settings, and tuned ones where it gives none.
func DefaultSearch() SearchOptions {
	return SearchOptions{
		Rounds: 5, Steps: 10, Batch: 32, Candidates: 16,
		Rate: 0.5, Annealing: 0.95, MinTemperature: 0.2, Bound: 24, Decay: 0.001,
		Alignment: 0.5, Syntactic: 0.5, Semantic: 0.5, Scales: []int{1, 2, 4, 8},
		SourceGradient: 1, TargetGradient: 1,
	}
}

// A Search lets a critic steer the choices of a generator's rows. It is safe for concurrent use.
type Search struct {
	generator  *Generator
	critic     Critic
	options    SearchOptions
	references [][]Token
	cases      [][]string // for each token of each reference
}

// A Result is the outcome of one row's search.
type Result struct {
	// Candidates are the best pairs found, best first. The last is always the unguided row, and none has a higher Loss.
	Candidates []Candidate
	// Passes counts the pairs that the critic scored.
	Passes int
}

// A Candidate is a pair with the critic's loss, in nats for each English token.
type Candidate struct {
	Row
	Loss float32
}

// NewSearch prepares a search. The references are Tibetan sentences whose style it aims at; with none, Eq. 16 has no alignment term.
func NewSearch(generator *Generator, critic Critic, references []string, options SearchOptions) (*Search, error) {
	if min(options.Rounds, options.Steps, options.Batch, options.Candidates) < 1 || options.Candidates > 64 ||
		options.MinTemperature <= 0 || slices.ContainsFunc(options.Scales, func(scale int) bool { return scale < 1 }) {
		return nil, errors.New("a search needs positive rounds, steps, batch, temperature and scales, and from 1 to 64 candidates")
	}
	s := &Search{generator: generator, critic: critic, options: options}
	for _, reference := range references {
		s.addReference([]byte(reference))
	}
	return s, nil
}

// Rows searches from the rows numbered first up to end, and calls yield with each result in order. A result depends
// on its row alone, so two can share their best candidate: a [Merge] keeps them distinct.
func (s *Search) Rows(ctx context.Context, first, end int64, yield func(*Result) error) error {
	d := dealer{Generator: s.generator}
	var batch []*trial
	return d.rows(ctx, first, end, func() error {
		if batch = append(batch, s.newTrial(&d)); len(batch) < s.options.Batch && d.row.Number < end-1 {
			return nil
		}
		if err := s.run(ctx, batch); err != nil {
			return fmt.Errorf("rows %d to %d: %w", d.row.Number-int64(len(batch))+1, d.row.Number, err)
		}
		for _, t := range batch {
			if err := yield(t.result()); err != nil {
				return err
			}
		}
		batch = nil
		return nil
	})
}

func (s *Search) run(ctx context.Context, batch []*trial) error {
	each := func(gradients bool, propose func(*trial)) error {
		for _, t := range batch {
			propose(t)
		}
		return cmp.Or(ctx.Err(), s.score(batch, gradients))
	}
	o := s.options
	if err := each(o.BestOf == 0, func(*trial) {}); err != nil {
		return err
	}
	for range o.BestOf {
		if err := each(false, (*trial).sampleAtRandom); err != nil {
			return err
		}
	}
	if o.BestOf > 0 {
		return nil
	}
	for i := range o.Rounds {
		round := o.round(i)
		for range o.Steps {
			if err := each(true, func(t *trial) { t.forward(round) }); err != nil {
				return err
			}
			for _, t := range batch {
				t.backward(round)
			}
		}
	}
	return each(false, (*trial).decode)
}

// A round holds the settings that change from one outer iteration to the next.
type round struct{ temperature, bound, lambda float64 }

func (o SearchOptions) round(i int) round {
	done := float64(i) / float64(max(o.Rounds-1, 1))
	r := round{temperature: max(o.MinTemperature, math.Pow(o.Annealing, float64(i))), bound: o.Bound * (1 - done/2), lambda: 0.5 + done}
	if o.FixedWeights {
		r.lambda = 1
	}
	return r
}

// score sends the samples that are waiting to the critic, as one batch.
func (s *Search) score(batch []*trial, gradients bool) error {
	var pairs []Pair
	for _, t := range batch {
		for _, waiting := range t.waiting {
			pairs = append(pairs, waiting.Pair)
		}
	}
	if len(pairs) == 0 {
		return nil
	}
	if err := s.critic.Score(pairs, gradients); err != nil {
		return err
	}
	for _, t := range batch {
		for _, waiting := range t.waiting {
			waiting.Pair, pairs = pairs[0], pairs[1:]
		}
		t.passes, t.waiting = t.passes+len(t.waiting), t.waiting[:0]
	}
	return nil
}

// result ranks what the trial has seen by the critic's loss plus the alignment term.
func (t *trial) result() *Result {
	const kept = 7
	last := t.options.round(t.options.Rounds - 1)
	for _, seen := range t.seen {
		seen.objective = float64(seen.Loss) + t.align(seen, last, false)
	}
	start := t.seen[0]
	better := slices.DeleteFunc(slices.Clone(t.seen), func(s *sample) bool { return s.objective >= start.objective || s.Loss > start.Loss })
	slices.SortStableFunc(better, func(a, b *sample) int { return cmp.Compare(a.objective, b.objective) })
	result := &Result{Passes: t.passes}
	for _, s := range append(better[:min(len(better), kept)], start) {
		result.Candidates = append(result.Candidates, Candidate{Row: s.row, Loss: s.Loss})
	}
	return result
}
