// Package tagger finds the words of Tibetan text and gives each a part of
// speech and a case, with a Bi-LSTM and a conditional random field.
//
// A line is cut into pieces ([Scan]), each piece is described by features
// ([Encoder]), the network scores every label for it, and the field picks the
// best labels that spell whole words.
package tagger

import (
	"encoding/json"
	"errors"
	"strconv"

	"github.com/corpus/corpus/internal/nn/bilstm"
	"github.com/corpus/corpus/internal/nn/safetensors"
	"github.com/corpus/corpus/internal/nn/tensor"
	"github.com/corpus/corpus/internal/work/stored"
)

const formatName = "corpus-tibetan"

// Model is a trained tagger. Goroutines may share it.
type Model struct {
	tags     []Tag
	longTags int // see labelsOf
	lexicon  *lexicon
	network  *bilstm.Network
	crf      *crf
}

// Network returns the network, which reads what [Model.NewEncoder] writes.
func (m *Model) Network() *bilstm.Network { return m.network }

// NewEncoder returns an encoder that consults the model's lexicon.
func (m *Model) NewEncoder() *Encoder { return &Encoder{source: m.lexicon} }

// File returns the model as a file, to which a referee can be added.
func (m *Model) File() *safetensors.File {
	tags, _ := json.Marshal(m.tags) // strings always encode
	file := &safetensors.File{Metadata: map[string]string{
		"format": formatName, "version": strconv.Itoa(stored.Tagger),
		"tags": string(tags), "long_tags": strconv.Itoa(m.longTags),
	}}
	m.lexicon.store(file)
	m.network.Store(file, "tagger.")
	transitions := m.crf.transitions
	file.PutFloat32("tagger.transitions", transitions.Data, transitions.Rows, transitions.Cols)
	return file
}

// Load reads the tagger in a model file.
func Load(file *safetensors.File) (*Model, error) {
	if err := checkFormat(file.Metadata); err != nil {
		return nil, err
	}
	m := new(Model)
	m.longTags, _ = strconv.Atoi(file.Metadata["long_tags"])
	err := json.Unmarshal([]byte(file.Metadata["tags"]), &m.tags)
	if err != nil || m.longTags < 1 || m.longTags > len(m.tags) || len(m.tags) > maxTags {
		return nil, errors.New("the metadata has no valid list of tags")
	}
	if m.network, err = bilstm.Load(file, "tagger."); err != nil {
		return nil, err
	}
	labels := labelsOf(len(m.tags), m.longTags)
	if len(labels) != m.network.Shape.Outputs {
		return nil, errors.New("the tags do not fit the network")
	}
	transitions, err := file.Float32("tagger.transitions", len(labels)+2, len(labels))
	if err != nil {
		return nil, err
	}
	m.crf = &crf{labels: labels, transitions: tensor.View(len(labels)+2, len(labels), transitions)}
	m.crf.forbid()
	if m.lexicon, err = loadLexicon(file, len(m.tags), m.network.Shape.Features); err != nil {
		return nil, err
	}
	return m, nil
}

func checkFormat(metadata map[string]string) error {
	version, err := strconv.Atoi(metadata["version"])
	if metadata["format"] != formatName || err != nil {
		return errors.New("it holds the weights of something else")
	}
	return stored.Check(version, stored.Tagger)
}
