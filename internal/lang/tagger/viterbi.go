package tagger

import (
	"slices"

	"github.com/corpus/corpus/internal/nn/tensor"
)

// beam is how far a finished word may trail the best one and still be continued.
const beam = 8

// viterbi finds the best labels for a clause. It serves one goroutine.
type viterbi struct {
	*crf
	best tensor.Matrix // the score of the best path to each piece and label
	path []int
}

// decode returns a label for each piece, valid until the next call.
func (v *viterbi) decode(scores tensor.Matrix, clause []Piece) []int {
	v.best.Resize(len(clause), len(v.labels))
	for t, piece := range clause {
		best := v.best.Row(t)
		if t == 0 {
			copy(best, v.start())
		} else {
			v.advance(best, v.best.Row(t-1))
		}
		tensor.Add(best, scores.Row(t))
		if piece.boundary != free || piece.Kind == Joined {
			v.constrain(best, piece)
		}
	}

	// Walking back costs less than recording every choice on the way.
	v.path = slices.Grow(v.path[:0], len(clause))[:len(clause)]
	next := v.bestBefore(v.best.Row(len(clause)-1), v.end(), 1)
	for t := len(clause) - 1; t >= 0; t-- {
		v.path[t] = next
		if t > 0 {
			next = v.bestBefore(v.best.Row(t-1), v.transitions.Data[next:], v.transitions.Stride)
		}
	}
	return v.path
}

// advance sets next to the best score with which each label can be reached.
func (v *viterbi) advance(next, previous []float32) {
	leader, lead := 0, previous[0]
	for i, l := range v.labels {
		if previous[i] > lead && l.place.closes() {
			leader, lead = i, previous[i]
		}
	}
	// The leader goes first, so the others seldom win and their comparisons are easy to predict.
	for j, transition := range v.transitions.Row(leader)[:len(next)] {
		next[j] = lead + transition
	}
	transitions, stride := v.transitions.Data, v.transitions.Stride
	for i, l := range v.labels {
		switch score := previous[i]; {
		case l.place == first:
			// Only this tag's middle and last can follow its first and middle, and they lie side by side.
			inner := previous[i+1]
			next[i+1] = max(score+transitions[i*stride+i+1], inner+transitions[(i+1)*stride+i+1])
			next[i+2] = max(score+transitions[i*stride+i+2], inner+transitions[(i+1)*stride+i+2])
		case score >= lead-beam && l.place != middle && i != leader:
			for j, transition := range transitions[i*stride:][:len(next)] {
				if score+transition > next[j] {
					next[j] = score + transition
				}
			}
		}
	}
}

// constrain applies the piece's boundary. Besides, a piece cut from a syllable never
// starts a word that runs on.
func (v *viterbi) constrain(best []float32, piece Piece) {
	for i, l := range v.labels {
		opens := l.place.opens()
		if piece.boundary == cut && !opens || piece.boundary == bound && opens || piece.Kind == Joined && l.place == first {
			best[i] = impossible
		}
	}
}

// bestBefore returns the label i with the highest best[i] + transitions[i*step].
func (v *viterbi) bestBefore(best, transitions []float32, step int) int {
	winner, highest := 0, float32(impossible)
	for i, score := range best {
		if score += transitions[i*step]; score > highest {
			winner, highest = i, score
		}
	}
	return winner
}
