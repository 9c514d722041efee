package main

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/corpus/corpus/internal/english"
	"github.com/corpus/corpus/internal/lines"
	"github.com/corpus/corpus/sspa"
	"github.com/corpus/corpus/terminology"
)

type pair struct {
	bo, en, frame string
	terms         []*terminology.Term
	modifiers     int
}

func pairOf(row *sspa.Row) pair {
	p := pair{bo: string(row.Tibetan), en: string(row.English), frame: row.Frame, terms: slices.Clone(row.Terms)}
	for i := range row.Terms {
		if modifier, _ := row.Modifier(i); modifier != "" {
			p.modifiers++
		}
	}
	return p
}

// An outcome is a search's pairs, with its passes and wall time for each.
type outcome struct {
	pairs                []pair
	passes, milliseconds float64
}

// readDomain splits the domain's sentences as the paper does, 400 to 50 to 50.
func (s *study) readDomain(path, split string) error {
	text, err := lines.ReadFile(path)
	if err != nil {
		return err
	}
	var sentences []string
	for line := range strings.Lines(string(text)) {
		sentence, _, _ := strings.Cut(line, "\t")
		sentences = append(sentences, sentence)
	}
	slices.Sort(sentences)
	if sentences = slices.Compact(sentences); len(sentences) < 500 {
		return fmt.Errorf("%s has fewer than 500 sentences", path)
	}
	rand.New(rand.NewPCG(1, 1)).Shuffle(len(sentences), func(i, j int) { sentences[i], sentences[j] = sentences[j], sentences[i] })
	switch s.reference = sentences[:400]; split {
	case "valid":
		s.held, s.options.Seed = sentences[400:450], 1
	case "test":
		s.held, s.options.Seed = sentences[450:500], 2
	default:
		return errors.New("-split is valid or test")
	}
	return nil
}

func collect(ctx context.Context, generator *sspa.Generator, rows int64) (pairs []pair, err error) {
	err = generator.Rows(ctx, 0, rows, func(row *sspa.Row) error {
		pairs = append(pairs, pairOf(row))
		return nil
	})
	return pairs, err
}

func (s *study) search(ctx context.Context, generator *sspa.Generator, settings sspa.SearchOptions) (outcome, error) {
	search, err := sspa.NewSearch(generator, s.critic, s.reference, settings)
	if err != nil {
		return outcome{}, err
	}
	started := time.Now()
	results := make([]*sspa.SearchResult, s.rows)
	var tasks errgroup.Group
	tasks.SetLimit(s.workers)
	for first := int64(0); first < s.rows; first += int64(settings.Batch) {
		tasks.Go(func() error {
			return search.Rows(ctx, first, min(first+int64(settings.Batch), s.rows), func(result *sspa.SearchResult) error {
				results[result.Candidates[0].Number] = result
				return nil
			})
		})
	}
	if err := tasks.Wait(); err != nil {
		return outcome{}, err
	}
	found := outcome{milliseconds: 1000 * time.Since(started).Seconds() / float64(s.rows)}
	for i, chosen := range sspa.Distinct(results) {
		found.pairs = append(found.pairs, pairOf(&chosen.Row))
		found.passes += float64(results[i].Passes) / float64(s.rows)
	}
	return found, nil
}

// dealAgain returns unguided pairs with the same frames and term counts: it shuffles each category's terms among
// the places that hold them, and lets the generator word them.
func (s *study) dealAgain(ctx context.Context, pairs []pair, seed uint64) (control []pair, err error) {
	random := rand.New(rand.NewPCG(seed, 3))
	lists := make([][]*terminology.Term, len(pairs))
	type place struct{ row, index int }
	places := map[string][]place{}
	for row, p := range pairs {
		lists[row] = slices.Clone(p.terms)
		for index, term := range p.terms {
			places[term.Category] = append(places[term.Category], place{row, index})
		}
	}
	const sweeps = 4
	for _, category := range slices.Repeat(s.terms.Categories(), sweeps) {
		for _, a := range places[category] {
			b := places[category][random.IntN(len(places[category]))]
			x, y := &lists[a.row][a.index], &lists[b.row][b.index]
			if *x, *y = *y, *x; clashes(lists[a.row]) || clashes(lists[b.row]) {
				*x, *y = *y, *x
			}
		}
	}
	for row, p := range pairs {
		generator, err := s.filler(p.frame, lists[row], random.Uint64())
		if err != nil {
			return nil, err
		}
		filled, err := collect(ctx, generator, 1)
		if err != nil {
			return nil, err
		}
		control = append(control, filled...)
	}
	return control, nil
}

// filler returns a generator whose one row is these terms in this frame.
func (s *study) filler(frame string, terms []*terminology.Term, seed uint64) (*sspa.Generator, error) {
	options := sspa.GeneratorOptions{Seed: seed, Transforms: s.options.Transforms, Lists: []sspa.List{{Terms: terms}}}
	for _, other := range s.frames.Frames {
		if other.ID != frame {
			options.LeaveOut = append(options.LeaveOut, other.ID)
		}
	}
	return sspa.NewGenerator(s.frames, s.terms, options)
}

// clashes reports whether two of the terms have one spelling or gloss.
func clashes(terms []*terminology.Term) bool {
	for i, a := range terms {
		for _, b := range terms[:i] {
			if a.Tibetan == b.Tibetan || strings.EqualFold(english.Singular(a.English), english.Singular(b.English)) {
				return true
			}
		}
	}
	return false
}
