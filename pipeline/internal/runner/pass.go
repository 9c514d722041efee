package runner

import (
	"context"
	"math"
	"slices"
	"strings"

	"github.com/corpus/corpus/internal/work/store"
	"github.com/corpus/corpus/pipeline/internal/batch"
	"github.com/corpus/corpus/pipeline/internal/contract"
	"github.com/corpus/corpus/pipeline/internal/flows"
	"github.com/corpus/corpus/pipeline/internal/stream"
)

// ending is what a pass does with its rows after the maps.
type ending struct {
	name   string
	owners []*contract.Component
	// key is all that the consumers' files depend on beside the rows.
	key func(shard int) any
	// takes reports whether a split's rows go to the consumers.
	takes func(split string) bool
	// consumes says that rows which go to the consumers are needed no further.
	consumes bool
	// cuts says that the consumers store the rows again, in other chunks.
	cuts bool
	// shards, if set, takes the place of the usual division of the rows among tasks.
	shards []batch.Dataset
	// writes says that the pass is the flow's last.
	writes bool
	// merge says that the rows are too few to need an array of jobs.
	merge bool
	// openConsumers opens those of one shard, with one Stats for each owner.
	openConsumers func(a *Attempt, shard int, split string, stats []batch.Stats) ([]*stream.Consumer, error)
	most          int
}

// passed is one shard after a pass.
type passed struct {
	split string
	rows  batch.Dataset // unless the ending consumed them
	taken bool          // by the ending, whose files are in the outcome
	Outcome
}

// pass takes the rows through the maps that have gathered since the last pass, fused, and on to an ending.
func (r *FlowRun) pass(ctx context.Context, end ending) ([]passed, error) {
	maps := r.maps
	r.maps = nil
	names := flows.NamesOf(flows.OwnersOf(maps))
	if end.name != "" {
		names = append(names, end.name)
	}
	s := Step{Name: strings.Join(names, ", "), most: end.most, Gpu: slices.ContainsFunc(maps, r.needsGPU)}
	s.Merge = end.merge && !s.Gpu
	shards := end.shards
	if shards == nil {
		shards = r.data.Shards(r.Sizes)
	}
	results := make([]passed, len(shards))
	var shardOfTask []int
	samplers := map[string]*stream.Sampler{}
	for i, shard := range shards {
		split := shard[0].Split
		maps := mapsDue(maps, split)
		var mapKeys []string
		for _, op := range maps {
			mapKeys = append(mapKeys, op.Key())
		}
		if results[i] = (passed{split: split, rows: shard, taken: end.takes(split)}); len(maps) == 0 && !results[i].taken {
			continue
		}
		t := Task{owners: flows.OwnersOf(maps), weight: shard.Size(), reads: chunkFiles(shard)}
		for _, op := range maps {
			t.costly = t.costly || op.Stage.(contract.Map).Costly
			r.disk.mapped = r.disk.mapped || split == batch.Train && op.Owner.Spec.Kind != contract.KindGuard
		}
		var endKey any
		if results[i].taken {
			endKey, t.owners = end.key(i), append(t.owners, end.owners...)
		}
		if _, made := samplers[split]; !made {
			samplers[split] = r.newSampler(split, maps, end)
		}
		sampler := samplers[split]
		t.Key = store.Key("pass", shard.Key(), r.sourcesKey, mapKeys, endKey, sampler)
		t.Run = func(ctx context.Context, a *Attempt) error { return r.passShard(ctx, a, i, shard, maps, end, sampler) }
		s.Tasks, shardOfTask = append(s.Tasks, t), append(shardOfTask, i)
	}
	outcomes, err := r.execute(ctx, s)
	if err != nil {
		return nil, err
	}
	for t, i := range shardOfTask {
		if results[i].Outcome = outcomes[t]; len(mapsDue(maps, results[i].split)) > 0 || end.cuts {
			results[i].rows = outcomes[t].dataset()
		}
	}
	r.data, r.unsampled = nil, slices.DeleteFunc(r.unsampled, func(split string) bool { return samplers[split] != nil })
	for _, result := range results {
		r.data = append(r.data, result.rows...)
	}
	return results, nil
}

// needsGPU leaves out the links beside a costly one, such as the cut of a model's scores, which are fused with other stages.
func (r *FlowRun) needsGPU(op *flows.Operation) bool {
	isCheap := !op.Stage.(contract.Map).Costly && slices.Contains(r.withCostlyLink, op.Owner)
	return op.Owner.UsesGPU && op.Owner.Spec.Kind == contract.KindStage && !isCheap
}

func (r *FlowRun) passShard(
	ctx context.Context,
	a *Attempt,
	index int,
	shard batch.Dataset,
	maps []*flows.Operation,
	end ending,
	sampler *stream.Sampler,
) error {
	split := shard[0].Split
	reader := batch.ChunkReader{Chunks: shard}
	defer reader.Close()
	next := reader.Next
	if len(maps) == 1 {
		next = stream.Rebatch(next, maps[0].Stage.(contract.Map))
	}
	a.progress.expectRows(shard.Rows())
	s := &stream.Stream{Next: next, Passed: a.progress.addRows, Maps: maps, Stats: a.Stats[:len(maps)], SourceNames: r.sourceNames,
		Sampler: sampler, Consumers: []*stream.Consumer{{Write: a.keepRejects}}}
	if len(maps) == 1 && maps[0].Adds == contract.AnyNumber {
		s.Consumers = append(s.Consumers, numbering())
	}
	taken := end.takes(split)
	if len(maps) > 0 && (!taken || !end.consumes) {
		// One chunk for each shard keeps the shards' number, however much the maps lengthen the text.
		a.chunks.Limit = math.MaxInt64
		if _, err := a.chunks.Open(split); err != nil {
			return err
		}
		s.Consumers = append(s.Consumers, &stream.Consumer{Write: a.chunks.Write})
	}
	if taken {
		consumers, err := end.openConsumers(a, index, split, a.Stats[len(maps):])
		if err != nil {
			return err
		}
		s.Consumers = append(s.Consumers, consumers...)
	}
	return s.Run(ctx, a.worker, a.workers)
}
