package runner

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"io"
	"iter"
	"os"
	"path/filepath"
	"time"

	"github.com/corpus/corpus/internal/work/store"
	"github.com/corpus/corpus/pipeline/internal/batch"
	"github.com/corpus/corpus/pipeline/internal/config"
	"github.com/corpus/corpus/pipeline/internal/contract"
	"github.com/corpus/corpus/pipeline/internal/flows"
	"github.com/corpus/corpus/pipeline/internal/stream"
)

const (
	tallyFile = "tally"
)

func learnsFrom(l contract.Learn, split string) bool { return (split == batch.Train) != l.HeldOut }

// learn counts in a pass and fits in one task, as often as the stage asks. It returns the map that uses the model.
func (r *FlowRun) learn(ctx context.Context, op *flows.Operation, learn contract.Learn) (contract.Map, error) {
	owner := op.Owner
	pass := &contract.Pass{NewTally: learn.NewTally, Fit: learn.Fit}
	counts := []any{owner.Spec.Name, owner.Spec.Version, op.Link, learn.Counts}
	var entry *store.Entry
	for passes := 1; pass != nil; passes++ {
		tallies, err := r.count(ctx, op, learn, pass, counts)
		if err != nil {
			return contract.Map{}, err
		}
		if cutsSubwords(owner) {
			r.disk.keep(r.data)
		}
		if entry, err = r.fit(ctx, op, pass, counts, tallies); err != nil {
			return contract.Map{}, err
		}
		counts = []any{owner.Signature, op.Link, passes, entry.Files[contract.ModelFile].Digest}
		if pass, err = nextPass(learn, passes, entry.Path(contract.ModelFile)); err != nil {
			return contract.Map{}, owner.Blame(err)
		}
	}
	op.Model, owner.Model = entry.Files[contract.ModelFile].Digest, entry
	r.models = append(r.models, fittedModel{r.Flow.ModelName(op), entry})
	if learn.Save != "" {
		r.saves = append(
			r.saves,
			r.jobTask(owner, store.Key("save", owner.Signature, op.Link, op.Model), func(ctx context.Context, job *contract.Job) error {
				return saveModel(ctx, job, learn.Save, entry)
			}),
		)
	}
	started := time.Now()
	stage, err := LoadModel(learn, entry.Path(contract.ModelFile))
	owner.Stats.Seconds += time.Since(started).Seconds()
	return stage, owner.Blame(err)
}

// count makes one pass, and returns the entries that hold its tallies. These depend on counts beside the rows.
func (r *FlowRun) count(
	ctx context.Context,
	op *flows.Operation,
	learn contract.Learn,
	pass *contract.Pass,
	counts []any,
) (tallies []*store.Entry, err error) {
	owner := op.Owner
	shards, err := r.pass(ctx, ending{
		name: "count for " + owner.Spec.Name, owners: []*contract.Component{owner},
		takes: func(split string) bool { return learnsFrom(learn, split) },
		key:   func(int) any { return counts },
		openConsumers: func(a *Attempt, _ int, _ string, stats []batch.Stats) ([]*stream.Consumer, error) {
			file, err := a.draft.Create(tallyFile)
			tally := pass.NewTally()
			return []*stream.Consumer{{Stats: &stats[0], Write: func(b *batch.Batch) error { return owner.Blame(tally.Add(b)) },
				Close: func() error { return tally.Save(file) }}}, err
		}})
	for _, shard := range shards {
		if shard.taken {
			tallies = append(tallies, shard.Entry)
		}
	}
	return tallies, err
}

// fit returns the entry that holds the model of one pass.
func (r *FlowRun) fit(
	ctx context.Context,
	op *flows.Operation,
	pass *contract.Pass,
	counts []any,
	tallies []*store.Entry,
) (*store.Entry, error) {
	var digests []string
	var files []cachedFile
	for _, tally := range tallies {
		digests, files = append(digests, tally.Files[tallyFile].Digest), append(files, cachedFile{tally, tallyFile})
	}
	signature := op.Owner.Signature
	if learn, _ := op.Stage.(contract.Learn); learn.Ignores != nil {
		signature = op.Owner.SignatureWithout(learn.Ignores)
	}
	fit := r.jobTask(op.Owner, store.Key("fit", signature, counts, digests), func(ctx context.Context, job *contract.Job) error {
		model, err := contract.DraftOf(job).Create(contract.ModelFile)
		if err != nil {
			return err
		}
		return pass.Fit(ctx, job, readTallies(tallies), model)
	})
	fit.reads = files
	outcomes, err := r.execute(ctx, Step{Name: "fit " + op.Owner.Spec.Name, Tasks: []Task{fit}, Merge: true})
	return outcomes[0].Entry, err
}

func nextPass(l contract.Learn, passes int, path string) (*contract.Pass, error) {
	if l.Again == nil {
		return nil, nil
	}
	model, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer model.Close()
	return l.Again(passes, bufio.NewReader(model))
}

func LoadModel(l contract.Learn, path string) (contract.Map, error) {
	if l.LoadFile != nil {
		return l.LoadFile(path)
	}
	model, err := os.ReadFile(path)
	if err != nil {
		return contract.Map{}, err
	}
	return l.Load(model)
}

// FitHere learns outside a run, from the rows that feed gives to a tally for each pass, and leaves the model in a file.
func FitHere(ctx context.Context, l contract.Learn, job *contract.Job, path string, feed func(contract.Tally) error) error {
	pass := &contract.Pass{NewTally: l.NewTally, Fit: l.Fit}
	for passes := 1; pass != nil; passes++ {
		tally := pass.NewTally()
		if err := feed(tally); err != nil {
			return err
		}
		var saved, model bytes.Buffer
		err := tally.Save(&saved)
		if err == nil {
			err = pass.Fit(ctx, job, func(yield func(io.Reader, error) bool) { yield(&saved, nil) }, &model)
		}
		if err == nil {
			err = os.WriteFile(path, model.Bytes(), 0o600)
		}
		if err == nil {
			pass, err = nextPass(l, passes, path)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

type fittedModel struct {
	name  string
	entry *store.Entry
}

func readTallies(entries []*store.Entry) iter.Seq2[io.Reader, error] {
	return func(yield func(io.Reader, error) bool) {
		for _, entry := range entries {
			file, err := entry.Open(tallyFile)
			if err != nil {
				yield(nil, err)
				return
			}
			more := yield(bufio.NewReader(file), nil)
			if _ = file.Close(); !more {
				return
			}
		}
	}
}

func saveModel(ctx context.Context, job *contract.Job, path config.Output, entry *store.Entry) error {
	file, err := job.Create(path)
	if err != nil {
		return err
	}
	if filepath.Ext(string(path)) == ".gz" {
		file = gzip.NewWriter(file)
	}
	return errors.Join(entry.CopyTo(ctx, file, contract.ModelFile), file.Close())
}
