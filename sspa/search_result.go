package sspa

import (
	"cmp"
	"slices"

	"github.com/corpus/corpus/internal/claims"
)

// A SearchResult is the outcome of one row's search.
type SearchResult struct {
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

// Distinct chooses a candidate from each result, so that no two have the same Tibetan. Each takes its best
// that is neither an earlier result's choice nor another's unguided row.
func Distinct(results []*SearchResult) []Candidate {
	var taken claims.Set[string]
	for _, result := range results {
		taken.Reserve(string(result.Candidates[len(result.Candidates)-1].Tibetan))
	}
	chosen := make([]Candidate, len(results))
	for i, result := range results {
		var texts []string
		for _, candidate := range result.Candidates {
			texts = append(texts, string(candidate.Tibetan))
		}
		chosen[i] = result.Candidates[taken.Pick(texts)]
	}
	return chosen
}

// result ranks what the trial has seen by the critic's loss plus the alignment term.
func (t *trial) result() *SearchResult {
	const kept = 7
	last := t.options.round(t.options.Rounds - 1)
	for _, seen := range t.seen {
		seen.objective = float64(seen.Loss) + t.align(seen, last, false)
	}
	start := t.seen[0]
	better := slices.DeleteFunc(slices.Clone(t.seen), func(s *sample) bool { return s.objective >= start.objective || s.Loss > start.Loss })
	slices.SortStableFunc(better, func(a, b *sample) int { return cmp.Compare(a.objective, b.objective) })
	result := &SearchResult{Passes: t.passes}
	for _, s := range append(better[:min(len(better), kept)], start) {
		result.Candidates = append(result.Candidates, Candidate{Row: s.row, Loss: s.Loss})
	}
	return result
}
