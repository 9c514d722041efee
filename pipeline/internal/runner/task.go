package runner

import (
	"cmp"
	"context"
	"errors"
	"io"
	"io/fs"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/corpus/corpus/internal/work/store"
	"github.com/corpus/corpus/pipeline/internal/batch"
	"github.com/corpus/corpus/pipeline/internal/config"
	"github.com/corpus/corpus/pipeline/internal/contract"
	"github.com/corpus/corpus/pipeline/internal/extsort"
	"github.com/corpus/corpus/pipeline/internal/stream"
)

// Step is tasks that can run in any order, anywhere. A run is a sequence of steps,
// each planned from the results of those before it and from nothing else.
type Step struct {
	Name  string
	Tasks []Task
	// most, if not 0, bounds how many tasks run at once.
	most int
	// Merge marks the few tasks that sum a pass up, which need no array of jobs.
	Merge bool
	Gpu   bool
	// closers release what the tasks have shared, in each process that has run any.
	closers []func() error
}

func (s Step) close() (err error) {
	for _, closer := range s.closers {
		err = errors.Join(err, closer())
	}
	return err
}

// Executor gets steps done by several processes.
type Executor interface {
	Execute(ctx context.Context, r *FlowRun, s Step) ([]Outcome, error)
	// EarlierOutputs returns the outputs that are too large for one process to digest them all.
	EarlierOutputs() map[string]store.Stamp
}

// Task is the unit of work, of caching and of resuming.
type Task struct {
	// Key is a digest of all that the result depends on. A task with none is not cached.
	Key string
	// owners are the components to which the result's Stats belong, in order.
	owners []*contract.Component
	// weight is the task's share of the step's progress.
	weight int64
	// reads holds the files that it needs and that may have been evicted. A costly task's own rows never are.
	reads  []cachedFile
	costly bool
	Run    func(ctx context.Context, a *Attempt) error
}

// Result is what a task's manifest records beside its files.
type Result struct {
	Stats        []batch.Stats   `json:"stats,omitempty"`
	Chunks       []batch.Chunk   `json:"chunks,omitempty"`
	Fields       []batch.Field   `json:"fields,omitempty"`
	FirstInvalid int64           `json:"first_invalid,omitempty"`
	Written      int64           `json:"written,omitempty"`
	Runs         []extsort.Run   `json:"runs,omitempty"`
	Ranges       []extsort.Range `json:"ranges,omitempty"`
	Outputs      []store.Output  `json:"outputs,omitempty"`
	Claims       []string        `json:"claims,omitempty"`
	Block        *scannedBlock   `json:"block,omitempty"`
	// Place is where the folders were when the task wrote the paths in its outputs, rejects and messages.
	Place place `json:"place,omitzero"`
	// UsedStdout says that the task wrote to standard output, which no cache can repeat.
	UsedStdout bool `json:"fleeting,omitempty"`
}

// Outcome is a finished task.
type Outcome struct {
	Result
	Entry  *store.Entry
	Reused bool
}

func (o Outcome) dataset() batch.Dataset {
	chunks := slices.Clone(o.Chunks)
	for i := range chunks {
		chunks[i].Entry = o.Entry
	}
	return chunks
}

// Attempt is a task at work.
type Attempt struct {
	Result
	scratch  string
	draft    *store.Draft
	worker   *stream.Worker
	workers  stream.Workers
	progress *taskProgress
	chunks   batch.ChunkWriter
	rejects  io.Writer
	samples  io.Writer
	// rejectsSampled counts by stage and reason. It is nil if the run keeps no samples.
	rejectsSampled map[string]int
}

// keepRejects stores the rows that a batch has lost, and those sampled from it.
func (a *Attempt) keepRejects(b *batch.Batch) error {
	return errors.Join(a.keepSamples(b), a.appendTo(&a.rejects, batch.RejectsFile, batch.StateOf(b).Rejects))
}

// appendTo writes to a file that the task has only if there is something to put in it.
func (a *Attempt) appendTo(file *io.Writer, name string, content []byte) (err error) {
	if len(content) == 0 {
		return nil
	}
	if *file == nil {
		if *file, err = a.draft.Create(name); err != nil {
			return err
		}
	}
	_, err = (*file).Write(content)
	return err
}

// spill stores a batch's rejects and rows.
func (a *Attempt) spill(b *batch.Batch) error {
	a.progress.addRows(b.Len())
	return errors.Join(a.keepRejects(b), a.chunks.Write(b))
}

// execute gets a step done and accounts for it. It returns an outcome for each task even after an error.
func (r *FlowRun) execute(ctx context.Context, s Step) (outcomes []Outcome, err error) {
	if r.Executor == nil {
		if err := r.restoreInputs(ctx, s); err != nil {
			return make([]Outcome, len(s.Tasks)), err
		}
		r.compressAhead(ctx)
		outcomes, err = r.ExecuteHere(ctx, s)
		r.disk.note(s, outcomes)
	} else if outcomes, err = r.Executor.Execute(ctx, r, s); outcomes == nil {
		outcomes = make([]Outcome, len(s.Tasks))
	}
	for i, t := range s.Tasks {
		r.account(t, outcomes[i])
	}
	return outcomes, err
}

// ExecuteHere runs a step in this process. Workers take a task each; once none is left to start, they help with those that still run.
func (r *FlowRun) ExecuteHere(ctx context.Context, s Step) ([]Outcome, error) {
	outcomes := make([]Outcome, len(s.Tasks))
	workers, finish := stream.NewWorkers(ctx, r.Workers)
	progress := r.watch(s)
	group, groupCtx := errgroup.WithContext(ctx)
	if s.most > 0 {
		group.SetLimit(s.most)
	}
	scratch := ""
	if !s.Merge { // A merge's files can be as large as the corpus.
		scratch = (&config.Paths{Folder: r.File.Folder}).Scratch(r.Flow.Scratch)
	}
	for i, t := range s.Tasks {
		if groupCtx.Err() != nil {
			break
		}
		worker := <-workers
		group.Go(func() (err error) {
			defer func() { workers <- worker }()
			outcomes[i], err = r.runTask(
				groupCtx,
				t,
				&Attempt{scratch: scratch, worker: worker, workers: workers, progress: &progress.tasks[i]},
			)
			progress.tasks[i].set(1)
			return err
		})
	}
	err := group.Wait()
	err = cmp.Or(err, finish(), s.close())
	if ctx.Err() != nil {
		err = ctx.Err()
	}
	progress.stop(err == nil && slices.ContainsFunc(outcomes, func(done Outcome) bool { return !done.Reused }))
	return outcomes, err
}

// runTask is the one function through which every task runs.
func (r *FlowRun) runTask(ctx context.Context, t Task, a *Attempt) (done Outcome, err error) {
	defer stream.RecoverAs(&err)
	if a.Stats = make([]batch.Stats, len(t.owners)); t.Key == "" {
		err = t.Run(ctx, a)
		return Outcome{Result: a.Result}, err
	}
	cache := r.Workdir.Cache
	if done, err = r.findReusable(ctx, t.Key); err != nil || done.Reused {
		return done, err
	}
	if a.draft, err = cache.Begin(ctx, t.Key, a.scratch); err != nil {
		return Outcome{}, err
	}
	defer a.draft.Discard()
	a.chunks = batch.ChunkWriter{Draft: a.draft, Limit: r.Sizes.Chunk}
	if !r.NoSamples {
		a.rejectsSampled = map[string]int{}
	}
	if err := t.Run(ctx, a); err != nil {
		return Outcome{}, err
	}
	// A component that overlooks cancellation may have stopped early without an error.
	if err := errors.Join(a.chunks.Close(), ctx.Err()); err != nil {
		return Outcome{}, err
	}
	a.Chunks, a.Place = a.chunks.Chunks, r.Place
	if done.Entry, err = a.draft.Commit(a.Result); errors.Is(err, store.ErrAlreadyDone) {
		done.Entry, err = cache.Find(ctx, t.Key, &done.Result)
		return done, err
	}
	return Outcome{Result: a.Result, Entry: done.Entry}, err
}

// findReusable returns a task's cached outcome if it can be used, and otherwise clears the way for a new one.
func (r *FlowRun) findReusable(ctx context.Context, key string) (done Outcome, err error) {
	cache := r.Workdir.Cache
	done.Entry, err = cache.Find(ctx, key, &done.Result)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return Outcome{}, nil
	case errors.Is(err, store.ErrDamaged):
		r.Warn(err.Error() + "; that work is done again")
	case err != nil:
		return Outcome{}, err
	case !done.UsedStdout && r.canReuse(ctx, done.Place, done.Outputs):
		done.Reused = true
		return done, nil
	}
	if err := ctx.Err(); err != nil {
		return Outcome{}, err
	}
	return Outcome{}, cache.Remove(key)
}

// jobTask wraps work that is done once and that can write outputs.
func (r *FlowRun) jobTask(owner *contract.Component, key string, work func(ctx context.Context, job *contract.Job) error) Task {
	t := Task{Key: key, weight: 1}
	if owner != nil {
		t.owners = []*contract.Component{owner}
	}
	t.Run = func(ctx context.Context, a *Attempt) error {
		started := time.Now()
		job := contract.NewJob(contract.JobEnv{Workers: r.Workers, Draft: a.draft, Checkpoints: r.Workdir.Cache.Checkpoints(key),
			Stdout: r.Stdout, Report: a.progress.set, Log: r.Log})
		err := work(ctx, job)
		result := contract.ResultOf(job)
		if owner != nil {
			err = owner.Blame(err)
			a.Stats[0] = result.Stats
			a.Stats[0].Seconds = time.Since(started).Seconds()
		}
		if err != nil {
			return err
		}
		a.Outputs, a.Claims, a.UsedStdout = result.Outputs, result.Claims, result.UsedStdout
		for path, name := range result.Created {
			output, err := a.draft.Detach(name, string(path))
			if err != nil {
				return err
			}
			a.Outputs = append(a.Outputs, output)
		}
		return nil
	}
	return t
}
