package tagger

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
)

const (
	// A treebank is cut into blocks of consecutive sentences. While the network
	// learns from one block, the lexicon hides what it knows from that block, so
	// that the network meets unknown words as often as it will in another work.
	blockCount = 8
	maxTags    = 128
	// A spelling seen once gets an embedding only in a treebank with so few.
	fewSpellings = 2000
)

// TrainingSet is a treebank made ready for training.
type TrainingSet struct {
	Sentences []Sentence

	tags     []Tag
	longTags int
	labelIDs map[Tag]int // of the label "alone"; the other places follow it
	tallies  map[key]*tally
	usage    map[key]int // of each spelling
	lexicon  *lexicon
}

// tally counts, block by block, how often a span or gap was seen and how often
// it was a word or lay inside one.
type tally struct {
	yes, total [blockCount]uint16
	tag        uint8
	listed     bool
}

func (t *tally) count(block int, yes bool) {
	if t.total[block] < math.MaxUint16 {
		t.total[block]++
		t.yes[block] += uint16(countTrue(yes))
	}
}

// fact sums the blocks whose bit is not set in hidden.
func (t *tally) fact(hidden uint) fact {
	yes, total := 0, 0
	for block := range blockCount {
		if hidden>>block&1 == 0 {
			yes, total = yes+int(t.yes[block]), total+int(t.total[block])
		}
	}
	return fact{grade: gradeOf(yes, total), tag: t.tag, listed: t.listed}
}

// NewTrainingSet counts what a treebank holds. listed is an optional list of further
// words, such as a dictionary's headwords.
func NewTrainingSet(sentences []Sentence, listed []string) (*TrainingSet, error) {
	set := &TrainingSet{Sentences: sentences, tallies: map[key]*tally{}, usage: map[key]int{}}
	if err := set.chooseTags(); err != nil {
		return nil, err
	}
	set.collectWords()
	set.countSpansAndGaps()
	set.addListed(listed)

	set.lexicon = &lexicon{facts: map[key]fact{}, spellings: map[key]int32{}}
	for k, tally := range set.tallies {
		set.lexicon.facts[k] = tally.fact(0)
	}
	for _, k := range slices.Sorted(maps.Keys(set.usage)) {
		if set.usage[k] > 1 || len(set.usage) <= fewSpellings {
			set.lexicon.spellings[k] = firstSpellingRow(len(set.tags)) + int32(len(set.lexicon.spellings))
		}
	}
	return set, nil
}

func (set *TrainingSet) blockOf(sentence int) int { return sentence * blockCount / len(set.Sentences) }

// eachClause visits the clauses of the treebank, with the word of each piece.
func (set *TrainingSet) eachClause(visit func(block int, e *Example, clause []Piece, owners []int)) {
	var example Example
	for i, sentence := range set.Sentences {
		example.read(sentence)
		for clause, owners := range example.EachClause {
			visit(set.blockOf(i), &example, clause, owners)
		}
	}
}

// eachWord visits the words of the treebank.
func (set *TrainingSet) eachWord(visit func(pieces []Piece, tag Tag)) {
	set.eachClause(func(_ int, e *Example, clause []Piece, owners []int) {
		for from := 0; from < len(clause); {
			to := wordEnd(owners, from)
			visit(clause[from:to], e.Words[owners[from]].Tag)
			from = to
		}
	})
}

func wordEnd(owners []int, from int) int {
	to := from + 1
	for to < len(owners) && owners[to] == owners[from] {
		to++
	}
	return to
}

func (set *TrainingSet) chooseTags() error {
	long := map[Tag]int{}
	set.eachWord(func(pieces []Piece, tag Tag) { long[tag] += int(countTrue(len(pieces) > 1)) })
	if len(long) == 0 {
		return errors.New("the treebank has no Tibetan words")
	}
	if len(long) > maxTags {
		return fmt.Errorf("the treebank has %d combinations of UPOS, Case and VerbForm, and the limit is %d", len(long), maxTags)
	}
	set.tags = slices.SortedFunc(maps.Keys(long), func(a, b Tag) int {
		return cmp.Or(
			cmp.Compare(long[b], long[a]),
			cmp.Compare(a.POS, b.POS),
			cmp.Compare(a.Case, b.Case),
			cmp.Compare(a.VerbForm, b.VerbForm),
		)
	})
	set.longTags = 1
	for set.longTags < len(set.tags) && long[set.tags[set.longTags]] > 0 {
		set.longTags++
	}
	set.labelIDs = map[Tag]int{}
	for id, l := range labelsOf(len(set.tags), set.longTags) {
		if l.place == alone {
			set.labelIDs[set.tags[l.tag]] = id
		}
	}
	return nil
}

func (set *TrainingSet) tally(k key) *tally {
	t := set.tallies[k]
	if t == nil {
		t = new(tally)
		set.tallies[k] = t
	}
	return t
}

// enter adds a word and its beginnings to the lexicon.
func (set *TrainingSet) enter(pieces []Piece) (t *tally) {
	word := saltWord
	for _, piece := range pieces {
		word = word.then(piece.key)
		t = set.tally(word)
	}
	return t
}

// collectWords enters the treebank's words, each with its commonest tag.
func (set *TrainingSet) collectWords() {
	type tagged struct {
		word *tally
		tag  uint8
	}
	counts := map[tagged]int{}
	set.eachWord(func(pieces []Piece, tag Tag) {
		if len(pieces) > maxWordPieces || pieces[0].Kind > Host {
			return
		}
		this := tagged{set.enter(pieces), uint8(slices.Index(set.tags, tag))}
		if counts[this]++; counts[this] > counts[tagged{this.word, this.word.tag}] {
			this.word.tag = this.tag
		}
	})
}

func (set *TrainingSet) countSpansAndGaps() {
	var encoder Encoder
	set.eachClause(func(block int, e *Example, clause []Piece, owners []int) {
		for from, piece := range clause {
			for _, spelling := range encoder.spellings(e.Text, piece) {
				set.usage[spelling]++
			}
			opens := from == 0 || owners[from] != owners[from-1]
			for _, gap := range gapKeys(clause, from) {
				if gap != 0 {
					set.tally(gap).count(block, !opens)
				}
			}
			word, end := saltWord, wordEnd(owners, from)
			for to := from + 1; to <= len(clause); to++ {
				word = word.then(clause[to-1].key)
				t := set.tallies[word]
				if t == nil {
					break
				}
				t.count(block, opens && to == end)
			}
		}
	})
}

func (set *TrainingSet) addListed(words []string) {
	var scan Scan
	for _, word := range words {
		scan.Read([]byte(word))
		if len(scan.Clauses) != 1 || len(scan.Clauses[0]) > maxWordPieces {
			continue
		}
		pieces := scan.Clauses[0]
		set.enter(pieces).listed = true
		for i := range pieces {
			if gap := gapKeys(pieces, i)[0]; gap != 0 {
				set.tally(gap).listed = true
			}
		}
	}
}
