package sspa

import (
	"cmp"
	"context"
	"errors"
	"fmt"
)

// A Search lets a critic steer the choices of a generator's rows. It is safe for concurrent use.
type Search struct {
	generator  *Generator
	critic     Critic
	options    searchSettings
	references [][]Token
	cases      [][]string // for each token of each reference
}

// NewSearch prepares a search. The references are Tibetan sentences whose style it aims at; with none, Eq. 16 has no alignment term.
func NewSearch(generator *Generator, critic Critic, references []string, options SearchOptions) (*Search, error) {
	if generator == nil || critic == nil {
		return nil, errors.New("a search needs a generator and a critic")
	}
	if err := options.Validate(); err != nil {
		return nil, err
	}
	s := &Search{generator: generator, critic: critic, options: options.resolve()}
	for _, reference := range references {
		s.addReference([]byte(reference))
	}
	return s, nil
}

// Rows searches from the rows numbered first up to end, and calls yield with each result in order. A result depends
// on its row alone, so two can share their best candidate: [Distinct] settles that.
func (s *Search) Rows(ctx context.Context, first, end int64, yield func(*SearchResult) error) error {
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

// score sends the samples that are waiting to the critic, as one batch.
func (s *Search) score(batch []*trial, gradients bool) error {
	var pairs []TokenPair
	for _, t := range batch {
		for _, waiting := range t.waiting {
			pairs = append(pairs, waiting.TokenPair)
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
			waiting.TokenPair, pairs = pairs[0], pairs[1:]
		}
		t.passes, t.waiting = t.passes+len(t.waiting), t.waiting[:0]
	}
	return nil
}
