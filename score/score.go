package score

import (
	"errors"
	"fmt"
	"runtime"
	"strconv"
	"sync"
	"sync/atomic"
)

// The last field of a signature names the definition of a score: sacreBLEU's where it gives the same, or else ours.
const (
	sacreBLEUVersion = "version:2.6.0"
	ownVersion       = "version:corpus-1"
)

// A Metric is a [BLEU], [MultiBLEU], [ChrF], [TER], [METEOR] or [TermAccuracy].
type Metric interface {
	define(set TestSet) (*definition, error)
}

// definition is a metric with its options resolved.
type definition struct {
	name     string
	settings string // the signature, after the number of references
	width    int    // the number of statistics for a segment
	// newCounter starts one goroutine's counter, which keeps its scratch space.
	newCounter func() counter
	// score takes the sum of some segments' statistics. So do sentence and detail, which may be nil.
	score, sentence func(sum []float64) float64
	detail          func(sum []float64) string
}

// counter fills in the statistics of one segment, which start at zero.
type counter func(stats []float64, s segment)

type segment struct {
	source, hypothesis string
	references         []string
}

// A TestSet is what translations are judged against. All its texts have one entry for each segment.
type TestSet struct {
	// References holds one or more complete translations.
	References [][]string
	// Source is needed by [TermAccuracy] alone.
	Source []string
}

func (set TestSet) check(segments int) error {
	if len(set.References) == 0 {
		return errors.New("there is no reference")
	}
	for i, reference := range set.References {
		if len(reference) != segments {
			return fmt.Errorf("reference %d has %d segments, but the translation has %d", i+1, len(reference), segments)
		}
	}
	if set.Source != nil && len(set.Source) != segments {
		return fmt.Errorf("the source has %d segments, but the translation has %d", len(set.Source), segments)
	}
	if segments == 0 {
		return errors.New("there is no segment to score")
	}
	return nil
}

// A Result is a score, and how it was made.
type Result struct {
	Name string
	// Score is a percentage. TER, where less is better, can pass 100.
	Score float64
	// Signature lists all that the score depends on beside the texts, in sacreBLEU's form.
	Signature string
	// Detail gives the parts of the score, such as BLEU's precisions and brevity penalty. It may be empty.
	Detail string
}

// Statistics are one system's segments as one metric sees them. They are safe for concurrent use.
type Statistics struct {
	metric     *definition
	references int
	columns    [][]float64 // one for each statistic, with an entry for each segment
}

// Measure compares a system's translations with a test set, on all cores.
func Measure(metric Metric, set TestSet, hypotheses []string) (*Statistics, error) {
	if metric == nil {
		return nil, errors.New("there is no metric")
	}
	if err := set.check(len(hypotheses)); err != nil {
		return nil, err
	}
	defined, err := metric.define(set)
	if err != nil {
		return nil, err
	}
	s := &Statistics{metric: defined, references: len(set.References), columns: make([][]float64, defined.width)}
	for i := range s.columns {
		s.columns[i] = make([]float64, len(hypotheses))
	}
	inParallel(len(hypotheses), func() func(int) {
		count, stats := defined.newCounter(), make([]float64, defined.width)
		current := segment{references: make([]string, len(set.References))}
		return func(i int) {
			if current.hypothesis = hypotheses[i]; set.Source != nil {
				current.source = set.Source[i]
			}
			for r, reference := range set.References {
				current.references[r] = reference[i]
			}
			clear(stats)
			count(stats, current)
			for k, value := range stats {
				s.columns[k][i] = value
			}
		}
	})
	return s, nil
}

// inParallel does items 0 to n-1. Each goroutine calls start once, for the function that does an item.
func inParallel(n int, start func() func(item int)) {
	const run = 16
	var taken atomic.Int64
	var workers sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), (n+run-1)/run) {
		workers.Go(func() {
			do := start()
			for first := int(taken.Add(run)) - run; first < n; first = int(taken.Add(run)) - run {
				for item := first; item < min(first+run, n); item++ {
					do(item)
				}
			}
		})
	}
	workers.Wait()
}

// Len returns the number of segments.
func (s *Statistics) Len() int { return len(s.columns[0]) }

// Corpus returns the score of all the segments together.
func (s *Statistics) Corpus() Result {
	sum := make([]float64, len(s.columns))
	for k, column := range s.columns {
		for _, value := range column {
			sum[k] += value
		}
	}
	result := Result{Name: s.metric.name, Score: s.metric.score(sum), Signature: s.signature("")}
	if s.metric.detail != nil {
		result.Detail = s.metric.detail(sum)
	}
	return result
}

func (s *Statistics) signature(resampling string) string {
	return "nrefs:" + strconv.Itoa(s.references) + "|" + resampling + s.metric.settings
}

// Sentences returns each segment's own score. BLEU leaves out the orders for which a segment is too short,
// as sacreBLEU's sentence scores do. Terminology accuracy is NaN for a segment without terms.
func (s *Statistics) Sentences() []float64 {
	score := s.metric.sentence
	if score == nil {
		score = s.metric.score
	}
	scores, stats := make([]float64, s.Len()), make([]float64, len(s.columns))
	for i := range scores {
		for k, column := range s.columns {
			stats[k] = column[i]
		}
		scores[i] = score(stats)
	}
	return scores
}

// Select returns the statistics of some segments, numbered from 0, such as those of one document or length.
func (s *Statistics) Select(segments []int) *Statistics {
	selected := &Statistics{metric: s.metric, references: s.references, columns: make([][]float64, len(s.columns))}
	for k, column := range s.columns {
		for _, i := range segments {
			selected.columns[k] = append(selected.columns[k], column[i])
		}
	}
	return selected
}

func choose(condition bool, yes, no string) string {
	if condition {
		return yes
	}
	return no
}
