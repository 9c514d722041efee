package bilstm

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/corpus/corpus/internal/nn/safetensors"
	"github.com/corpus/corpus/internal/nn/tensor"
	"github.com/corpus/corpus/internal/nn/tensor/tensortest"
)

var smallShape = Shape{Features: 6, Width: 5, Hidden: 9, Layers: 2, Outputs: 3}

// batchOf gives each position its own feature and feature 0.
func batchOf(sequences ...[]int32) *Batch {
	var batch Batch
	for _, sequence := range sequences {
		for _, feature := range sequence {
			batch.AddPosition([]int32{0, feature})
		}
		batch.EndSequence()
	}
	return &batch
}

func TestGradientsMatchFiniteDifferences(t *testing.T) {
	source := rand.NewPCG(1, 2)
	random := rand.New(source)
	network := New(smallShape, random)
	tensor.Scale(network.embedding.value.Data, 10)
	batch := batchOf([]int32{1, 2}, []int32{3, 4, 5, 1}, nil, []int32{2})
	weights := tensor.New(batch.Positions(), smallShape.Outputs)
	tensor.FillUniform(weights.Data, 1, random)

	trainer := NewTrainer(network, Training{Dropout: 0.25}, random)
	loss := func() float64 {
		source.Seed(3, 4) // the same dropout every time
		network.pack()
		return float64(tensor.Dot(trainer.Forward(batch).Data, weights.Data))
	}
	loss()
	trainer.Backward(batch, weights)
	for _, s := range network.slots() {
		if err := tensortest.CheckGradient(loss, s.value.Data, s.param.Grad.Data, 0.01); err != nil {
			t.Errorf("%s: %v", s.name, err)
		}
	}
}

func TestScoresDoNotDependOnTheBatch(t *testing.T) {
	pass := New(smallShape, rand.New(rand.NewPCG(1, 2))).NewPass()
	alone := slices.Clone(pass.Forward(batchOf([]int32{1, 2, 3})).Data)
	together := pass.Forward(batchOf([]int32{4}, []int32{1, 2, 3}, []int32{5, 4, 3, 2, 1})).RowRange(1, 4)
	if !slices.Equal(alone, together.Data) {
		t.Errorf("%v alone, %v in a batch", alone, together.Data)
	}
}

func TestStoredAndInheritedNetworksScoreAlike(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	network, batch := New(smallShape, random), batchOf([]int32{1, 2, 3})
	file := &safetensors.File{Metadata: map[string]string{}}
	network.Store(file, "n.")
	loaded, err := Load(file, "n.")
	if err != nil {
		t.Fatal(err)
	}
	wider := smallShape
	wider.Outputs++
	child := New(wider, random)
	child.Inherit(loaded)
	want, got := network.NewPass().Forward(batch).Row(2), child.NewPass().Forward(batch).Row(2)
	for i := range want {
		if math.Abs(float64(got[i]-want[i])) > 1e-4 {
			t.Fatalf("got %v, want %v", got, want)
		}
	}
	if _, err := Load(file, "other."); err == nil {
		t.Error("loaded a network that is not there")
	}
}
