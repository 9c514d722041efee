package templates

import (
	"cmp"
	"io"

	"gopkg.in/yaml.v3"

	"github.com/corpus/corpus/internal/realiser"
	"github.com/corpus/corpus/internal/yamlfile"
)

// A Set is the content of a frames file.
type Set struct {
	// File is the name that messages give.
	File   string
	Frames []*Frame
	// Warnings are the doubtful points that did not stop the file from loading. Each starts with file:line:column.
	Warnings []string

	categories map[string]string // from a lower-case short name
	synonyms   []*synonymSet
	sealedModifiers
}

type sealedModifiers = realiser.Sealed[realiser.ModifierTable]

// An entry is a frame as its file has it.
type entry struct {
	ID      string     `yaml:"id"`
	Bo      string     `yaml:"bo"`
	En      string     `yaml:"en"`
	Weight  float64    `yaml:"weight"`
	Support int        `yaml:"support,omitempty"`
	Example *yaml.Node `yaml:"example,omitempty"`
}

// Load reads a frames file. Its error lists every fault, one a line, as file:line:column: message.
func Load(path string) (*Set, error) {
	documents, err := yamlfile.Load(path)
	if err != nil {
		return nil, err
	}
	return build(path, documents)
}

// Parse is [Load] for content in memory.
func Parse(name string, content []byte) (*Set, error) {
	documents, err := yamlfile.Parse(name, content)
	if err != nil {
		return nil, err
	}
	return build(name, documents)
}

// Write stores the set as a frames file, with every weight and the built-in modifiers spelt out.
func (s *Set) Write(w io.Writer) error {
	type pair struct{ Bo, En string }
	file := struct {
		Categories map[string]string `yaml:"categories,omitempty"`
		Modifiers  map[string][]pair `yaml:"modifiers,omitempty"`
		Synonyms   [][]string        `yaml:"synonyms,omitempty,flow"`
		Frames     []entry           `yaml:"frames"`
	}{Categories: s.categories, Modifiers: map[string][]pair{}}
	for category := range s.usedCategories() {
		file.Modifiers[category] = []pair{}
		for _, m := range realiser.ModifiersOf(s).Of(category) {
			file.Modifiers[category] = append(file.Modifiers[category], pair{m.Tibetan, m.English})
		}
	}
	for _, set := range s.synonyms {
		var row []string
		for _, o := range set.options {
			row = append(row, cmp.Or(o.Word, o.Family.String()))
		}
		file.Synonyms = append(file.Synonyms, row)
	}
	for _, frame := range s.Frames {
		source := frame.source
		source.ID, source.Weight = frame.ID, frame.Weight
		file.Frames = append(file.Frames, source)
	}
	encoder := yaml.NewEncoder(w)
	encoder.SetIndent(2)
	if err := encoder.Encode(file); err != nil {
		return err
	}
	return encoder.Close()
}

func (s *Set) usedCategories() map[string]bool {
	used := map[string]bool{}
	for _, frame := range s.Frames {
		for _, shape := range realiser.ShapesOf(frame) {
			for _, place := range shape.Places {
				used[place.Category] = true
			}
		}
	}
	return used
}
