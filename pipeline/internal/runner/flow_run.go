package runner

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/corpus/corpus/internal/format/yamlfile"
	"github.com/corpus/corpus/internal/work/store"
	"github.com/corpus/corpus/pipeline/internal/batch"
	"github.com/corpus/corpus/pipeline/internal/config"
	"github.com/corpus/corpus/pipeline/internal/contract"
	"github.com/corpus/corpus/pipeline/internal/flows"
)

// FlowRun is one flow being run. Its methods plan each step from the results of the last.
type FlowRun struct {
	*Session
	Flow     *flows.Flow
	Executor Executor // nil if this process does all the work
	Scanned  map[config.Input]*contract.ScannedFile

	data        batch.Dataset
	maps        []*flows.Operation // that the rows in data have still to go through
	idSpace     int64
	sourceNames []string
	sourcesKey  string
	idsRead     int64
	unsampled   []string // the splits that have been through no pass since they were read

	withCostlyLink []*contract.Component

	overlap    overlapGuard
	disk       diskUse
	rejects    []Outcome
	samples    []Outcome
	models     []fittedModel
	saves      []Task   // that write what the user asked to keep, at the end
	fresh      []string // the keys of the tasks that this run did
	usedStdout bool
	FlowEntry  // in the making
}

// FlowEntry is the cached result of a whole flow. While its outputs are intact, none of its tasks is even looked at.
type FlowEntry struct {
	Record      flows.FlowRecord  `json:"record"`
	Publication store.Publication `json:"publication"`
	Keys        []string          `json:"keys"`
	Place       place             `json:"place"`
}

func (r *FlowRun) RunFlow(ctx context.Context) error {
	if err := r.Scan(ctx); err != nil {
		return err
	}
	key := r.Sign()
	if done, err := r.reuseFlow(ctx, key); done || err != nil {
		return err
	}
	defer r.disk.ahead.stop()
	pieces, err := r.Produce(ctx)
	if touched := r.Flow.TouchedFile(); touched != "" {
		r.disk.ahead.stop()
		// What was made of the new content must not stay under the keys of the old.
		err = fmt.Errorf("%s changed while it was being read; run again", touched)
		for _, key := range r.fresh {
			err = errors.Join(err, r.Workdir.Cache.Remove(key))
		}
	}
	if err == nil {
		for _, shard := range pieces {
			delete(r.disk.tasks, shard.Entry.Key)
		}
		var shrinking sync.WaitGroup // Publishing mostly waits for the disk.
		shrinking.Go(func() { r.shrinkCache(ctx) })
		err = r.publish(ctx)
		shrinking.Wait()
	}
	if err != nil {
		return err
	}
	for _, shard := range pieces {
		if err := r.Workdir.Cache.Remove(shard.Entry.Key); err != nil {
			return err
		}
	}
	return r.remember(ctx, key)
}

// Sign signs the components, and returns the key of the whole flow.
func (r *FlowRun) Sign() string {
	r.Place = r.locate()
	read := r.Place.portable(r.File.Mirror().Names(r.Flow.ReadFiles())...)
	parts := []any{"flow", r.Flow.Number, read, r.Flow.Seed, r.Flow.Memory, r.Flow.MaxCell, r.NoSamples,
		r.Flow.Source, r.Flow.KeepOverlap, r.Flow.Read.Metadata}
	for _, c := range r.Flow.Components() {
		c.Sign(contract.Signer{Digests: r.Scanned, Workdir: r.Workdir.Folder, Run: r.Started.UnixNano()})
		if flows.HoldsOut(c) { // Which rows it keeps together is up to the whole flow.
			c.Signature = store.Key(c.Signature, r.Flow.GivenSources(c.Before), r.Flow.KeepOverlap)
		}
		parts = append(parts, c.Signature)
	}
	return store.Key(parts...)
}

// Produce is the planner: maps gather until a stage that needs all the rows, or the writers, end a pass.
func (r *FlowRun) Produce(ctx context.Context) ([]passed, error) {
	if err := r.read(ctx); err != nil {
		return nil, err
	}
	ops := r.Flow.Operations()
	for i, op := range ops {
		if err := r.guardOverlap(ctx, ops[i:]); err != nil {
			return nil, err
		}
		if op.First {
			r.warnOfAbsentSplits(op.Owner)
		}
		var err error
		if learn, isLearn := op.Stage.(contract.Learn); isLearn {
			if op.Stage, err = r.learn(ctx, op, learn); err != nil {
				return nil, err
			}
		}
		switch stage := op.Stage.(type) {
		case contract.Map:
			err = r.addMap(ctx, op, stage)
		case contract.Sort:
			err = r.sort(ctx, op, stage)
		case contract.Judge:
			if r.idSpace, err = op.ReserveIDs(stage.Adds, r.idSpace); err == nil {
				err = r.judge(ctx, op, stage)
			}
		}
		if err == nil {
			err = r.evictSpent(r.data)
		}
		if err != nil {
			return nil, err
		}
	}
	if err := r.guardOverlap(ctx, nil); err != nil {
		return nil, err
	}
	if !r.disk.hasKept {
		r.disk.keep(r.data)
	}
	return r.write(ctx)
}

// warnOfAbsentSplits catches a misspelt split, which checking cannot since the data may name its own.
func (r *FlowRun) warnOfAbsentSplits(stage *contract.Component) {
	present := r.data.Splits()
	for _, split := range stage.Common.Splits {
		if split != "all" && !slices.Contains(present, split) {
			r.Warn(stage.Finding("splits", fmt.Sprintf("no row is in split %q here%s", split, yamlfile.Suggest(split, present))).Error())
		}
	}
}

// account adds a task's outcome to the flow's totals. Steps call it in task order, so rejects are in a fixed order.
func (r *FlowRun) account(t Task, done Outcome) {
	if t.Key == "" || done.Entry == nil {
		return
	}
	r.Keys = append(r.Keys, t.Key)
	if done.Reused {
		r.Record.TasksReused++
	} else {
		r.Record.TasksRun++
		r.fresh = append(r.fresh, t.Key)
	}
	var owner *contract.Component
	moved := r.moveFrom(done.Place)
	for i, stats := range done.Stats {
		owner = t.owners[i]
		batch.MergeStats(&owner.Stats, moved.stats(stats))
	}
	if _, has := done.Entry.Files[batch.RejectsFile]; has {
		r.rejects = append(r.rejects, done)
	}
	if _, has := done.Entry.Files[samplesFile]; has {
		r.samples = append(r.samples, done)
	}
	for _, output := range moved.outputs(done.Outputs) {
		output.Owner = r.OwnerName(owner)
		r.Publication.Outputs = append(r.Publication.Outputs, output)
	}
	r.Publication.Claims = append(r.Publication.Claims, moved.claims(done.Claims)...)
	r.usedStdout = r.usedStdout || done.UsedStdout
}

func (r *FlowRun) publish(ctx context.Context) error {
	slices.SortFunc(r.Publication.Outputs, func(a, b store.Output) int { return strings.Compare(a.Path, b.Path) })
	for _, writer := range r.Flow.Writers {
		r.Publication.Owners = append(r.Publication.Owners, r.OwnerName(writer))
	}
	r.Publication.Author = r.author(r.Flow.WrittenColumns())
	if err := errors.Join(r.complete(), r.ClaimPaths()); err != nil {
		return err
	}
	return r.Workdir.Publish(ctx, r.Publication, r.Inputs)
}

// ClaimPaths stops one flow from overwriting what another wrote in this run.
func (r *FlowRun) ClaimPaths() error {
	for _, output := range r.Publication.Outputs {
		if other := r.writtenBy[output.Path]; other != 0 && other != r.Flow.Number {
			return fmt.Errorf("%s is written by both flow %d and flow %d", output.Path, other, r.Flow.Number)
		}
		r.writtenBy[output.Path] = r.Flow.Number
	}
	return nil
}

func (r *FlowRun) remember(ctx context.Context, key string) error {
	if r.usedStdout {
		return nil
	}
	if err := r.Workdir.Cache.Remove(key); err != nil {
		return err
	}
	draft, err := r.Workdir.Cache.Begin(ctx, key, "")
	if err != nil {
		return err
	}
	defer draft.Discard()
	r.Keys = append(r.Keys, key)
	_, err = draft.Commit(r.FlowEntry)
	return err
}
