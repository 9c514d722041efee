package tagger

import (
	"encoding/binary"
	"errors"
	"maps"
	"slices"

	"github.com/corpus/corpus/internal/nn/safetensors"
)

const (
	countGrades = 4
	shareGrades = 6
	gradeCount  = 1 + countGrades*shareGrades
	factClasses = 2 * gradeCount
)

// fact is what the lexicon knows of a span or of a gap.
type fact struct {
	grade  uint8 // see gradeOf
	tag    uint8 // a word's commonest
	listed bool  // the word list has this word, or this gap inside a word
}

// gradeOf sums up that something held yes times out of total: that a span was a
// word, or that a gap lay inside one. It is 0 for what was never seen.
func gradeOf(yes, total int) uint8 {
	if total == 0 {
		return 0
	}
	count := countTrue(total >= 2, total >= 4, total >= 16)
	share := countTrue(yes > 0, 5*yes >= total, 2*yes >= total, 5*yes >= 4*total, yes == total)
	return 1 + share*countGrades + count
}

func countTrue(conditions ...bool) (n uint8) {
	for _, holds := range conditions {
		if holds {
			n++
		}
	}
	return n
}

func (f fact) isWord() bool { return f.grade > countGrades }

// class numbers the combinations of grade and listed.
func (f fact) class() int32 { return 2*int32(f.grade) + int32(countTrue(f.listed)) }

// lexicon is all that a model knows of its treebank besides the weights.
type lexicon struct {
	facts     map[key]fact
	spellings map[key]int32 // their rows in the embedding table, in the order of their keys
}

func (l *lexicon) fact(k key) (fact, bool) {
	f, ok := l.facts[k]
	return f, ok
}

func (l *lexicon) spellingRow(k key) (int32, bool) {
	row, ok := l.spellings[k]
	return row, ok
}

func firstSpellingRow(tags int) int32 { return tagRows + int32(tags)*placeCount }

// A stored fact is its key, its class and its tag.
const (
	keySize  = 8
	factSize = keySize + 2
)

func (l *lexicon) store(file *safetensors.File) {
	var spellings, facts []byte
	for _, k := range slices.Sorted(maps.Keys(l.spellings)) {
		spellings = binary.LittleEndian.AppendUint64(spellings, uint64(k))
	}
	for _, k := range slices.Sorted(maps.Keys(l.facts)) {
		facts = append(binary.LittleEndian.AppendUint64(facts, uint64(k)), byte(l.facts[k].class()), l.facts[k].tag)
	}
	file.PutBytes("lexicon.spellings", spellings)
	file.PutBytes("lexicon.facts", facts)
}

// loadLexicon reads a lexicon for a model with so many tags and embeddings.
func loadLexicon(file *safetensors.File, tags, rows int) (*lexicon, error) {
	spellings, err := file.Bytes("lexicon.spellings")
	if err != nil {
		return nil, err
	}
	facts, err := file.Bytes("lexicon.facts")
	if err != nil {
		return nil, err
	}
	mismatch := errors.New("the lexicon does not fit the network")
	row := firstSpellingRow(tags)
	if len(spellings) != keySize*(rows-int(row)) || len(facts)%factSize != 0 {
		return nil, mismatch
	}
	l := &lexicon{make(map[key]fact, len(facts)/factSize), make(map[key]int32, len(spellings)/keySize)}
	for record := range slices.Chunk(spellings, keySize) {
		l.spellings[key(binary.LittleEndian.Uint64(record))] = row
		row++
	}
	for record := range slices.Chunk(facts, factSize) {
		class, tag := record[keySize], record[keySize+1]
		if class >= factClasses || int(tag) >= tags {
			return nil, mismatch
		}
		l.facts[key(binary.LittleEndian.Uint64(record))] = fact{grade: class / 2, tag: tag, listed: class%2 == 1}
	}
	return l, nil
}
