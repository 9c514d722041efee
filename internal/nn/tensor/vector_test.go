package tensor

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func near(got float32, want, tolerance float64) bool { return math.Abs(float64(got)-want) <= tolerance }

func TestActivationsMatchFloat64(t *testing.T) {
	eachKernel(t, func(t *testing.T) {
		x := make([]float32, 20_003)
		FillUniform(x[:10_000], 87, rand.New(rand.NewPCG(1, 1)))
		FillUniform(x[10_000:], 4, rand.New(rand.NewPCG(1, 2)))
		exp, sigmoid, tanh := slices.Clone(x), slices.Clone(x), slices.Clone(x)
		Exp(exp, x)
		Sigmoid(sigmoid, x)
		Tanh(tanh, tanh)
		for i := range x {
			e := math.Exp(float64(x[i]))
			if !near(exp[i], e, 3e-7*e) || !near(sigmoid[i], e/(1+e), 2e-7) || !near(tanh[i], math.Tanh(float64(x[i])), 3e-7) {
				t.Fatalf("at %g: exp %g, sigmoid %g, tanh %g", x[i], exp[i], sigmoid[i], tanh[i])
			}
		}
	})
}

func TestActivationsAtTheExtremes(t *testing.T) {
	eachKernel(t, func(t *testing.T) {
		inf := float32(math.Inf(1))
		x, y := []float32{-inf, -1e9, 0, 1e9, inf, inf - inf}, make([]float32, 6)
		if Exp(y, x); !slices.Equal(y[:3], []float32{0, 0, 1}) || y[4] < 1e38 || !math.IsNaN(float64(y[5])) {
			t.Errorf("Exp gives %v", y)
		}
		if Tanh(y, x); !slices.Equal(y[:5], []float32{-1, -1, 0, 1, 1}) {
			t.Errorf("Tanh gives %v", y)
		}
	})
}

func TestSoftmax(t *testing.T) {
	scores := []float32{100, 100, -1e9}
	if total := Softmax(scores); !near(total, 100+math.Ln2, 1e-5) || !slices.Equal(scores, []float32{0.5, 0.5, 0}) {
		t.Errorf("got %v and %v", scores, total)
	}
}

func TestVectorArithmetic(t *testing.T) {
	eachKernel(t, func(t *testing.T) {
		random := rand.New(rand.NewPCG(5, 6))
		for n := range 27 {
			a, b := randomMatrix(random, 1, n).Data, randomMatrix(random, 1, n).Data
			got := make([]float32, n)
			MulElements(got, a, b)
			AddScaled(got, a, 3)
			Scale(got, -2)
			var dot float64
			for i := range n {
				dot += float64(a[i] * b[i])
				if want := -2 * (a[i]*b[i] + 3*a[i]); !near(got[i], float64(want), 1e-5) {
					t.Fatalf("value %d of %d is %g, want %g", i, n, got[i], want)
				}
			}
			if !near(Dot(a, b), dot, 1e-5) {
				t.Fatalf("Dot of %d values is %g, want %g", n, Dot(a, b), dot)
			}
		}
	})
}

func TestAdamFollowsItsDefinition(t *testing.T) {
	eachKernel(t, func(t *testing.T) {
		random := rand.New(rand.NewPCG(7, 8))
		const n = 19
		dense, table := NewParam(New(1, n)), NewParam(New(3, n))
		adam := Adam{Rate: 0.1, Beta1: 0.9, Beta2: 0.999, Epsilon: 1e-8, WeightDecay: 0.5}
		var value, mean, square [n]float64
		for step := 1.0; step <= 20; step++ {
			grad := randomMatrix(random, 1, n).Data
			copy(dense.Grad.Data, grad)
			copy(table.Grad.Row(1), grad)
			adam.Step(dense)
			adam.StepRows(table, []int32{1})
			for i := range n {
				g := float64(grad[i])
				mean[i], square[i] = 0.9*mean[i]+0.1*g, 0.999*square[i]+0.001*g*g
				value[i] = 0.95*value[i] - 0.1*mean[i]/(1-math.Pow(0.9, step))/(math.Sqrt(square[i]/(1-math.Pow(0.999, step)))+1e-8)
				if !near(dense.Value.Data[i], value[i], 1e-5) || dense.Grad.Data[i] != 0 {
					t.Fatalf("step %g: value %d is %g, want %g", step, i, dense.Value.Data[i], value[i])
				}
			}
		}
		if !slices.Equal(table.Value.Row(1), dense.Value.Data) || Dot(table.Value.Row(0), table.Value.Row(0)) != 0 {
			t.Error("StepRows differs from Step, or touched another row")
		}
	})
}

func TestSoftmaxRowsHasTheBitsOfSoftmaxAndHidesMinusInfinity(t *testing.T) {
	eachKernel(t, func(t *testing.T) {
		random := rand.New(rand.NewPCG(7, 8))
		for cols := 1; cols < 30; cols++ {
			all, want := New(cols, cols), New(cols, cols)
			FillUniform(all.Data, 200, random)
			for i := range cols {
				copy(want.Row(i), all.Row(i)[:i+1])
				if Softmax(want.Row(i)[:i+1]); !(slices.Max(want.Row(i)) >= 1/float32(cols)) {
					t.Fatalf("the probabilities are %v", want.Row(i))
				}
				for j := i + 1; j < cols; j++ {
					all.Row(i)[j] = float32(math.Inf(-1))
				}
			}
			if SoftmaxRows(all); !slices.Equal(all.Data, want.Data) {
				t.Fatalf("%d columns give %v, want %v", cols, all.Data, want.Data)
			}
		}
	})
}
