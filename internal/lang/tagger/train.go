package tagger

import (
	"context"
	"math/rand/v2"

	"github.com/corpus/corpus/internal/nn/bilstm"
	"github.com/corpus/corpus/internal/nn/tensor"
)

// DefaultEpochs is the number of passes that the built-in tagger was given.
const DefaultEpochs = 12

const batchSentences = 32

// Train learns a tagger. The same training set, epochs, seed and [tensor.Kernel] give
// the same model. progress hears the share that is done, after every step.
func Train(ctx context.Context, set *TrainingSet, epochs int, seed uint64, progress func(done float64)) (*Model, error) {
	random := rand.New(rand.NewPCG(seed, 1))
	labels := labelsOf(len(set.tags), set.longTags)
	model := &Model{
		tags: set.tags, longTags: set.longTags, lexicon: set.lexicon,
		crf: &crf{labels: labels, transitions: tensor.New(len(labels)+2, len(labels))},
		network: bilstm.New(bilstm.Shape{
			Features: int(set.lexicon.rows(len(set.tags))),
			Width:    64, Hidden: 64, Layers: 1, Outputs: len(labels),
		}, random),
	}
	model.crf.forbid()

	loss, examples := newCRFLoss(model.crf), set.NewTrainingBatch(Forgetting{Block: 0.6, Syllable: 0.2, Spelling: 0.1}, random)
	trainer := bilstm.NewTrainer(model.network, bilstm.Training{Rate: 0.012, WeightDecay: 0.05, Dropout: 0.3}, random, loss.param)
	for done, batch := range set.Batches(epochs, batchSentences, random) {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		examples.Reset()
		for _, i := range batch {
			examples.Add(i, set.Sentences[i])
		}
		scores := trainer.Forward(&examples.Batch)
		addMargin(scores, labels, examples.Labels)
		loss.begin()
		for i := range examples.Sequences() {
			from, to := examples.Bounds(i)
			loss.add(scores.RowRange(from, to), examples.Labels[from:to])
		}
		loss.finish()
		trainer.Backward(&examples.Batch, scores)
		trainer.Update(done)
		progress(done)
	}
	model.crf.forbid() // weight decay has worn the bans down
	return model, nil
}

// addMargin favours the labels that put a piece in the wrong place, so that the right bounds must win by more than the right tags.
func addMargin(scores tensor.Matrix, labels []label, gold []int) {
	const margin = 1.5
	for position, right := range gold {
		row := scores.Row(position)
		for i, l := range labels {
			if l.place != labels[right].place {
				row[i] += margin
			}
		}
	}
}
