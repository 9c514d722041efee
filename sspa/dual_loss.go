package sspa

import (
	"math"

	"github.com/corpus/corpus/internal/tensor"
)

// wordRows is a sentence as Eq. 2 has it: for each word a vector, and its case or "".
type wordRows struct {
	vectors tensor.Matrix
	cases   []string
}

// wordVector sets dst to the mean of the tokens' embeddings, scaled to length 1 so that a word weighs as much as
// its case, whatever the critic. Marks are left out, and no tokens give zeros.
func wordVector(dst []float32, critic Critic, tokens []Token) {
	clear(dst)
	for _, token := range tokens {
		if token.End > token.Start {
			tensor.Add(dst, critic.Embedding(token.ID))
		}
	}
	if square := tensor.Dot(dst, dst); square > 0 {
		tensor.Scale(dst, float32(1/math.Sqrt(float64(square))))
	}
}

// A dualLoss is Eq. 7, with its scratch space: semantic·(MSE + lambda·SC) + syntactic·(1 - cosine).
// The shorter sentence is padded with zeros.
type dualLoss struct {
	syntactic, semantic, lambda float64 // the paper's α, β and λ
	scales                      []int

	difference, pooled tensor.Matrix
}

// newDualLoss has the paper's α and β, unless either half is switched off.
func newDualLoss(scales []int, without []string) dualLoss {
	return dualLoss{
		syntactic: weightUnlessWithout(without, "syntactic", 0.5), semantic: weightUnlessWithout(without, "semantic", 0.5),
		lambda: 1, scales: scales,
	}
}

// dualTerms are the parts of a dualLoss: Eq. 3 and the two of Eq. 5.
type dualTerms struct{ cosine, mse, convergence float64 }

func (l *dualLoss) total(t dualTerms) float64 {
	return l.semantic*(t.mse+l.lambda*t.convergence) + l.syntactic*(1-t.cosine)
}

// measure compares x with a reference. Unless gradient is empty, it adds to it the total's gradient at x's vectors.
func (l *dualLoss) measure(x, reference wordRows, gradient tensor.Matrix) dualTerms {
	const rho = 1e-8
	own, shared := x.vectors.Data, min(len(x.vectors.Data), len(reference.vectors.Data))
	theirs := reference.vectors.Data
	l.difference.Resize(max(x.vectors.Rows, reference.vectors.Rows), x.vectors.Cols)
	difference := l.difference.Data
	clear(difference[copy(difference, own):])
	tensor.AddScaled(difference[:len(theirs)], theirs, -1)

	square := float64(tensor.Dot(own, own))
	length, distance := math.Sqrt(square)+rho, math.Sqrt(float64(tensor.Dot(difference, difference)))+rho
	ownSquare := square + float64(sharedCases(x.cases, x.cases)) + rho
	lengths := math.Sqrt(ownSquare * (float64(tensor.Dot(theirs, theirs)) + float64(sharedCases(reference.cases, reference.cases)) + rho))
	terms := dualTerms{
		cosine:      (float64(tensor.Dot(own[:shared], theirs[:shared])) + float64(sharedCases(x.cases, reference.cases))) / lengths,
		mse:         l.pooledError(gradient),
		convergence: distance / length,
	}
	if gradient.Rows > 0 {
		weight := l.semantic * l.lambda
		tensor.AddScaled(gradient.Data, difference[:len(own)], float32(weight/(distance*length)))
		tensor.AddScaled(gradient.Data, own, float32(l.syntactic*terms.cosine/ownSquare-weight*terms.convergence/(length*length)))
		tensor.AddScaled(gradient.Data[:shared], theirs[:shared], float32(-l.syntactic/lengths))
	}
	return terms
}

// pooledError sums, over the scales, the mean squared length of the difference's average over each window.
func (l *dualLoss) pooledError(gradient tensor.Matrix) (sum float64) {
	rows := l.difference.Rows
	l.pooled.Resize(1, l.difference.Cols)
	for _, scale := range l.scales {
		windows := (rows + scale - 1) / scale
		weight := 1 / (float64(windows) * float64(scale*scale))
		for top := 0; top < rows; top += scale {
			clear(l.pooled.Data)
			l.difference.RowRange(top, min(top+scale, rows)).AddRowsTo(l.pooled.Data)
			sum += weight * float64(tensor.Dot(l.pooled.Data, l.pooled.Data))
			for row := top; row < min(top+scale, gradient.Rows); row++ {
				tensor.AddScaled(gradient.Row(row), l.pooled.Data, float32(2*weight*l.semantic))
			}
		}
	}
	return sum
}

// sharedCases is the inner product of two sentences' one-hot cases.
func sharedCases(a, b []string) (count int) {
	for i := range min(len(a), len(b)) {
		if a[i] != "" && a[i] == b[i] {
			count++
		}
	}
	return count
}
