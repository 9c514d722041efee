package runner

import (
	"context"
	"math"

	"github.com/corpus/corpus/pipeline/internal/batch"
	"github.com/corpus/corpus/pipeline/internal/contract"
	"github.com/corpus/corpus/pipeline/internal/flows"
	"github.com/corpus/corpus/pipeline/internal/stream"
)

// addMap fuses a map with those that have gathered, or runs it in a step of its own.
func (r *FlowRun) addMap(ctx context.Context, op *flows.Operation, stage contract.Map) (err error) {
	if !contract.NeedsOwnStep(stage) {
		r.maps = append(r.maps, op)
		r.idSpace, err = op.ReserveIDs(stage.Adds, r.idSpace)
		return err
	}
	if stage.Costly {
		r.withCostlyLink = append(r.withCostlyLink, op.Owner)
	}
	shards, err := r.shardsFor(ctx, op, stage)
	if err != nil {
		return err
	}
	if r.idSpace, err = op.ReserveIDs(stage.Adds, r.idSpace); err != nil {
		return err
	}
	// With no more tasks under way than can be worked on, they finish one after another and a killed run loses few.
	r.maps = []*flows.Operation{op}
	results, err := r.pass(ctx, ending{takes: noSplit, shards: shards, most: stage.Concurrency})
	if err != nil || stage.Adds != contract.AnyNumber {
		return err
	}
	r.data = nil
	for _, shard := range results {
		for _, chunk := range shard.rows {
			chunk.FirstAddedID = r.idSpace
			r.data = append(r.data, chunk)
		}
		r.idSpace += shard.Stats[0].Added
	}
	r.idsRead = r.idSpace // so that a document's parts are sampled one by one, not all or none
	return nil
}

func noSplit(string) bool { return false }

// numbering numbers the rows that one task adds.
func numbering() *stream.Consumer {
	var added int64
	next := func() int64 {
		added++
		return ^(added - 1)
	}
	return &stream.Consumer{Write: func(b *batch.Batch) error {
		batch.NumberAddedRows(b, next)
		return nil
	}}
}

// mostTasks bounds the tasks that [Map].TaskRows can cause, since each is a folder in the cache and an entry in a plan.
const mostTasks = 4096

// shardsFor takes the rows through the maps that have gathered, and divides them among the tasks of a map's own step.
func (r *FlowRun) shardsFor(ctx context.Context, op *flows.Operation, stage contract.Map) ([]batch.Dataset, error) {
	if stage.TaskRows == 0 && stage.Together == "" {
		if len(r.maps) > 0 {
			if _, err := r.pass(ctx, ending{takes: noSplit}); err != nil {
				return nil, err
			}
		}
		return r.data.Shards(r.Sizes), nil
	}
	limit := taskLimit{Rows: math.MaxInt64, Bytes: r.Sizes.Shard(r.data.Size()), Together: stage.Together}
	if stage.TaskRows > 0 {
		limit.Rows = max(int64(stage.TaskRows), r.data.Rows()/mostTasks)
	}
	_, err := r.pass(ctx, ending{
		name: "divide for " + op.Owner.Spec.Name, consumes: true, cuts: true,
		takes: func(split string) bool { return op.Owner.WorksOn(split, stage.TrainOnly) },
		key:   func(int) any { return limit },
		openConsumers: func(a *Attempt, _ int, split string, _ []batch.Stats) ([]*stream.Consumer, error) {
			a.chunks.Limit = math.MaxInt64
			writer, err := a.chunks.Open(split)
			cutter := &chunkCutter{taskLimit: limit, chunks: &a.chunks, split: writer}
			return []*stream.Consumer{{Write: cutter.write}}, err
		}})
	return limit.group(r.data), err
}

// taskLimit says where one task's rows may end and the next one's begin. It is part of a key.
type taskLimit struct {
	Rows, Bytes int64
	Together    string
}

// group makes tasks of chunks, and keeps a document that goes on from one chunk to the next in one task.
func (l taskLimit) group(data batch.Dataset) (shards []batch.Dataset) {
	for _, split := range data.Splits() {
		var rows, size int64
		var tail uint64
		first := len(shards)
		for _, chunk := range data {
			if chunk.Split != split {
				continue
			}
			continues := chunk.Rows == 0 || tail != 0 && chunk.Head == tail
			if len(shards) == first || (rows >= l.Rows || size >= l.Bytes) && !continues {
				shards, rows, size = append(shards, nil), 0, 0
			}
			shards[len(shards)-1] = append(shards[len(shards)-1], chunk)
			if rows, size = rows+chunk.Rows, size+(batch.Dataset{chunk}).Size(); chunk.Rows > 0 {
				tail = chunk.Tail
			}
		}
	}
	return shards
}

// chunkCutter stores one shard as chunks of a task's size.
type chunkCutter struct {
	taskLimit
	chunks   *batch.ChunkWriter
	split    *batch.SplitWriter
	rows     int64  // in the open chunk
	document uint64 // of the last row
}

func (c *chunkCutter) write(b *batch.Batch) error {
	for row := range b.IDs() {
		document := stream.DocumentOf(b, c.Together, row)
		// The first document gets a chunk of its own, since it may belong with the end of the shard before.
		isFull := c.rows >= c.Rows || c.split.Frames.Written >= c.Bytes || c.split.Chunk == 0 && c.document != 0
		if isFull && (document == 0 || document != c.document) {
			if err := c.chunks.Cut(c.split); err != nil {
				return err
			}
			c.rows = 0
		}
		chunk := &c.chunks.Chunks[c.split.Chunk]
		if chunk.Tail = document; c.rows == 0 {
			chunk.Head = document
		}
		c.rows, c.document = c.rows+1, document
		batch.AppendRow(&c.split.Pending, b, row)
		if batch.TakeTypes(&c.split.Pending, b); batch.Full(&c.split.Pending) {
			if err := c.chunks.Flush(c.split); err != nil {
				return err
			}
		}
	}
	return nil
}
