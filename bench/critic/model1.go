package main

import (
	"math"
	"slices"

	"github.com/corpus/corpus/sspa"
)

// model1 is IBM Model 1 on the critic's tokens: the probability of each target token given each source token.
// The source's end mark serves as the null word.
type model1 [][]float32

func trainModel1(pairs []sspa.TokenPair) model1 {
	const iterations, smoothing = 10, 1e-4
	size := sspa.DefaultTrainOptions().Vocabulary
	filled := func(value float32) model1 {
		table := make(model1, size)
		for target := range table {
			table[target] = slices.Repeat([]float32{value}, size)
		}
		return table
	}
	model := filled(1)
	for range iterations {
		counts, totals := filled(smoothing), slices.Repeat([]float64{smoothing * float64(size)}, size)
		for _, p := range pairs {
			for _, target := range p.Target {
				sum := model.sum(p.Source, target)
				for _, source := range p.Source {
					share := model[target.ID][source.ID] / sum
					counts[target.ID][source.ID] += share
					totals[source.ID] += float64(share)
				}
			}
		}
		for _, row := range counts {
			for source := range row {
				row[source] /= float32(totals[source])
			}
		}
		model = counts
	}
	return model
}

func (m model1) sum(source []sspa.Token, target sspa.Token) (sum float32) {
	for _, token := range source {
		sum += m[target.ID][token.ID]
	}
	return sum
}

func (m model1) score(batch []sspa.TokenPair) error {
	for i, p := range batch {
		loss := 0.0
		for _, target := range p.Target {
			loss -= math.Log(float64(m.sum(p.Source, target)) / float64(len(p.Source)))
		}
		batch[i].Loss = float32(loss / float64(len(p.Target)))
	}
	return nil
}
