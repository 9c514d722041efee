package pipeline

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"io"
	"iter"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/corpus/corpus/internal/store"
)

const (
	tallyFile = "tally"
	modelFile = "model"
)

func (l Learn) learnsFrom(split string) bool { return (split == Train) != l.HeldOut }

// learn counts in a pass, fits in one task, and returns the map that uses the model.
func (r *flowRun) learn(ctx context.Context, op *operation, learn Learn) (Map, error) {
	owner := op.owner
	shards, err := r.pass(ctx, ending{
		name: "count for " + owner.spec.Name, owners: []*component{owner}, takes: learn.learnsFrom,
		key: func(int) any { return []any{owner.spec.Name, owner.spec.Version, op.link, learn.Counts} },
		lanes: func(a *attempt, _ int, _ string, stats []Stats) ([]*lane, error) {
			file, err := a.draft.Create(tallyFile)
			tally := learn.NewTally()
			return []*lane{{stats: &stats[0], write: func(b *Batch) error { return owner.blame(tally.Add(b)) },
				close: func() error { return tally.Save(file) }}}, err
		}})
	if err != nil {
		return Map{}, err
	}
	var tallies []*store.Entry
	var digests []string
	for _, shard := range shards {
		if shard.taken {
			tallies, digests = append(tallies, shard.entry), append(digests, shard.entry.Files[tallyFile].Digest)
		}
	}
	fit := r.jobTask(owner, store.Key("fit", owner.signature, op.link, digests), func(ctx context.Context, job *Job) error {
		var model bytes.Buffer
		if err := learn.Fit(ctx, job, readTallies(tallies), &model); err != nil {
			return err
		}
		file, err := job.draft.Create(modelFile)
		if err != nil {
			return err
		}
		_, err = file.Write(model.Bytes())
		return errors.Join(err, saveModel(job, learn.Save, model.Bytes()))
	})
	outcomes, err := r.execute(ctx, step{name: "fit " + owner.spec.Name, tasks: []task{fit}, merge: true})
	if err != nil {
		return Map{}, err
	}
	entry := outcomes[0].entry
	op.model, owner.model = entry.Files[modelFile].Digest, entry
	r.models = append(r.models, fittedModel{r.flow.modelName(op), entry})
	var model bytes.Buffer
	if err := entry.CopyTo(ctx, &model, modelFile); err != nil {
		return Map{}, err
	}
	started := time.Now()
	stage, err := learn.Load(model.Bytes())
	owner.stats.Seconds += time.Since(started).Seconds()
	return stage, owner.blame(err)
}

type fittedModel struct {
	name  string
	entry *store.Entry
}

// modelName is where, within the work folder, a finished run keeps what an operation learnt.
func (f *flow) modelName(op *operation) string {
	numbers := []string{"flow", strconv.Itoa(f.number), op.owner.spec.Name, strconv.Itoa(op.owner.occurrence + 1), strconv.Itoa(op.link + 1)}
	return filepath.Join("models", strings.Join(numbers, "-"))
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

func saveModel(job *Job, path Output, model []byte) error {
	if path == "" {
		return nil
	}
	file, err := job.Create(path)
	if err != nil {
		return err
	}
	if filepath.Ext(string(path)) == ".gz" {
		file = gzip.NewWriter(file)
	}
	_, err = file.Write(model)
	return errors.Join(err, file.Close())
}
