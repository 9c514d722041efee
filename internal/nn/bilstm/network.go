// Package bilstm is a bidirectional LSTM that reads a bag of features at each
// position of a sequence and gives that position a row of scores.
package bilstm

import (
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/corpus/corpus/internal/nn/safetensors"
	"github.com/corpus/corpus/internal/nn/tensor"
)

// The gates of a cell lie side by side: input, forget, output, candidate.
const gateCount = 4

// Shape gives a network's sizes.
type Shape struct {
	Features int `json:"features"`
	Width    int `json:"width"`  // of a feature's embedding
	Hidden   int `json:"hidden"` // in each direction
	Layers   int `json:"layers"`
	Outputs  int `json:"outputs"`
}

// Network holds the weights. Goroutines may share one that is not being trained.
type Network struct {
	Shape Shape

	embedding    weight
	layers       [][2]cell // left to right, then right to left
	output, bias weight
}

type cell struct{ input, recurrent, bias weight }

// weight is a matrix with the forms of it that products and training need.
type weight struct {
	value      tensor.Matrix
	packed     tensor.Packed
	transposed tensor.Packed // in training only
	param      *tensor.Param // in training only
}

// role says how a weight is used.
type role int

const (
	lookedUp role = iota
	multiplied
	added
)

// slot describes one weight of a network.
type slot struct {
	*weight
	name       string
	role       role
	rows, cols int
}

func empty(shape Shape) *Network {
	return &Network{Shape: shape, layers: make([][2]cell, shape.Layers)}
}

// slots lists the weights, from the input to the output.
func (n *Network) slots() []slot {
	s := n.Shape
	slots := []slot{{&n.embedding, "embedding", lookedUp, s.Features, s.Width}}
	inputs, gates := s.Width, gateCount*s.Hidden
	for i := range n.layers {
		for direction, name := range [2]string{"forward", "backward"} {
			c, prefix := &n.layers[i][direction], fmt.Sprintf("lstm%d.%s.", i, name)
			slots = append(slots,
				slot{&c.input, prefix + "input", multiplied, inputs, gates},
				slot{&c.recurrent, prefix + "recurrent", multiplied, s.Hidden, gates},
				slot{&c.bias, prefix + "bias", added, 1, gates})
		}
		inputs = 2 * s.Hidden
	}
	return append(slots, slot{&n.output, "output", multiplied, inputs, s.Outputs}, slot{&n.bias, "bias", added, 1, s.Outputs})
}

// New returns a network with random weights.
func New(shape Shape, random *rand.Rand) *Network {
	n := empty(shape)
	for _, s := range n.slots() {
		s.value = tensor.New(s.rows, s.cols)
		switch s.role {
		case lookedUp:
			tensor.FillUniform(s.value.Data, 0.1, random)
		case multiplied:
			tensor.FillUniform(s.value.Data, float32(math.Sqrt(1/float64(s.rows))), random)
		}
	}
	n.pack()
	return n
}

// Inherit overwrites n with the weights of parent, as far as their shapes overlap.
func (n *Network) Inherit(parent *Network) {
	inherited := map[string]tensor.Matrix{}
	for _, s := range parent.slots() {
		inherited[s.name] = s.value
	}
	for _, s := range n.slots() {
		if from, ok := inherited[s.name]; ok {
			rows, cols := min(s.rows, from.Rows), min(s.cols, from.Cols)
			s.value.Block(0, rows, 0, cols).CopyFrom(from.Block(0, rows, 0, cols))
		}
	}
	n.pack()
}

func (n *Network) pack() {
	for _, s := range n.slots() {
		if s.role == multiplied {
			s.packed.Repack(s.value)
		}
	}
}

// Store adds the network to file, under names that start with prefix.
func (n *Network) Store(file *safetensors.File, prefix string) {
	shape, _ := json.Marshal(n.Shape) // integers always encode
	file.Metadata[prefix+"shape"] = string(shape)
	for _, s := range n.slots() {
		file.PutBFloat16(prefix+s.name, s.value.Data, s.rows, s.cols)
	}
}

// Load reads what Store wrote.
func Load(file *safetensors.File, prefix string) (*Network, error) {
	const maxLayers = 16
	var shape Shape
	err := json.Unmarshal([]byte(file.Metadata[prefix+"shape"]), &shape)
	if err != nil || min(shape.Features, shape.Width, shape.Hidden, shape.Layers, shape.Outputs) < 1 || shape.Layers > maxLayers {
		return nil, fmt.Errorf("the metadata has no valid %sshape", prefix)
	}
	n := empty(shape)
	for _, s := range n.slots() {
		values, err := file.Float32(prefix+s.name, s.rows, s.cols)
		if err != nil {
			return nil, err
		}
		s.value = tensor.View(s.rows, s.cols, values)
	}
	n.pack()
	return n, nil
}
