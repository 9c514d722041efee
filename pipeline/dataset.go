package pipeline

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"

	"github.com/corpus/corpus/internal/store"
)

// sizes are the bounds by which data is cut. They never depend on the workers, so neither do the outputs.
type sizes struct {
	block, chunk int64
}

var defaultSizes = sizes{block: 64 << 20, chunk: 16 << 20}

// shard returns the size of a task's share of total bytes. Past a thousand shards it is the shards that grow, up to a point.
func (s sizes) shard(total int64) int64 { return min(max(s.chunk, total/1024), 16*s.chunk) }

// chunk is one cached file of frames, all of one split.
type chunk struct {
	Split string `json:"split"`
	Name  string `json:"name"`
	Rows  int64  `json:"rows"`

	entry *store.Entry
	// A reader's task cannot know how many rows come before its own, so its ids and source are shifted as they are loaded.
	idShift     int64
	sourceShift int32
}

// dataset is rows in order.
type dataset []chunk

func (d dataset) rows() (total int64) {
	for _, chunk := range d {
		total += chunk.Rows
	}
	return total
}

func (d dataset) size() (total int64) {
	for _, chunk := range d {
		total += chunk.entry.Files[chunk.Name].Size
	}
	return total
}

func (d dataset) key() string {
	var parts []any
	for _, chunk := range d {
		parts = append(parts, chunk.Split, chunk.entry.Files[chunk.Name].Digest, chunk.idShift, chunk.sourceShift)
	}
	return store.Key(parts...)
}

func (d dataset) splits() []string {
	var splits []string
	for _, chunk := range d {
		if !slices.Contains(splits, chunk.Split) {
			splits = append(splits, chunk.Split)
		}
	}
	return splits
}

// shards groups the chunks into tasks' shares, each of one split.
func (d dataset) shards(sizes sizes) []dataset {
	target := sizes.shard(d.size())
	var shards []dataset
	for _, split := range d.splits() {
		size := target
		for _, chunk := range d {
			if chunk.Split != split {
				continue
			}
			if size >= target {
				shards, size = append(shards, nil), 0
			}
			shards[len(shards)-1] = append(shards[len(shards)-1], chunk)
			size += dataset{chunk}.size()
		}
	}
	return shards
}

// chunkReader reads the batches of one shard.
type chunkReader struct {
	chunks dataset
	file   io.Closer
	frames frameReader
}

// next fills an empty batch, and returns io.EOF after the last.
func (r *chunkReader) next(b *Batch) error {
	for ; len(r.chunks) > 0; r.chunks = r.chunks[1:] {
		chunk := r.chunks[0]
		if r.file == nil {
			file, err := chunk.entry.Open(chunk.Name)
			if err != nil {
				return err
			}
			r.file, r.frames = file, frameReader{r: bufio.NewReaderSize(file, 32<<10), left: chunk.entry.Files[chunk.Name].Size}
		}
		err := r.frames.read(b)
		if err == io.EOF {
			r.close()
			continue
		}
		if errors.Is(err, io.ErrUnexpectedEOF) {
			return fmt.Errorf("%w: %s", store.ErrDamaged, chunk.entry.Path(chunk.Name))
		}
		b.split = chunk.Split
		for row := range b.ids {
			b.ids[row] += chunk.idShift
			b.sources[row] += chunk.sourceShift
		}
		return err
	}
	return io.EOF
}

// nextLarge is next for a stage that wants few batches.
func (r *chunkReader) nextLarge(b *Batch) error {
	var small Batch
	for b.bytes() < largeBatchBytes {
		small.reset()
		if err := r.next(&small); err == io.EOF && b.Len() > 0 {
			break
		} else if err != nil {
			return err
		}
		b.split = small.split
		for row := range small.ids {
			b.appendRow(&small, row)
		}
	}
	return nil
}

func (r *chunkReader) close() {
	if r.file != nil {
		_ = r.file.Close()
		r.file = nil
	}
}

// chunkWriter spills a task's rows, with a run of chunks for each split.
type chunkWriter struct {
	draft  *store.Draft
	limit  int64
	chunks []chunk
	splits []*splitWriter
}

type splitWriter struct {
	chunk  int // the open one
	file   io.Closer
	frames frameWriter
	// pending gathers rows that arrive a few at a time.
	pending Batch
}

const maxSplits = 100

// open returns a split's writer. A split that is opened exists, even if it gets no rows.
func (w *chunkWriter) open(split string) (*splitWriter, error) {
	for _, writer := range w.splits {
		if writer.pending.split == split {
			return writer, nil
		}
	}
	if len(w.splits) == maxSplits {
		return nil, fmt.Errorf("the rows have more splits than the limit of %d", maxSplits)
	}
	writer := &splitWriter{pending: Batch{split: split}}
	w.splits = append(w.splits, writer)
	return writer, errors.Join(checkSplitName(split), w.startChunk(writer))
}

func (w *chunkWriter) startChunk(writer *splitWriter) error {
	name := "rows-" + strconv.Itoa(len(w.chunks))
	file, err := w.draft.Create(name)
	writer.chunk, writer.file, writer.frames.w, writer.frames.written = len(w.chunks), file, file, 0
	w.chunks = append(w.chunks, chunk{Split: writer.pending.split, Name: name})
	return err
}

// write takes a batch, whose rows may have been moved to other splits.
func (w *chunkWriter) write(b *Batch) error {
	moves := b.edits.splits
	b.edits.splits = moves[:0]
	for row := range b.ids {
		split := b.split
		if len(moves) > 0 && moves[row] != "" {
			split = moves[row]
		}
		writer, err := w.open(split)
		if err != nil {
			return err
		}
		if row == 0 && len(moves) == 0 && writer.pending.Len() == 0 && b.Len() >= batchRows/8 && b.bytes() < largeBatchBytes/4 {
			return w.writeFrame(writer, b)
		}
		if writer.pending.appendRow(b, row); writer.pending.full() || row == b.Len()-1 && writer.pending.Len() >= batchRows/8 {
			if err := w.flush(writer); err != nil {
				return err
			}
		}
	}
	return nil
}

func (w *chunkWriter) flush(writer *splitWriter) error {
	defer writer.pending.reset()
	if writer.pending.Len() == 0 {
		return nil
	}
	return w.writeFrame(writer, &writer.pending)
}

func (w *chunkWriter) writeFrame(writer *splitWriter, b *Batch) error {
	if writer.frames.written >= w.limit {
		if err := errors.Join(writer.file.Close(), w.startChunk(writer)); err != nil {
			return err
		}
	}
	w.chunks[writer.chunk].Rows += int64(b.Len())
	return writer.frames.write(b)
}

func (w *chunkWriter) close() error {
	for _, writer := range w.splits {
		if err := w.flush(writer); err != nil {
			return err
		}
	}
	return nil
}
