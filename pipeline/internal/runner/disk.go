package runner

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/corpus/corpus/internal/work/store"
	"github.com/corpus/corpus/pipeline/internal/batch"
	"github.com/corpus/corpus/pipeline/internal/contract"
)

// diskUse keeps the cache small in a run on one machine. A task's bulky files are evicted once the flow has moved past them,
// and the task is done again if a later run needs them. The rows that would be slow to make again are kept, and compressed.
type diskUse struct {
	tasks map[string]*doneTask
	// mapped says that stages have worked on the train rows since any were last kept, and hasKept that any were.
	mapped, hasKept bool
	steps           int
	ahead           compressor
}

// doneTask is a task of this flow, with what it takes to do it again.
type doneTask struct {
	Task
	Outcome
	step          Step // without its tasks
	order         int
	kept, evicted bool
}

// cachedFile is a file that a task reads.
type cachedFile struct {
	entry *store.Entry
	name  string
}

func (f cachedFile) path() string { return f.entry.Path(f.name) }

func chunkFiles(rows batch.Dataset) (files []cachedFile) {
	for _, chunk := range rows {
		files = append(files, cachedFile{chunk.Entry, chunk.Name})
	}
	return files
}

func isRows(name string) bool { return strings.HasPrefix(name, batch.ChunkPrefix) }
func isRuns(name string) bool { return name == runsFile || name == marksFile }

func (d *diskUse) note(s Step, outcomes []Outcome) {
	if d.steps++; d.tasks == nil {
		d.tasks = map[string]*doneTask{}
	}
	for i, t := range s.Tasks {
		if outcomes[i].Entry != nil {
			kept := t.costly || d.tasks[t.Key] != nil && d.tasks[t.Key].kept
			d.tasks[t.Key] = &doneTask{Task: t, Outcome: outcomes[i], step: Step{Name: s.Name, most: s.most}, order: d.steps, kept: kept}
			d.mapped, d.hasKept = d.mapped && !t.costly, d.hasKept || t.costly
		}
	}
}

// keep lets some rows outlast the run, unless reading and sorting alone would give them again.
func (d *diskUse) keep(rows batch.Dataset) {
	if !d.mapped {
		return
	}
	for _, chunk := range rows {
		if done := d.tasks[chunk.Entry.Key]; done != nil {
			done.kept = true
		}
	}
	d.mapped, d.hasKept = false, true
}

// cutsSubwords marks the learners whose size users try again and again.
func cutsSubwords(stage *contract.Component) bool {
	return slices.ContainsFunc(stage.After.Names(), func(column string) bool {
		return stage.After.Metadata[column].Subwords != nil && stage.Before.Metadata[column].Subwords == nil
	})
}

// evictSpent evicts the bulky files of all tasks but those that hold the rows in hand.
func (r *FlowRun) evictSpent(inHand batch.Dataset) error {
	if r.Executor != nil {
		return nil
	}
	held := map[string]bool{}
	for _, chunk := range inHand {
		// What came before an evicted chunk may soon be needed to make it again.
		if held[chunk.Entry.Key] = true; !chunk.Entry.Has(chunk.Name) {
			return nil
		}
	}
	for key, done := range r.disk.tasks {
		if held[key] || done.evicted {
			continue
		}
		var names []string
		var size int64
		for name, file := range done.Entry.Files {
			if isRuns(name) || !done.kept && (isRows(name) || name == tallyFile) {
				names, size = append(names, name), size+file.Size
			}
		}
		if done.evicted = true; size < r.Sizes.Chunk/64 {
			continue
		}
		if err := done.Entry.Evict(names); err != nil {
			return err
		}
	}
	return nil
}

// restoreInputs does again the earlier tasks whose evicted files a step needs.
func (r *FlowRun) restoreInputs(ctx context.Context, s Step) error {
	present, wanted := map[cachedFile]bool{}, map[*doneTask]bool{}
	for _, t := range s.Tasks {
		var makers []*doneTask
		for _, file := range t.reads {
			if _, seen := present[file]; !seen {
				present[file] = file.entry.Has(file.name)
			}
			if maker := r.disk.tasks[file.entry.Key]; !present[file] && maker != nil && !wanted[maker] {
				makers = append(makers, maker)
			}
		}
		if makers == nil {
			continue
		}
		if done, err := r.findReusable(ctx, t.Key); err != nil {
			return err
		} else if !done.Reused {
			for _, maker := range makers {
				wanted[maker] = true
			}
		}
	}
	byStep := map[int][]*doneTask{}
	for maker := range wanted {
		byStep[maker.order] = append(byStep[maker.order], maker)
	}
	for _, order := range slices.Sorted(maps.Keys(byStep)) {
		if err := r.redo(ctx, byStep[order]); err != nil {
			return err
		}
	}
	return nil
}

// redo does some tasks of one step again. Their counts are in the flow's totals already.
func (r *FlowRun) redo(ctx context.Context, tasks []*doneTask) error {
	r.disk.ahead.stop()
	s := tasks[0].step
	for _, done := range tasks {
		if err := r.Workdir.Cache.Remove(done.Key); err != nil {
			return err
		}
		s.Tasks = append(s.Tasks, done.Task)
	}
	if err := r.restoreInputs(ctx, s); err != nil {
		return err
	}
	outcomes, err := r.ExecuteHere(ctx, s)
	for i, done := range tasks {
		if outcomes[i].Entry != nil {
			err = cmp.Or(err, r.replace(done, outcomes[i]))
		}
	}
	return err
}

func (r *FlowRun) replace(done *doneTask, again Outcome) error {
	if r.fresh = append(r.fresh, done.Key); done.Reused {
		r.Record.TasksReused--
		r.Record.TasksRun++
	}
	for name, file := range done.Entry.Files {
		if (isRows(name) || isRuns(name)) && again.Entry.Files[name] != file {
			return fmt.Errorf("%s gave other rows than in an earlier run with the same input and options; run again", done.step.Name)
		}
	}
	// Rejects and samples name their files, which may have moved since.
	done.Entry.Files, done.Reused, done.evicted = again.Entry.Files, false, false
	for _, outcomes := range [][]Outcome{r.rejects, r.samples} {
		for i := range outcomes {
			if outcomes[i].Entry.Key == done.Key {
				outcomes[i] = again
			}
		}
	}
	return nil
}
