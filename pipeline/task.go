package pipeline

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"runtime/debug"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/corpus/corpus/internal/extsort"
	"github.com/corpus/corpus/internal/store"
)

// step is tasks that can run in any order, anywhere. A run is a sequence of steps,
// each planned from the results of those before it and from nothing else.
type step struct {
	name  string
	tasks []task
	// most, if not 0, bounds how many tasks run at once.
	most int
}

// task is the unit of work, of caching and of resuming.
type task struct {
	// key is a digest of all that the result depends on. A task with none is not cached.
	key string
	// owners are the components to which the result's Stats belong, in order.
	owners []*component
	// weight is the task's share of the step's progress.
	weight int64
	run    func(ctx context.Context, a *attempt) error
}

// result is what a task's manifest records beside its files.
type result struct {
	Stats        []Stats         `json:"stats,omitempty"`
	Chunks       []chunk         `json:"chunks,omitempty"`
	Fields       []Field         `json:"fields,omitempty"`
	FirstInvalid int64           `json:"first_invalid,omitempty"`
	Written      int64           `json:"written,omitempty"`
	Runs         []extsort.Run   `json:"runs,omitempty"`
	Ranges       []extsort.Range `json:"ranges,omitempty"`
	Outputs      []store.Output  `json:"outputs,omitempty"`
	Claims       []string        `json:"claims,omitempty"`
	Block        *scannedBlock   `json:"block,omitempty"`
	// Fleeting says that the task wrote to standard output, which no cache can repeat.
	Fleeting bool `json:"fleeting,omitempty"`
}

// outcome is a finished task.
type outcome struct {
	result
	entry *store.Entry
}

func (o outcome) dataset() dataset {
	chunks := slices.Clone(o.Chunks)
	for i := range chunks {
		chunks[i].entry = o.entry
	}
	return chunks
}

// attempt is a task at work.
type attempt struct {
	result
	key      string
	draft    *store.Draft
	worker   *worker
	crew     crew
	progress *taskProgress
	chunks   chunkWriter
	rejects  io.Writer
	samples  io.Writer
	// rejectsSampled counts by stage and reason. It is nil if the run keeps no samples.
	rejectsSampled map[string]int
}

// keepRejects stores the rows that a batch has lost, and those sampled from it.
func (a *attempt) keepRejects(b *Batch) (err error) {
	if err := a.keepSamples(b); err != nil || len(b.rejects) == 0 {
		return err
	}
	if a.rejects == nil {
		if a.rejects, err = a.draft.Create(rejectsFile); err != nil {
			return err
		}
	}
	_, err = a.rejects.Write(b.rejects)
	return err
}

// spill stores a batch's rejects and rows.
func (a *attempt) spill(b *Batch) error {
	a.progress.addRows(b.Len())
	return errors.Join(a.keepRejects(b), a.chunks.write(b))
}

// execute runs a step on this machine. Workers take a task each; once none is left to start, they help with those that still run.
func (r *flowRun) execute(ctx context.Context, s step) ([]outcome, error) {
	outcomes, reused := make([]outcome, len(s.tasks)), make([]bool, len(s.tasks))
	crew := newCrew(r.Workers)
	progress := r.watch(s)
	group, groupCtx := errgroup.WithContext(ctx)
	if s.most > 0 {
		group.SetLimit(s.most)
	}
	for i, t := range s.tasks {
		if groupCtx.Err() != nil {
			break
		}
		worker := <-crew
		group.Go(func() (err error) {
			defer func() { crew <- worker }()
			outcomes[i], reused[i], err = r.runTask(groupCtx, t, &attempt{worker: worker, crew: crew, progress: &progress.tasks[i]})
			progress.tasks[i].set(1)
			return err
		})
	}
	err := group.Wait()
	if ctx.Err() != nil {
		err = ctx.Err()
	}
	progress.stop(err == nil && slices.Contains(reused, false))
	for i, t := range s.tasks {
		r.account(t, outcomes[i], reused[i])
	}
	return outcomes, err
}

// runTask is the one function through which every task runs.
func (r *flowRun) runTask(ctx context.Context, t task, a *attempt) (done outcome, reused bool, err error) {
	defer recoverAs(&err)
	a.key, a.Stats = t.key, make([]Stats, len(t.owners))
	if t.key == "" {
		err = t.run(ctx, a)
		return outcome{result: a.result}, false, err
	}
	done.entry, err = r.workdir.Cache.Find(ctx, t.key, &done.result)
	switch lacksOutput := func(output store.Output) bool { return !r.workdir.Cache.IsAvailable(ctx, output) }; {
	case err == nil && !done.Fleeting && !slices.ContainsFunc(done.Outputs, lacksOutput):
		return done, true, nil
	case errors.Is(err, store.ErrDamaged):
		r.warn(err.Error() + "; that work is done again")
	case err != nil && !errors.Is(err, fs.ErrNotExist):
		return outcome{}, false, err
	}
	if a.draft, err = r.workdir.Cache.Begin(ctx, t.key); err != nil {
		return outcome{}, false, err
	}
	defer a.draft.Discard()
	a.chunks = chunkWriter{draft: a.draft, limit: r.sizes.chunk}
	if !r.NoSamples {
		a.rejectsSampled = map[string]int{}
	}
	if err := t.run(ctx, a); err != nil {
		return outcome{}, false, err
	}
	// A component that overlooks cancellation may have stopped early without an error.
	if err := errors.Join(a.chunks.close(), ctx.Err()); err != nil {
		return outcome{}, false, err
	}
	a.Chunks = a.chunks.chunks
	entry, err := a.draft.Commit(a.result)
	return outcome{a.result, entry}, false, err
}

func recoverAs(err *error) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("internal error: %v\n%s", cause, debug.Stack())
	}
}
