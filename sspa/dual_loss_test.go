package sspa

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/corpus/corpus/internal/tensor"
	"github.com/corpus/corpus/internal/tensor/tensortest"
)

func TestDualLossOfAWorkedExample(t *testing.T) {
	x := wordRows{tensor.View(2, 2, []float32{1, 0, 0, 1}), []string{"", "Gen"}}
	reference := wordRows{tensor.View(3, 2, []float32{1, 0, 1, 0, 0, 1}), []string{"", "Gen", "Agn"}}
	loss := dualLoss{scales: []int{1, 2}}
	// The differences are (0, 0), (-1, 1) and (0, -1), which pool to (-½, ½) and (0, -½).
	want := dualTerms{cosine: 2 / math.Sqrt(3*5), mse: 3.0/3 + 0.75/2, convergence: math.Sqrt(3.0 / 2)}
	got := loss.measure(x, reference, tensor.Matrix{})
	if !(math.Abs(got.cosine-want.cosine)+math.Abs(got.mse-want.mse)+math.Abs(got.convergence-want.convergence) < 1e-6) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestDualLossGradientMatchesFiniteDifferences(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	sentence := func(words int) wordRows {
		rows := wordRows{tensor.New(words, 5), make([]string, words)}
		tensor.FillUniform(rows.vectors.Data, 1, random)
		rows.cases[1] = "Gen"
		return rows
	}
	for _, loss := range []dualLoss{{syntactic: 1}, {semantic: 1, lambda: 1}, {syntactic: 0.5, semantic: 0.5, lambda: 2, scales: []int{1, 2, 4, 8}}} {
		for _, referenceWords := range []int{3, 11} {
			x, reference, gradient := sentence(7), sentence(referenceWords), tensor.New(7, 5)
			loss.measure(x, reference, gradient)
			total := func() float64 { return loss.total(loss.measure(x, reference, tensor.Matrix{})) }
			if err := tensortest.CheckGradient(total, x.vectors.Data, gradient.Data, 0.01); err != nil {
				t.Errorf("α %g, β %g, %d reference words: %v", loss.syntactic, loss.semantic, referenceWords, err)
			}
		}
	}
}
