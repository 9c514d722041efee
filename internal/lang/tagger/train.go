package tagger

import (
	"context"
	"math/rand/v2"

	"github.com/corpus/corpus/internal/nn/bilstm"
	"github.com/corpus/corpus/internal/nn/tensor"
)

// DefaultEpochs is the number of passes that the built-in tagger was given.
const DefaultEpochs = 12

// Train learns a tagger. The same training set, epochs, seed and [tensor.Kernel] give
// the same model. progress hears the share that is done, after every step.
func Train(ctx context.Context, set *TrainingSet, epochs int, seed uint64, progress func(done float64)) (*Model, error) {
	random := rand.New(rand.NewPCG(seed, 1))
	labels := labelsOf(len(set.tags), set.longTags)
	model := &Model{
		tags: set.tags, longTags: set.longTags, lexicon: set.lexicon,
		crf: &crf{labels: labels, transitions: tensor.New(len(labels)+2, len(labels))},
		network: bilstm.New(bilstm.Shape{
			Features: int(firstSpellingRow(len(set.tags))) + len(set.lexicon.spellings),
			Width:    64, Hidden: 64, Layers: 1, Outputs: len(labels),
		}, random),
	}
	model.crf.forbid()

	loss, examples := newCRFLoss(model.crf), set.NewTrainingBatch(random)
	trainer := bilstm.NewTrainer(model.network, bilstm.Training{Rate: 0.012, WeightDecay: 0.05, Dropout: 0.3}, random, loss.param)
	for done, batch := range set.Batches(epochs, random) {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		examples.Reset()
		for _, i := range batch {
			examples.Add(i, set.Sentences[i])
		}
		scores := trainer.Forward(&examples.Batch)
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
