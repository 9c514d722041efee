package tensor

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func randomMatrix(random *rand.Rand, rows, cols int) Matrix {
	m := New(rows, cols)
	FillUniform(m.Data, 1, random)
	return m
}

// randomOperand returns a strided view, transposed half of the time.
func randomOperand(random *rand.Rand, rows, cols int) Matrix {
	if random.IntN(2) == 0 {
		return randomMatrix(random, cols+1, rows+3).Block(1, cols+1, 2, rows+2).T()
	}
	return randomMatrix(random, rows+1, cols+3).Block(1, rows+1, 2, cols+2)
}

func at(m Matrix, i, j int) float64 {
	row, col := m.steps()
	return float64(m.Data[i*row+j*col])
}

func TestProductsMatchTheDefinitionAndStayInTheirView(t *testing.T) {
	eachKernel(t, func(t *testing.T) {
		random := rand.New(rand.NewPCG(1, 2))
		pick := func(sizes ...int) int { return sizes[random.IntN(len(sizes))] }
		for range 300 {
			rows, depth, cols := pick(0, 1, 1, 2, 3, 4, 5, 6, 7, 97), pick(0, 1, 9, 256, 300), pick(0, 1, 15, 16, 17, 32, 64, 80, 100, 150)
			a, b := randomOperand(random, rows, depth), randomOperand(random, depth, cols)
			frame := randomMatrix(random, rows+2, cols+2)
			before := View(frame.Rows, frame.Cols, slices.Clone(frame.Data))
			product, accumulate := Mul, random.IntN(2) == 0
			if accumulate {
				product = MulAdd
			}
			product(frame.Block(1, rows+1, 1, cols+1), a, b)

			for i := range frame.Rows {
				for j := range frame.Cols {
					want := at(before, i, j)
					if i >= 1 && i <= rows && j >= 1 && j <= cols {
						if !accumulate {
							want = 0
						}
						for k := range depth {
							want += at(a, i-1, k) * at(b, k, j-1)
						}
					}
					if got := at(frame, i, j); !(math.Abs(got-want) < 1e-4) {
						t.Fatalf("%dx%dx%d: [%d,%d] is %g, want %g", rows, depth, cols, i-1, j-1, got, want)
					}
				}
			}
		}
	})
}

func TestARowDoesNotDependOnItsBatch(t *testing.T) {
	eachKernel(t, func(t *testing.T) {
		random := rand.New(rand.NewPCG(3, 4))
		a, b := randomMatrix(random, 103, 300), randomMatrix(random, 300, 83)
		whole, packed := New(103, 83), pack(b)
		Mul(whole, a, b)
		for size := 1; size <= 7; size++ {
			part := New(size, 83)
			MulPacked(part, a.RowRange(96, 96+size), packed)
			if !slices.Equal(part.Data, whole.RowRange(96, 96+size).Data) {
				t.Errorf("a batch of %d gives other bits", size)
			}
		}
	})
}

func TestProductOfWrongShapesPanics(t *testing.T) {
	defer func() {
		if recover() == nil {
			t.Error("no panic")
		}
	}()
	Mul(New(2, 2), New(2, 3), New(4, 2))
}

func TestHotPathsDoNotAllocate(t *testing.T) {
	a, b, c := New(7, 20), pack(New(20, 21)), New(7, 21)
	if n := testing.AllocsPerRun(10, func() {
		MulAddPacked(c, a, b)
		Tanh(c.Data, c.Data)
		Softmax(c.Row(0))
	}); n != 0 {
		t.Errorf("%v allocations", n)
	}
}

func BenchmarkProduct(b *testing.B) {
	random := rand.New(rand.NewPCG(1, 1))
	for _, shape := range [][3]int{{1024, 256, 1024}, {32, 512, 2048}, {1, 128, 512}} {
		rows, depth, cols := shape[0], shape[1], shape[2]
		x, w, y := randomMatrix(random, rows, depth), randomMatrix(random, depth, cols), New(rows, cols)
		packed := pack(w)
		run := func(name string, product func()) {
			b.Run(fmt.Sprintf("%dx%dx%d/%s", rows, depth, cols, name), func(b *testing.B) {
				for b.Loop() {
					product()
				}
				b.ReportMetric(float64(2*rows*depth*cols*b.N)/float64(b.Elapsed().Nanoseconds()), "GFLOP/s")
			})
		}
		run("forward", func() { MulPacked(y, x, packed) })
		run("input-gradient", func() { Mul(x, y, w.T()); Scale(x.Data, 0) })
		run("weight-gradient", func() { MulAdd(w, x.T(), y) })
	}
}

func pack(b Matrix) *Packed {
	packed := new(Packed)
	packed.Repack(b)
	return packed
}
