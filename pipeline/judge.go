package pipeline

import (
	"context"
	"errors"
	"io"

	"github.com/corpus/corpus/internal/extsort"
	"github.com/corpus/corpus/internal/store"
)

// judge sorts the rows' keys, lets the stage decide on them, sorts the verdicts back into row order, and carries them out.
func (r *flowRun) judge(ctx context.Context, op *operation, stage Judge) error {
	takes := func(split string) bool { return stage.AllSplits || op.owner.worksOn(split, true) }
	shards, err := r.keyPass(ctx, op, ending{takes: takes}, func(w *extsort.Writer, b *Batch, position uint64) (err error) {
		stage.Keys(b, func(row int, key Key, note []byte) {
			if err == nil {
				err = w.Add(extsort.Key{Major: key.Major, Minor: key.Minor, Position: position + uint64(row)}, note)
			}
		})
		return err
	})
	if err != nil {
		return err
	}
	verdicts, err := r.decide(ctx, op, stage, shards)
	if err != nil {
		return err
	}
	s := step{name: op.owner.spec.Name}
	verdictsKey := store.Key(op.key(), verdicts.digests, r.sourcesKey)
	for i, shard := range shards {
		if shard.taken {
			s.tasks = append(s.tasks, ownedTask(op, store.Key("act", verdictsKey, i, shard.rows.key()), func(_ context.Context, a *attempt) error {
				return r.act(a, op, stage, verdicts, i, shard)
			}))
		}
	}
	outcomes, err := r.execute(ctx, s)
	if err != nil {
		return err
	}
	r.data = nil
	for _, shard := range shards {
		if shard.taken {
			shard.rows, outcomes = outcomes[0].dataset(), outcomes[1:]
		}
		r.data = append(r.data, shard.rows...)
	}
	return nil
}

func (r *flowRun) decide(ctx context.Context, op *operation, stage Judge, shards []passed) (verdicts sortedSet, err error) {
	var keys sortedSet
	splits := make([]string, len(shards))
	for i, shard := range shards {
		if splits[i] = shard.split; shard.taken {
			keys.add(shard.outcome)
		}
	}
	ranges := []extsort.Range{extsort.All}
	if stage.Partitioned {
		if ranges, err = r.cut(ctx, op, keys, true); err != nil {
			return verdicts, err
		}
	}
	s := step{name: "decide for " + op.owner.spec.Name, most: r.mostSorters()}
	keysKey := store.Key(op.key(), keys.digests, splits, r.sortBuffer())
	for _, part := range ranges {
		s.tasks = append(s.tasks, ownedTask(op, store.Key("decide", keysKey, part), func(ctx context.Context, a *attempt) error {
			return r.decideRange(ctx, a, op, stage, keys, part, splits)
		}))
	}
	outcomes, err := r.execute(ctx, s)
	if err != nil {
		return verdicts, err
	}
	for _, done := range outcomes {
		verdicts.add(done)
	}
	return verdicts, nil
}

func (r *flowRun) decideRange(ctx context.Context, a *attempt, op *operation, stage Judge, keys sortedSet, part extsort.Range, splits []string) error {
	writer, finish, failure := r.sortedRuns(a)
	if failure != nil {
		return failure
	}
	inOrder := func(yield func(Keyed) bool) {
		cursor, err := extsort.Open(keys.sources, part, r.sortBuffer())
		for seen := 0; err == nil && failure == nil && cursor.Next(); seen++ {
			key := cursor.Key()
			if !yield(Keyed{Key{key.Major, key.Minor}, splits[key.Position>>positionBits], cursor.Payload(), key.Position}) {
				break
			}
			if seen%batchRows == 0 {
				err = ctx.Err()
			}
		}
		if err == nil {
			err = cursor.Err()
		}
		failure = errors.Join(failure, err)
	}
	err := stage.Decide(inOrder, func(row Keyed, verdict uint64) {
		if failure == nil {
			failure = writer.Add(extsort.Key{Major: row.position, Minor: verdict}, nil)
		}
	})
	if failure != nil {
		return failure
	} else if err != nil {
		return op.owner.blame(err)
	}
	return finish()
}

func (r *flowRun) act(a *attempt, op *operation, stage Judge, verdicts sortedSet, index int, shard passed) error {
	position := uint64(index) << positionBits
	own := extsort.Range{From: extsort.Key{Major: position}, To: extsort.Key{Major: position + 1<<positionBits}}
	cursor, err := extsort.Open(verdicts.sources, own, r.sortBuffer())
	if _, openErr := a.chunks.open(shard.split); err != nil || openErr != nil {
		return errors.Join(err, openErr)
	}
	reader := chunkReader{chunks: shard.rows}
	defer reader.close()
	pending, next := cursor.Next(), reader.next
	hasVerdictWithin := func(rows int) bool { return pending && cursor.Key().Major < position+uint64(rows) }
	if op.adds > batchRows {
		// Where one row can become thousands, a batch has room for one verdict.
		next = inPieces(next, hasVerdictWithin)
	}
	for b := (&Batch{stats: &a.Stats[0], sourceNames: r.sourceNames}); ; b.reset() {
		if err := next(b); err == io.EOF {
			return cursor.Err()
		} else if err != nil {
			return err
		}
		for ; hasVerdictWithin(b.Len()); pending = cursor.Next() {
			stage.Act(b, int(cursor.Key().Major-position), cursor.Key().Minor)
		}
		position += uint64(b.Len())
		if err := errors.Join(op.finish(b), a.spill(b)); err != nil {
			return err
		}
	}
}

// inPieces cuts each batch that next gives wherever a piece has enough rows.
func inPieces(next func(*Batch) error, enough func(rows int) bool) func(*Batch) error {
	var whole Batch
	var row int
	return func(piece *Batch) error {
		if row == whole.Len() {
			row = 0
			whole.reset()
			if err := next(&whole); err != nil {
				return err
			}
		}
		for piece.split = whole.split; row < whole.Len() && !enough(piece.Len()); row++ {
			piece.appendRow(&whole, row)
		}
		return nil
	}
}
