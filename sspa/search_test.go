package sspa_test

import (
	"context"
	"errors"
	"fmt"
	"hash/fnv"
	"math"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/corpus/corpus/sspa"
)

// A linearCritic's loss is the mean of its source tokens' first coordinates. It ignores the English, and its gradient is exact.
type linearCritic struct {
	token *regexp.Regexp
	err   error
}

const linearDim = 24

func newLinearCritic() *linearCritic { return &linearCritic{token: regexp.MustCompile(`[^་། ]+`)} }

func (c *linearCritic) AppendSource(dst []sspa.Token, text []byte) []sspa.Token {
	for _, at := range c.token.FindAllIndex(text, -1) {
		hash := fnv.New32a()
		_, _ = hash.Write(text[at[0]:at[1]])
		dst = append(dst, sspa.Token{ID: int32(hash.Sum32() % 100_003), Start: int32(at[0]), End: int32(at[1])})
	}
	return dst
}

func (c *linearCritic) AppendTarget(dst []sspa.Token, _ []byte) []sspa.Token {
	return append(dst, sspa.Token{})
}
func (c *linearCritic) Dim() int       { return linearDim }
func (c *linearCritic) MaxTokens() int { return 200 }
func (c *linearCritic) Close() error   { return nil }

func (c *linearCritic) Embedding(id int32) []float32 {
	vector := make([]float32, linearDim)
	for i := range vector {
		vector[i] = 10 * float32(math.Sin(float64(id)*float64(i+1)))
	}
	return vector
}

func (c *linearCritic) loss(source []sspa.Token) (loss float32) {
	for _, token := range source {
		loss += c.Embedding(token.ID)[0] / float32(len(source))
	}
	return loss
}

func (c *linearCritic) Score(batch []sspa.Pair, gradients bool) error {
	for i := range batch {
		pair := &batch[i]
		if pair.Loss = c.loss(pair.Source); gradients {
			pair.Gradient = make([]float32, len(pair.Source)*linearDim)
			for token := range pair.Source {
				pair.Gradient[token*linearDim] = 1 / float32(len(pair.Source))
			}
		}
	}
	return c.err
}

func searchRows(t *testing.T, g *sspa.Generator, options sspa.SearchOptions, first, end int64, references ...string) (results []*sspa.Result) {
	t.Helper()
	search, err := sspa.NewSearch(g, newLinearCritic(), references, options)
	if err == nil {
		err = search.Rows(t.Context(), first, end, func(result *sspa.Result) error { results = append(results, result); return nil })
	}
	if err != nil {
		t.Fatal(err)
	}
	return results
}

func meanBest(results []*sspa.Result) (loss, passes float64) {
	for _, result := range results {
		loss += float64(result.Candidates[0].Loss) / float64(len(results))
		passes += float64(result.Passes) / float64(len(results))
	}
	return loss, passes
}

func TestEachGradientAloneBeatsAsManyRandomSamples(t *testing.T) {
	g := generator(t, twoFrames, manyTerms(40, 40), sspa.Options{Transforms: everyTransform, LeaveOut: []string{"single"}})
	for name, change := range map[string]func(*sspa.SearchOptions){
		"source": func(o *sspa.SearchOptions) { o.TargetGradient = 0 },
		"target": func(o *sspa.SearchOptions) { o.SourceGradient = 0 },
	} {
		options := sspa.DefaultSearch()
		change(&options)
		searched, passes := meanBest(searchRows(t, g, options, 0, 60))
		options.BestOf = int(passes) + 1
		if sampled, _ := meanBest(searchRows(t, g, options, 0, 60)); searched >= sampled {
			t.Errorf("the %s gradient reaches %.3f in %.0f passes, and sampling %.3f", name, searched, passes, sampled)
		}
	}
}

func TestGuidedRowsKeepEveryPromise(t *testing.T) {
	for seed := range uint64(25) {
		l := newLanguage(seed)
		frames, terms := l.files()
		g := generator(t, frames, terms, sspa.Options{Seed: seed, Transforms: sspa.Transforms(seed % 8)})
		unguided := generate(t, g, 0, min(possible(t, g), 40))
		options := sspa.DefaultSearch()
		options.Rounds, options.Steps = 2, 5
		results := searchRows(t, g, options, 0, int64(len(unguided)), unguided[0].bo)

		ids := map[string]uint64{}
		idOf := func(text []byte) uint64 {
			if ids[string(text)] == 0 {
				ids[string(text)] = uint64(len(ids) + 1)
			}
			return ids[string(text)]
		}
		var merge sspa.Merge
		for _, row := range unguided {
			merge.Reserve(idOf([]byte(row.bo)))
		}
		var guided []pair
		for i, result := range results {
			var keys []uint64
			for _, candidate := range result.Candidates {
				if keys = append(keys, idOf(candidate.Tibetan)); l.check(string(candidate.Tibetan), string(candidate.English)) != nil {
					t.Fatalf("seed %d: %s is not %s, or has an illegal particle", seed, candidate.Tibetan, candidate.English)
				}
			}
			if last := result.Candidates[len(keys)-1]; string(last.English) != unguided[i].en || string(last.Tibetan) != unguided[i].bo {
				t.Fatalf("seed %d: row %d does not fall back on its unguided pair", seed, i)
			}
			guided = append(guided, pairOf(&result.Candidates[merge.Pick(keys)].Row))
		}
		requireDistinct(t, guided)
		kept := uses(guided)
		for term, count := range uses(unguided) {
			if 2*kept[term] < count {
				t.Errorf("seed %d: %s keeps %d of %d uses", seed, term.English, kept[term], count)
			}
		}
	}
}

func TestAResultDependsOnItsRowAlone(t *testing.T) {
	g := generator(t, twoFrames, manyTerms(30, 20), sspa.Options{Transforms: everyTransform})
	describe := func(results []*sspa.Result) (all []string) {
		for _, result := range results {
			all = append(all, fmt.Sprint(string(result.Candidates[0].Tibetan), result.Candidates[0].Loss, len(result.Candidates)))
		}
		return all
	}
	options := sspa.DefaultSearch()
	memoised := searchRows(t, g, options, 0, 12)
	options.Batch, options.NoMemo = 1, true
	alone := searchRows(t, g, options, 7, 12)
	if got, want := describe(alone), describe(memoised[7:]); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	if all, fresh := alone[0].Passes, memoised[7].Passes; all < 100 || fresh >= all {
		t.Errorf("%d passes with the memo and %d without", fresh, all)
	}
}

func TestAlignmentDrawsRowsTowardsTheReference(t *testing.T) {
	g := generator(t, twoFrames, manyTerms(20, 20), sspa.Options{Transforms: sspa.Particles})
	const reference = "ཀ་ཀ་ཀ་ཀ་ཡིས་ཀ་ཀ་ཁག་ཀ་སེལ་ལོ།"
	unjoined := func(alignment float64) (count int) {
		options := sspa.DefaultSearch()
		options.Alignment = alignment
		for _, result := range searchRows(t, g, options, 0, 100, reference) {
			count += strings.Count(string(result.Candidates[0].Tibetan), "་ཡིས་")
		}
		return count
	}
	if without, with := unjoined(0), unjoined(100); with <= without {
		t.Errorf("%d rows have the reference's ཡིས with alignment, and %d without", with, without)
	}
}

func TestASearchStopsAtAnError(t *testing.T) {
	g := generator(t, twoFrames, threeTerms, sspa.Options{})
	critic := newLinearCritic()
	search, err := sspa.NewSearch(g, critic, nil, sspa.DefaultSearch())
	if err != nil {
		t.Fatal(err)
	}
	ignore := func(*sspa.Result) error { return nil }
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	if err := search.Rows(cancelled, 0, 2, ignore); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	critic.err = errors.New("the loss is not finite")
	if err := search.Rows(t.Context(), 0, 2, ignore); err == nil || !strings.Contains(err.Error(), "rows 0 to 1: the loss is not finite") {
		t.Errorf("got %v", err)
	}
}
