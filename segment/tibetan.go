package segment

import (
	"io"

	"github.com/corpus/corpus/internal/tagger"
)

// Tibetan segments Tibetan with a Bi-LSTM and a conditional random field. Words
// keep their tsek, and a particle that shares a syllable with its host (འི, ར, ས)
// is a word of its own. Segmenting only adds spaces: all else is left as it is.
//
// The zero value uses the built-in model. A Tibetan is not safe for concurrent
// use: give each goroutine a [Tibetan.Clone].
type Tibetan struct {
	// NextTerm, if set, returns the bounds of the first term of text that starts
	// at or after byte from. A term is never cut, and one of several syllables is
	// exactly one word.
	NextTerm func(text []byte, from int) (start, end int, ok bool)

	model  *tagger.Model
	tagger *tagger.Tagger
	scan   tagger.Scan
	terms  []tagger.Span
	words  []tagger.Word
}

// NewTibetanWithModel returns a segmenter that uses what `corpus learn tibetan` wrote.
func NewTibetanWithModel(r io.Reader) (*Tibetan, error) {
	model, err := tagger.Read(r, tagger.Load)
	if err != nil {
		return nil, err
	}
	return &Tibetan{model: model}, nil
}

// Clone returns a segmenter that shares t's model and terms.
func (t *Tibetan) Clone() *Tibetan { return &Tibetan{NextTerm: t.NextTerm, model: t.model} }

// Append appends text with spaces between its words.
func (t *Tibetan) Append(dst, text []byte) []byte {
	if t.model == nil {
		t.model = tagger.Builtin()
	}
	if t.tagger == nil {
		t.tagger = t.model.NewTagger()
	}
	t.terms = tagger.NextTerm(t.NextTerm).Append(t.terms[:0], text)
	t.words = t.tagger.Tag(t.words[:0], text, t.terms)
	return tagger.AppendSpaced(dst, text, t.words)
}

// AppendTagged is like Append, and also appends one tag for each word to tags,
// with spaces between: Universal Dependencies' part of speech, then any case
// after a colon, as in NOUN or ADP:Gen.
func (t *Tibetan) AppendTagged(dst, tags, text []byte) (outDst, outTags []byte) {
	dst = t.Append(dst, text)
	for i, word := range t.words {
		if i > 0 {
			tags = append(tags, ' ')
		}
		tags = word.Tag.Append(tags)
	}
	return dst, tags
}

// AppendSyllables appends text with spaces between its syllables. It needs no model.
func (t *Tibetan) AppendSyllables(dst, text []byte) []byte {
	t.words = t.scan.AppendSyllables(t.words[:0], text)
	return tagger.AppendSpaced(dst, text, t.words)
}

// AppendJoined undoes segmentation, by the usual conventions of tsek and shad.
// It needs no model.
func (t *Tibetan) AppendJoined(dst, text []byte) []byte { return t.scan.AppendUnspaced(dst, text) }
