package templates

import (
	"cmp"
	"io"
	"maps"
	"slices"

	"gopkg.in/yaml.v3"
)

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
		for _, m := range s.Modifiers(category) {
			file.Modifiers[category] = append(file.Modifiers[category], pair{m.bo, m.en})
		}
	}
	for _, set := range s.synonyms {
		var row []string
		for _, o := range set.options {
			row = append(row, cmp.Or(o.word, o.family.String()))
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
		for _, place := range frame.Shapes[0].Places {
			used[place.Category] = true
		}
	}
	return used
}

func sortedKeys[V any](m map[string]V) []string { return slices.Sorted(maps.Keys(m)) }
