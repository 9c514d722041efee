package tagger

import (
	"github.com/corpus/corpus/internal/nn/bilstm"
	"github.com/corpus/corpus/tibetan"
)

// A piece's features are of two sorts. Spellings (the piece, its syllable, its
// stacks) each have an embedding of their own. Facts from the lexicon (how often
// this span was a word, how often these neighbours were parted) are put into a
// few grades, so what is learnt about one word holds for all that resemble it.

const (
	maxWordPieces = 12
	lengthClasses = 4 // of a word, in syllables
	gapKinds      = 4
)

// The first rows of the embedding table. A row for each tag and place follows,
// and then the spellings.
const (
	kindRows   = 0
	gapRows    = kindRows + int32(kindCount)
	wordRows   = gapRows + gapKinds*2*factClasses
	listedRows = wordRows + lengthClasses*placeCount*gradeCount
	tagRows    = listedRows + lengthClasses*placeCount
)

// source answers for a lexicon, or for the part of it that training may see.
type source interface {
	fact(key) (fact, bool)
	spellingRow(key) (int32, bool)
}

// Encoder turns clauses into the network's input. It serves one goroutine.
type Encoder struct {
	source   source
	bags     [][]int32
	keys     []key
	spelling []byte
}

// Fill resets batch to the first few clauses of text, one sequence for each. It
// takes at least one, and few enough that a long line needs little memory.
func (e *Encoder) Fill(batch *bilstm.Batch, text []byte, clauses [][]Piece) {
	batch.Reset()
	for _, clause := range clauses {
		if e.encode(batch, text, clause); batch.Positions() >= maxClause {
			return
		}
	}
}

func (e *Encoder) encode(batch *bilstm.Batch, text []byte, clause []Piece) {
	for len(e.bags) < len(clause) {
		e.bags = append(e.bags, nil)
	}
	for i, piece := range clause {
		e.bags[i] = append(e.bags[i][:0], kindRows+int32(piece.Kind))
		for _, spelling := range e.spellings(text, piece) {
			if row, ok := e.source.spellingRow(spelling); ok {
				e.bags[i] = append(e.bags[i], row)
			}
		}
	}
	for i := range clause {
		e.addGap(clause, i)
		e.addWords(clause, i)
	}
	for _, bag := range e.bags[:len(clause)] {
		batch.AddPosition(bag)
	}
	batch.EndSequence()
}

// spellings returns the keys of a piece's spellings, valid until the next call.
func (e *Encoder) spellings(text []byte, piece Piece) []key {
	e.keys = e.keys[:0]
	switch piece.Kind {
	case Joined:
		e.keys = append(e.keys, piece.key, piece.whole.then(saltEndingOf))
	case Host:
		e.keys = append(e.keys, piece.key, piece.whole.then(saltHostOf))
		e.addStacks(text[piece.Start:piece.End])
	case Syllable:
		e.keys = append(e.keys, piece.key)
		e.addStacks(text[piece.Start:piece.End])
	}
	return e.keys
}

// addStacks tells a Sanskrit name from a verb, when the syllable is unknown.
func (e *Encoder) addStacks(syllable []byte) {
	const width, maxLetters, firstMark = len(tibetan.Tsek), 16, "\u0F71"
	e.spelling = tibetan.AppendNormalized(e.spelling[:0], syllable)
	letters := e.spelling[:min(len(e.spelling), maxLetters*width)]
	start := 0
	for at := width; at+width <= len(letters); at += width {
		if string(letters[at:at+width]) < firstMark {
			e.keys = append(e.keys, keyOf(letters[start:at]).then(saltStack))
			start = at
		}
	}
	e.keys = append(e.keys, keyOf(letters[start:]).then(saltLastStack))
}

// addGap tells the pieces on both sides of the gap before piece i how such a gap
// was treated before.
func (e *Encoder) addGap(clause []Piece, i int) {
	for kind, gap := range gapKeys(clause, i) {
		if gap == 0 {
			continue
		}
		known, _ := e.source.fact(gap)
		row := gapRows + 2*(int32(kind)*factClasses+known.class())
		e.bags[i-1], e.bags[i] = append(e.bags[i-1], row), append(e.bags[i], row+1)
	}
}

// gapKeys describes the gap before piece i by its neighbours. A key is 0 where
// that kind of gap does not apply.
func gapKeys(clause []Piece, i int) (keys [gapKinds]key) {
	if i == 0 {
		return keys
	}
	piece, before := clause[i], clause[i-1]
	if piece.Kind != Joined {
		keys[0] = saltGap.then(before.whole).then(piece.key)
		if piece.Kind == Host {
			keys[1] = (saltGap + 1).then(before.whole).then(piece.whole)
		}
		return keys
	}
	var left, right key
	if i > 1 {
		left = clause[i-2].whole
	}
	if i+1 < len(clause) {
		right = clause[i+1].key
	}
	keys[2] = (saltGap + 2).then(left).then(piece.whole)
	keys[3] = (saltGap + 3).then(piece.whole).then(right)
	return keys
}

// addWords marks the pieces of every known word that starts at piece from.
func (e *Encoder) addWords(clause []Piece, from int) {
	if clause[from].Kind > Host {
		return
	}
	word, syllables := saltWord, int32(0)
	for to := from + 1; to <= min(len(clause), from+maxWordPieces); to++ {
		word = word.then(clause[to-1].key)
		known, ok := e.source.fact(word)
		if !ok {
			return // the lexicon holds the beginnings of all its words
		}
		if clause[to-1].Kind != Joined {
			syllables++
		}
		for i := from; i < to; i++ {
			at := int32(placeOf(i == from, i == to-1))
			shape := (min(syllables, lengthClasses)-1)*placeCount + at
			if known.isWord() {
				e.bags[i] = append(e.bags[i], wordRows+shape*gradeCount+int32(known.grade), tagRows+int32(known.tag)*placeCount+at)
			}
			if known.listed {
				e.bags[i] = append(e.bags[i], listedRows+shape)
			}
		}
	}
}
