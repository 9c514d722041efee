package referee

import (
	"context"
	"math/rand/v2"

	"github.com/corpus/corpus/internal/lang/tagger"
	"github.com/corpus/corpus/internal/nn/bilstm"
	"github.com/corpus/corpus/internal/nn/tensor"
	"github.com/corpus/corpus/tibetan"
)

// DefaultEpochs is the number of passes that the built-in referee was given.
const DefaultEpochs = 20

const (
	faultyShare   = 0.55 // of the examples, with a structural fault
	misspeltShare = 0.3  // with a wrong particle form
	labelWeight   = 0.1  // of tagging, in the loss
)

// Train learns a referee, starting from the tagger that the same training set gave.
// Faults are planted afresh in every epoch.
func Train(ctx context.Context, set *tagger.TrainingSet, base *tagger.Model, epochs int, seed uint64,
	progress func(done float64),
) (*Model, error) {
	random := rand.New(rand.NewPCG(seed, 2))
	shape := base.Network().Shape
	shape.Outputs += extraColumns
	shape.Layers++ // so that what lies to the left can be weighed against what lies to the right
	model := &Model{base, bilstm.New(shape, random)}
	model.network.Inherit(base.Network())

	trainer := bilstm.NewTrainer(model.network, bilstm.Training{Rate: 0.01, WeightDecay: 0.05, Dropout: 0.2}, random)
	examples := faultBatch{TrainingBatch: set.NewTrainingBatch(random), random: random}
	for done, batch := range set.Batches(epochs, random) {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		examples.reset()
		for _, i := range batch {
			examples.add(i, set.Sentences[i])
		}
		scores := trainer.Forward(&examples.Batch)
		examples.loss(scores)
		trainer.Backward(&examples.Batch, scores)
		trainer.Update(done)
		progress(done)
	}
	return model, nil
}

// faultBatch is a training batch with planted faults and the answers to them.
type faultBatch struct {
	*tagger.TrainingBatch
	random    *rand.Rand
	faults    []int // of each clause: position*structuralFaults + kind, or -1
	particles []particleAnswer
	odds      []float32
}

// particleAnswer says whether a position that is spelt like a particle is one.
type particleAnswer struct {
	position int
	is       bool
}

func (b *faultBatch) reset() {
	b.Reset()
	b.faults, b.particles = b.faults[:0], b.particles[:0]
}

func (b *faultBatch) add(origin int, sentence tagger.Sentence) {
	kind, faultyWord := b.random.IntN(structuralFaults), -1
	if b.random.Float64() < faultyShare {
		if planted, at := Plant(sentence, MissingCase+Fault(kind), b.random); planted != nil {
			sentence, faultyWord = planted, at
		}
	}
	if b.random.Float64() < misspeltShare {
		if planted, _ := Plant(sentence, ParticleForm, b.random); planted != nil {
			sentence = planted
		}
	}
	position := b.Positions()
	example := b.Add(origin, sentence)
	for clause, owners := range example.EachClause {
		fault := -1
		for i, owner := range owners {
			// A missing marker is blamed on the end of its word, all else on the start.
			if owner == faultyWord && (fault < 0 || MissingCase+Fault(kind) == MissingCase) {
				fault = i*structuralFaults + kind
			}
			if form := formAt(example.Text, clause, i); form != tibetan.NoForm {
				b.particles = append(b.particles, particleAnswer{position + i, particleOf(sentence[owner]) == form})
			}
		}
		b.faults, position = append(b.faults, fault), position+len(clause)
	}
}

// loss returns the batch's loss, and replaces the scores with their gradient.
func (b *faultBatch) loss(scores tensor.Matrix) float64 {
	extra := judgements(scores)
	return b.labelLoss(scores.ColRange(0, scores.Cols-extraColumns)) +
		b.faultLoss(extra.ColRange(0, structuralFaults)) +
		b.particleLoss(extra.ColRange(particleColumn, extraColumns))
}

// labelLoss keeps the network tagging, which teaches it far more than one
// verdict for each clause could.
func (b *faultBatch) labelLoss(scores tensor.Matrix) (loss float64) {
	for position, label := range b.Labels {
		loss += crossEntropy(scores.Row(position), label)
		tensor.Scale(scores.Row(position), labelWeight)
	}
	return loss * labelWeight
}

// faultLoss treats each clause as one choice: no fault, which scores 0, or one
// kind of fault at one piece.
func (b *faultBatch) faultLoss(scores tensor.Matrix) (loss float64) {
	for i, fault := range b.faults {
		clause := scores.RowRange(b.Bounds(i))
		b.odds = append(b.odds[:0], 0)
		for row := range clause.Rows {
			b.odds = append(b.odds, clause.Row(row)...)
		}
		loss += crossEntropy(b.odds, 1+fault)
		clause.CopyFrom(tensor.View(clause.Rows, clause.Cols, b.odds[1:]))
	}
	return loss
}

func (b *faultBatch) particleLoss(scores tensor.Matrix) (loss float64) {
	answers := b.particles
	for position := range scores.Rows {
		score := &scores.Row(position)[0]
		if len(answers) == 0 || answers[0].position != position {
			*score = 0
			continue
		}
		choice, right := [2]float32{0, *score}, 0
		if answers[0].is {
			right = 1
		}
		loss += crossEntropy(choice[:], right)
		*score, answers = choice[1], answers[1:]
	}
	return loss
}

// crossEntropy returns the loss of a choice, and replaces its scores with their gradient.
func crossEntropy(scores []float32, right int) float64 {
	loss := -scores[right]
	loss += tensor.Softmax(scores)
	scores[right]--
	return float64(loss)
}
