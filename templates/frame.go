package templates

import (
	"fmt"

	"github.com/corpus/corpus/internal/realiser"
	"github.com/corpus/corpus/terminology"
)

// A Frame is a Tibetan sentence pattern and its English translation. Only [Load] and [Parse] make one that can be filled.
type Frame struct {
	ID string
	// Weight is the frame's share of the generated rows, relative to the other frames'.
	Weight float64
	// Line and Column say where the frame starts in its file.
	Line, Column int

	source entry
	sealedShapes
}

type sealedShapes = realiser.Sealed[[]*realiser.Shape]

// A Sentence is a filled frame, with the usual form of each particle.
type Sentence struct {
	Tibetan, English string
	// Terms are in the order of the Tibetan.
	Terms []*terminology.Term
}

// Fill adapts the frame to a list of terms (the SSPA paper's Eq. 10–12). Each term goes to a slot of its category, in
// order; a slot with no category takes the terms that fit no other. Optional parts that no term
// reaches are left out. Terms that exceed the frame are spread over several sentences, which all
// repeat the categories that do fit, and a last sentence that would fall short reuses earlier terms.
//
// It is an error if a particle would have to agree with a term whose suffix is unknown.
func (f *Frame) Fill(terms []*terminology.Term) ([]Sentence, error) {
	shapes := realiser.ShapesOf(f)
	if len(shapes) == 0 {
		return nil, fmt.Errorf("frame %q was not read from a frames file", f.ID)
	}
	filled, err := realiser.Fill(f.ID, shapes, terms)
	if err != nil {
		return nil, err
	}
	sentences := make([]Sentence, len(filled))
	for i, s := range filled {
		if term := s.Unjudged(); term != nil {
			return nil, fmt.Errorf("frame %q puts a particle after %s (%s), whose suffix cannot be judged; state it in the table", f.ID, term.Tibetan, term.English)
		}
		sentences[i].Tibetan, sentences[i].English = s.Text()
		sentences[i].Terms = s.Terms
	}
	return sentences, nil
}
