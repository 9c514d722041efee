package sspa

import (
	"github.com/corpus/corpus/internal/realiser"
	"github.com/corpus/corpus/terminology"
)

// A Row is a generated pair with its provenance.
type Row struct {
	// Number counts from 0.
	Number           int64
	Tibetan, English []byte
	// Frame is the ID of the frame, and Terms are in the order of its slots.
	Frame string
	Terms []*terminology.Term
	// Transforms are those that changed this row.
	Transforms Transforms

	sentence realiser.Sentence
}

// Modifier returns the adjective that Terms[i] was given, in both languages, or empty strings.
func (r *Row) Modifier(i int) (tibetan, english string) {
	if modifiers := r.sentence.Modifiers; i < len(modifiers) && modifiers[i] != nil {
		return modifiers[i].Tibetan, modifiers[i].English
	}
	return "", ""
}
