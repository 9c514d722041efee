package pipeline

import (
	"context"
	"errors"

	"github.com/corpus/corpus/internal/extsort"
	"github.com/corpus/corpus/internal/store"
)

// sort writes whole rows as sorted runs, then merges each range of keys into new chunks.
func (r *flowRun) sort(ctx context.Context, op *operation, stage Sort) error {
	fields := op.owner.before.fields
	takes := func(split string) bool { return op.owner.worksOn(split, true) }
	shards, err := r.keyPass(ctx, op, ending{takes: takes, consumes: true}, func(w *extsort.Writer, b *Batch, position uint64) error {
		keys := make([]Key, b.Len())
		stage.Keys(b, keys)
		b.conform(fields)
		var encoded []byte
		for row, key := range keys {
			encoded = b.appendEncodedRow(encoded[:0], row)
			if err := w.Add(extsort.Key{Major: key.Major, Minor: key.Minor, Position: position + uint64(row)}, encoded); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	r.data = nil
	var set sortedSet
	for i, shard := range shards {
		if !shard.taken {
			r.data = append(r.data, shard.rows...)
			continue
		}
		if set.add(shard.outcome); i+1 == len(shards) || shards[i+1].split != shard.split {
			if err := r.gather(ctx, op, set, shard.split, fields); err != nil {
				return err
			}
			set = sortedSet{}
		}
	}
	return nil
}

func (r *flowRun) gather(ctx context.Context, op *operation, set sortedSet, split string, fields []Field) error {
	ranges, err := r.cut(ctx, op, set, false)
	if err != nil {
		return err
	}
	s := step{name: op.owner.spec.Name, most: r.mostSorters()}
	setKey := store.Key(op.key(), set.digests, split, fields)
	for _, keys := range ranges {
		s.tasks = append(s.tasks, ownedTask(op, store.Key("gather", setKey, keys), func(_ context.Context, a *attempt) error {
			cursor, err := extsort.Open(set.sources, keys, r.sortBuffer())
			if _, openErr := a.chunks.open(split); err != nil || openErr != nil {
				return errors.Join(err, openErr)
			}
			b := &Batch{split: split, stats: &a.Stats[0]}
			for more := true; more; b.reset() {
				b.conform(fields)
				for !b.full() && more {
					if more = cursor.Next(); more {
						b.decodeRow(cursor.Payload())
					}
				}
				if err := errors.Join(cursor.Err(), op.finish(b), a.spill(b)); err != nil {
					return err
				}
			}
			return nil
		}))
	}
	outcomes, err := r.execute(ctx, s)
	for _, done := range outcomes {
		r.data = append(r.data, done.dataset()...)
	}
	return err
}
