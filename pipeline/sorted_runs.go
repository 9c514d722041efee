package pipeline

import (
	"context"
	"errors"
	"time"

	"github.com/corpus/corpus/internal/extsort"
	"github.com/corpus/corpus/internal/store"
)

const (
	runsFile  = "runs"
	marksFile = "marks"
	// A row's position is its shard's number, then its number within the shard.
	positionBits = 40
)

// sortBuffer is the memory of one task's sorted run or merge. It follows the budget and never the workers.
func (r *flowRun) sortBuffer() int64 { return min(2*r.sizes.chunk, int64(r.flow.Memory)/8) }

// mostSorters keeps the tasks that run at once within the budget, allowing for growing buffers and their garbage.
func (r *flowRun) mostSorters() int { return max(1, int(int64(r.flow.Memory)/(4*r.sortBuffer()))) }

// sortedRuns writes a task's records, and notes in its result where they lie.
func (r *flowRun) sortedRuns(a *attempt) (writer *extsort.Writer, finish func() error, err error) {
	data, dataErr := a.draft.Create(runsFile)
	marks, marksErr := a.draft.Create(marksFile)
	writer = extsort.NewWriter(data, marks, int(r.sortBuffer()))
	return writer, func() (err error) {
		a.Runs, err = writer.Close()
		return err
	}, errors.Join(dataErr, marksErr)
}

// sortedSet is the runs of several tasks.
type sortedSet struct {
	sources []extsort.Source
	digests []string
}

func (s *sortedSet) add(done outcome) {
	s.sources = append(s.sources, extsort.Source{Data: done.entry.Path(runsFile), Index: done.entry.Path(marksFile), Runs: done.Runs})
	s.digests = append(s.digests, done.entry.Files[runsFile].Digest)
}

// keyPass ends a pass by writing sorted runs of whatever records add makes of each batch, given the position of its first row.
func (r *flowRun) keyPass(ctx context.Context, op *operation, end ending, add func(w *extsort.Writer, b *Batch, position uint64) error) ([]passed, error) {
	end.name, end.owners, end.most = "keys for "+op.owner.spec.Name, []*component{op.owner}, r.mostSorters()
	end.key = func(shard int) any { return []any{op.key(), shard, r.sortBuffer()} }
	end.lanes = func(a *attempt, shard int, _ string, stats []Stats) ([]*lane, error) {
		writer, finish, err := r.sortedRuns(a)
		position := uint64(shard) << positionBits
		return []*lane{{stats: &stats[0], close: finish, write: func(b *Batch) error {
			op.countIn(b.stats, int64(b.Len()))
			position += uint64(b.Len())
			return add(writer, b, position-uint64(b.Len()))
		}}}, err
	}
	shards, err := r.pass(ctx, end)
	for _, shard := range shards {
		if !shard.taken {
			op.countIn(&op.owner.stats, shard.rows.rows())
			op.countOut(&op.owner.stats, shard.rows.rows())
		}
	}
	return shards, err
}

// cut divides a set's keys among tasks.
func (r *flowRun) cut(ctx context.Context, op *operation, set sortedSet, byMajor bool) ([]extsort.Range, error) {
	partSize := r.sizes.shard(extsort.Size(set.sources))
	if extsort.Size(set.sources) <= partSize {
		return []extsort.Range{extsort.All}, nil
	}
	outcomes, err := r.execute(ctx, step{name: "partition for " + op.owner.spec.Name, merge: true, tasks: []task{{
		key: store.Key("cut", set.digests, byMajor), weight: 1,
		run: func(_ context.Context, a *attempt) (err error) {
			a.Ranges, err = extsort.Cut(set.sources, partSize, byMajor)
			return err
		}}}})
	return outcomes[0].Ranges, err
}

// ownedTask is a task whose time all belongs to one operation.
func ownedTask(op *operation, key string, run func(ctx context.Context, a *attempt) error) task {
	return task{key: key, owners: []*component{op.owner}, weight: 1, run: func(ctx context.Context, a *attempt) error {
		started := time.Now()
		err := run(ctx, a)
		a.Stats[0].Seconds = time.Since(started).Seconds()
		return err
	}}
}
