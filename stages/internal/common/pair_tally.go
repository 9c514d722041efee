package common

import (
	"bufio"
	"encoding/binary"
	"io"
	"iter"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/corpus/corpus/align"
	"github.com/corpus/corpus/pipeline"
)

// A PairTally keeps an even sample of distinct pairs with two sides, each with the id of the first row that has it.
type PairTally struct {
	// Rows counts all that were read.
	Rows int64

	columns [2]string
	sample  *align.Sample
	ids     map[uint64]int64
	kept    int // at the last pruning of ids
}

// NewPairTally returns a tally that keeps at most so many bytes, for an aligner to learn from.
func NewPairTally(source, target string, budget int) *PairTally {
	return &PairTally{columns: [2]string{source, target}, sample: align.NewSample(budget), ids: map[uint64]int64{}}
}

func hashOf(pair align.Pair) uint64 { return xxh3.HashSeed(pair.Target, xxh3.Hash(pair.Source)) }

// Add offers each row's pair to the sample.
func (t *PairTally) Add(batch *pipeline.Batch) error {
	source, target := batch.Column(t.columns[0]), batch.Column(t.columns[1])
	for row, id := range batch.IDs() {
		t.add(id, align.Pair{Source: source.Cell(row), Target: target.Cell(row)})
	}
	t.Rows += int64(batch.Len())
	return nil
}

func (t *PairTally) add(id int64, pair align.Pair) {
	hash := hashOf(pair)
	if _, seen := t.ids[hash]; seen || len(pair.Source) == 0 || len(pair.Target) == 0 {
		return
	}
	t.ids[hash] = id
	t.sample.Add(pair)
	if len(t.ids) > 2*t.kept+1<<16 {
		ids := map[uint64]int64{}
		for id, kept := range t.All() {
			ids[hashOf(kept)] = id
		}
		t.ids, t.kept = ids, len(ids)
	}
}

// All yields the pairs kept, with their rows' ids.
func (t *PairTally) All() iter.Seq2[int64, align.Pair] {
	return func(yield func(int64, align.Pair) bool) {
		for pair := range t.sample.All() {
			if !yield(t.ids[hashOf(pair)], pair) {
				return
			}
		}
	}
}

// Save writes the numbers of rows and of pairs, and then each pair's id, its two lengths and its texts.
func (t *PairTally) Save(w io.Writer) error {
	out, pairs := bufio.NewWriter(w), int64(0)
	for range t.sample.All() {
		pairs++
	}
	_ = binary.Write(out, binary.LittleEndian, []int64{t.Rows, pairs}) // Flush reports any error.
	for id, pair := range t.All() {
		_ = binary.Write(out, binary.LittleEndian, []int64{id, int64(len(pair.Source)), int64(len(pair.Target))})
		_, _ = out.Write(pair.Source)
		_, _ = out.Write(pair.Target)
	}
	return out.Flush()
}

// Merge adds what the tallies of the shards saved.
func (t *PairTally) Merge(tallies iter.Seq2[io.Reader, error]) error {
	rows, err := readPairs(tallies, func(id int64, pair align.Pair) bool {
		t.add(id, pair)
		return true
	})
	t.Rows += rows
	return err
}

// SavedPairs yields the pairs that the tallies of the shards saved. Each is valid until the next.
func SavedPairs(tallies iter.Seq2[io.Reader, error]) iter.Seq2[align.Pair, error] {
	return func(yield func(align.Pair, error) bool) {
		if _, err := readPairs(tallies, func(_ int64, pair align.Pair) bool { return yield(pair, nil) }); err != nil {
			yield(align.Pair{}, err)
		}
	}
}

// readPairs visits the saved pairs until visit returns false, and returns the rows that the tallies had read.
func readPairs(tallies iter.Seq2[io.Reader, error], visit func(id int64, pair align.Pair) bool) (rows int64, _ error) {
	counts, head := make([]int64, 2), make([]int64, 3)
	var text []byte
	for tally, err := range tallies {
		if err == nil {
			err = binary.Read(tally, binary.LittleEndian, counts)
		}
		if err != nil {
			return 0, err
		}
		rows += counts[0]
		for range counts[1] {
			if err := binary.Read(tally, binary.LittleEndian, head); err != nil {
				return 0, err
			}
			text = slices.Grow(text[:0], int(head[1]+head[2]))[:head[1]+head[2]]
			if _, err := io.ReadFull(tally, text); err != nil {
				return 0, err
			}
			if !visit(head[0], align.Pair{Source: text[:head[1]], Target: text[head[1]:]}) {
				return rows, nil
			}
		}
		if _, err := io.Copy(io.Discard, tally); err != nil { // The store checks a file at its end.
			return 0, err
		}
	}
	return rows, nil
}
