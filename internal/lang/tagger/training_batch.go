package tagger

import (
	"iter"
	"math/rand/v2"
	"slices"

	"github.com/corpus/corpus/internal/nn/bilstm"
)

const (
	batchSentences = 32
	fewSentences   = 20
	// The chances that an example is read without another block's facts, and
	// without one of its spellings.
	blockDropout    = 0.25
	spellingDropout = 0.1
)

// Example is a sentence of a treebank as the network sees it.
type Example struct {
	Scan
	Words []Word

	owners []int
}

func (e *Example) read(sentence Sentence) {
	e.Text, e.Words = sentence.Spell(e.Text[:0], e.Words[:0], true)
	e.Read(e.Text)
}

// EachClause yields each clause, with the index in Words of each piece's word.
func (e *Example) EachClause(yield func(clause []Piece, owners []int) bool) {
	word := 0
	for _, clause := range e.Clauses {
		e.owners = e.owners[:0]
		for _, piece := range clause {
			for e.Words[word].End <= piece.Start {
				word++
			}
			e.owners = append(e.owners, word)
		}
		if !yield(clause, e.owners) {
			return
		}
	}
}

// TrainingBatch is a batch of training examples with their labels.
type TrainingBatch struct {
	bilstm.Batch
	Labels []int // of each position: a column of the tagger's scores

	set     *TrainingSet
	random  *rand.Rand
	hidden  uint // a bit for each block that the lexicon must forget
	encoder Encoder
	example Example
}

// NewTrainingBatch returns an empty batch.
func (set *TrainingSet) NewTrainingBatch(random *rand.Rand) *TrainingBatch {
	b := &TrainingBatch{set: set, random: random}
	b.encoder.source = b
	return b
}

// Reset empties the batch.
func (b *TrainingBatch) Reset() {
	b.Batch.Reset()
	b.Labels = b.Labels[:0]
}

// Add adds sentence, which is the training set's sentence number origin or an edit of
// it, as one sequence for each clause. The example is valid until the next call.
func (b *TrainingBatch) Add(origin int, sentence Sentence) *Example {
	b.hide(origin)
	e := &b.example
	e.read(sentence)
	for clause, owners := range e.EachClause {
		b.encoder.encode(&b.Batch, e.Text, clause)
		for from := 0; from < len(clause); {
			to := wordEnd(owners, from)
			b.addLabels(e.Words[owners[from]].Tag, to-from)
			from = to
		}
	}
	return e
}

// hide chooses the blocks to forget while reading a sentence. In a treebank of a
// few sentences nothing recurs, so the network would never meet a known word if
// the sentence's own block were always among them.
func (b *TrainingBatch) hide(origin int) {
	b.hidden = 0
	for block := range blockCount {
		chance := blockDropout
		if block == b.set.blockOf(origin) {
			chance = 1 - fewSentences/float64(fewSentences+len(b.set.Sentences))
		}
		if b.random.Float64() < chance {
			b.hidden |= 1 << block
		}
	}
}

func (b *TrainingBatch) addLabels(tag Tag, pieces int) {
	id := b.set.labelIDs[tag]
	if pieces > 1 && id >= b.set.longTags*placeCount {
		id = 0 // an edit has made a word that this tag never spans
	}
	for i := range pieces {
		b.Labels = append(b.Labels, id+int(placeOf(i == 0, i == pieces-1)))
	}
}

func (b *TrainingBatch) fact(k key) (fact, bool) {
	t := b.set.tallies[k]
	if t == nil {
		return fact{}, false
	}
	return t.fact(b.hidden), true
}

// spellingRow withholds spellings at random, and rare ones most.
func (b *TrainingBatch) spellingRow(k key) (int32, bool) {
	if b.random.Float64() < spellingDropout+1/float64(1+b.set.usage[k]) {
		return 0, false
	}
	return b.set.lexicon.spellingRow(k)
}

// Batches yields the numbers of the sentences in each training step, with the
// share of the training that is done. A small treebank is read more often than
// epochs, since the network needs some hundreds of steps whatever the size.
func (set *TrainingSet) Batches(epochs int, random *rand.Rand) iter.Seq2[float64, []int] {
	const minStepsPerEpoch = 25
	return func(yield func(float64, []int) bool) {
		perPass := (len(set.Sentences) + batchSentences - 1) / batchSentences
		steps := epochs * max(perPass, minStepsPerEpoch)
		for step := 0; ; {
			for batch := range slices.Chunk(random.Perm(len(set.Sentences)), batchSentences) {
				if step == steps || !yield(float64(step)/float64(steps), batch) {
					return
				}
				step++
			}
		}
	}
}
