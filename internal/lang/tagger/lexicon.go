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
	listed uint8 // see listingGrades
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

// class numbers the combinations of grade and whether the word list says anything.
func (f fact) class() int32 { return 2*int32(f.grade) + int32(countTrue(f.listed > 0)) }

func (f fact) suits(tags int) bool {
	return f.grade < gradeCount && f.listed < listingGrades && int(f.tag) < tags
}

func (f fact) pack() uint16 { return uint16(f.grade) | uint16(f.listed)<<5 | uint16(f.tag)<<9 }

func unpackFact(packed uint16) fact {
	return fact{grade: uint8(packed & 31), listed: uint8(packed >> 5 & 15), tag: uint8(packed >> 9)}
}

// lexicon is all that a model knows of its treebank besides the weights.
type lexicon struct {
	*factTable
	spellings  map[key]int32 // their rows in the embedding table, in the order of their keys
	listingRow int32         // the first of the rows for a word list's grades, or 0 if the model has none
}

func (l *lexicon) spellingRow(k key) (int32, bool) {
	row, ok := l.spellings[k]
	return row, ok
}

func (*lexicon) forgets(Piece) bool { return false }

func firstSpellingRow(tags int) int32 { return tagRows + int32(tags)*placeCount }

// rows returns the size of the embedding table.
func (l *lexicon) rows(tags int) int32 {
	if l.listingRow > 0 {
		return l.listingRow + listingRowCount
	}
	return firstSpellingRow(tags) + int32(len(l.spellings))
}

const keySize = 8

func (l *lexicon) store(file *safetensors.File) {
	var spellings []byte
	for _, k := range slices.Sorted(maps.Keys(l.spellings)) {
		spellings = binary.LittleEndian.AppendUint64(spellings, uint64(k))
	}
	file.PutBytes("lexicon.spellings", spellings)
	file.PutBytes("lexicon.buckets", l.sizes())
	file.PutBytes("lexicon.facts", l.records)
}

// loadLexicon reads a lexicon for a model with so many tags and embeddings.
func loadLexicon(file *safetensors.File, tags, rows int) (*lexicon, error) {
	spellings, err := file.Bytes("lexicon.spellings")
	if err != nil {
		return nil, err
	}
	facts, err := loadFacts(file, tags)
	if err != nil {
		return nil, err
	}
	row := firstSpellingRow(tags)
	others := rows - int(row) - len(spellings)/keySize
	if facts == nil || len(spellings)%keySize != 0 || others != 0 && others != listingRowCount {
		return nil, errors.New("the lexicon does not fit the network")
	}
	l := &lexicon{factTable: facts, spellings: make(map[key]int32, len(spellings)/keySize)}
	for record := range slices.Chunk(spellings, keySize) {
		l.spellings[key(binary.LittleEndian.Uint64(record))] = row
		row++
	}
	if others > 0 {
		l.listingRow = row
	}
	return l, nil
}

// loadFacts returns nil for facts that are malformed.
func loadFacts(file *safetensors.File, tags int) (*factTable, error) {
	records, err := file.Bytes("lexicon.facts")
	if err != nil {
		return nil, err
	}
	if file.Metadata["version"] == "1" {
		return openFirstFactTable(records, tags), nil
	}
	sizes, err := file.Bytes("lexicon.buckets")
	return openFactTable(sizes, records, tags), err
}
