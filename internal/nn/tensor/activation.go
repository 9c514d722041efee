package tensor

import (
	"math"
	"slices"
)

// Exp clamps its argument to these bounds, within which the result is a normal float32.
const (
	expLowest  = -87
	expHighest = 88
)

// Exp sets dst[i] = e^src[i], with a relative error under 3e-7. Arguments below
// -87 give exactly 0, and those above 88 give e^88. dst may be src.
func Exp(dst, src []float32) { apply(exponential, dst, src) }

// Sigmoid sets dst[i] = 1/(1+e^-src[i]). dst may be src.
func Sigmoid(dst, src []float32) { apply(logistic, dst, src) }

// Tanh sets dst[i] = tanh(src[i]), with an absolute error under 3e-7. dst may be src.
func Tanh(dst, src []float32) { apply(hyperbolicTangent, dst, src) }

// Softmax turns one or more scores into probabilities in place, and returns the
// logarithm of the sum of their exponentials.
func Softmax(scores []float32) float32 {
	highest := highestOf(scores)
	Shift(scores, -highest)
	Exp(scores, scores)
	sum := SumFrom(0, scores)
	Scale(scores, 1/sum)
	return highest + float32(math.Log(float64(sum)))
}

// SoftmaxRows is Softmax on every row of a contiguous matrix. A score of -Inf gets exactly 0.
func SoftmaxRows(m Matrix) {
	sameLength(len(m.Data), m.Rows*m.Cols)
	for i := range m.Rows {
		Shift(m.Row(i), -highestOf(m.Row(i)))
	}
	Exp(m.Data, m.Data)
	for i := range m.Rows {
		Scale(m.Row(i), 1/SumFrom(0, m.Row(i)))
	}
}

func highestOf(values []float32) float32 {
	if vectorPart(len(values)) > 0 {
		return maxVector(values)
	}
	return slices.Max(values)
}

// An activation is named by a constant, not a func value, so that the buffer in
// apply stays on the stack.
type activation int

const (
	exponential activation = iota
	logistic
	hyperbolicTangent
)

func apply(f activation, dst, src []float32) {
	sameLength(len(dst), len(src))
	if !vectorised() {
		for i, x := range src {
			dst[i] = f.scalar(x)
		}
		return
	}
	n := vectorPart(len(dst))
	if n > 0 {
		f.vector(dst[:n], src[:n])
	}
	if n < len(dst) {
		// Padding the tail makes a result independent of its position.
		var tail [lanes]float32
		copy(tail[:], src[n:])
		f.vector(tail[:], tail[:])
		copy(dst[n:], tail[:])
	}
}

func (f activation) vector(dst, src []float32) {
	switch f {
	case exponential:
		expVector(dst, src)
	case logistic:
		sigmoidVector(dst, src)
	default:
		tanhVector(dst, src)
	}
}

func (f activation) scalar(x float32) float32 {
	switch f {
	case exponential:
		return exp(x)
	case logistic:
		return 1 / (1 + exp(-x))
	default:
		return 2/(1+exp(-2*x)) - 1
	}
}

// exp writes x as n·ln 2 + r with |r| ≤ ln 2/2, and sums Taylor's series for e^r.
func exp(x float32) float32 {
	if x < expLowest {
		return 0
	}
	wide := float64(min(x, expHighest))
	const bias = 127
	biased := int32(wide*math.Log2E + (bias + 0.5))
	r := wide - float64(biased-bias)*math.Ln2
	series := 1 + r*(1+r*(1.0/2+r*(1.0/6+r*(1.0/24+r*(1.0/120+r*(1.0/720))))))
	return float32(series) * math.Float32frombits(uint32(biased)<<23)
}
