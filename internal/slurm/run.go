package slurm

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/corpus/corpus/internal/plan"
	"github.com/corpus/corpus/internal/store"
	"github.com/corpus/corpus/pipeline"
)

// Run is a pipeline, and the call by which a job loads it again.
type Run struct {
	File    *pipeline.File
	Options pipeline.Options
	// Program is the path of this program, Folder the current one, and Arguments the flags and file name that it was given.
	Program, Folder string
	Arguments       []string
}

// Start submits a run's first jobs, unless the work folder has jobs in the queue already.
func (r Run) Start(ctx context.Context) error {
	workdir := r.File.Workdir()
	if _, err := exec.LookPath("sbatch"); err != nil {
		return errors.New("sbatch is not on the PATH, so this machine cannot submit jobs to Slurm")
	}
	wanted, err := r.firstPlan(ctx)
	if err != nil {
		return err
	}
	if ids, err := liveJobs(ctx, workdir); err != nil {
		return err
	} else if len(ids) > 0 {
		if current, err := plan.In(workdir).Read(); err != nil || current.Call != wanted.Call {
			return errInUse(workdir, ids)
		}
		r.Options.Log("This run is in the queue already, as jobs " + strings.Join(ids, " and "))
		return nil
	}
	if err := r.clearPlan(ctx); err != nil {
		return err
	}
	if _, _, err := r.File.Plan(ctx, r.Options); err != nil {
		return err
	}
	if err := errors.Join(resetLogs(workdir), plan.In(workdir).Note(onSlurmNote, true)); err != nil {
		return err
	}
	return r.submit(ctx)
}

// clearPlan holds the work folder meanwhile, so that it never takes a plan from a process that is using it.
func (r Run) clearPlan(ctx context.Context) error {
	held, err := store.Open(ctx, r.File.Workdir(), func(message string) { r.Options.Log("warning: " + message) })
	if err != nil {
		return err
	}
	if err = CheckIdle(ctx, held.Folder); err == nil {
		err = plan.In(held.Folder).Clear()
	}
	return errors.Join(err, held.Close())
}

// onSlurmNote marks a plan as Slurm's, and not another scheduler's.
const onSlurmNote = "on-slurm"

func isOnSlurm(workdir string) bool { return plan.In(workdir).Recall(onSlurmNote, new(bool)) == nil }

// Merge is the work of a merge job. It returns the record once the run has finished.
func (r Run) Merge(ctx context.Context) (*pipeline.Record, error) {
	workdir := r.File.Workdir()
	current, err := plan.In(workdir).Read()
	if err != nil {
		return nil, err
	}
	// Planning would start again from a changed file, which may be a half-finished edit that nobody has asked to run.
	wanted, err := r.firstPlan(ctx)
	if err := cmp.Or(err, current.Continue(wanted.Call)); err != nil {
		return nil, err
	}
	// A merge that is requeued after it has submitted the next must not start a second chain.
	own, _ := strconv.Atoi(os.Getenv("SLURM_JOB_ID"))
	jobs, _ := queue(ctx, workdir)
	if slices.ContainsFunc(jobs, func(q queued) bool { return q.element < 0 && q.job > own && q.state == "PENDING" }) {
		return nil, nil
	}
	tasks, record, err := r.File.Plan(ctx, r.Options)
	if tasks == 0 || err != nil {
		return record, err
	}
	return nil, r.submit(ctx)
}

// submit sends the plan's last step and its merge.
func (r Run) submit(ctx context.Context) error {
	current, err := plan.In(r.File.Workdir()).Read()
	if err != nil {
		return err
	}
	number, step := len(current.Steps), current.Last()
	array, err := r.array(ctx, number, step).submit(ctx)
	if err != nil {
		return err
	}
	merge, err := r.merge(number, step, array).submit(ctx)
	if err != nil {
		_, _ = call(context.WithoutCancel(ctx), "", "scancel", array)
		return err
	}
	r.Options.Log(fmt.Sprintf("Submitted %s as job array %s, and its merge as job %s", step.Name, array, merge))
	return nil
}

func (r Run) firstPlan(ctx context.Context) (first plan.Plan, err error) {
	_, _, err = r.File.Plan(plan.WithRehearsal(ctx, &first), r.Options)
	return first, err
}

// DryRun prints the commands with which Start would submit the first jobs.
func (r Run) DryRun(ctx context.Context, w io.Writer) error {
	first, err := r.firstPlan(ctx)
	if err != nil {
		return err
	}
	step := first.Last()
	fmt.Fprintf(w, "# The first pass: %s.\n%s\n", step.Name, r.array(ctx, 1, step))
	fmt.Fprintf(w, "# Its merge. Each merge submits the next pass and merge in this form, sized by the results so far.\n%s", r.merge(1, step, "ARRAY_ID"))
	if step.Slurm.GPUs != "" {
		step.Name, step.GPU = "critic", true
		fmt.Fprintf(w, "\n# The form of a pass whose critic is on cuda.\n%s", r.array(ctx, 2, step))
	}
	return nil
}

func liveJobs(ctx context.Context, workdir string) ([]string, error) {
	jobs, err := queue(ctx, workdir)
	return idsOf(slices.DeleteFunc(jobs, queued.ending)), err
}

// CheckIdle fails if a run on Slurm is under way in a work folder. It asks Slurm only where one was started and has not ended.
func CheckIdle(ctx context.Context, workdir string) error {
	if current, err := plan.In(workdir).Read(); err != nil || current.Status != plan.Running || !isOnSlurm(workdir) {
		return nil
	}
	if ids, _ := liveJobs(ctx, workdir); len(ids) > 0 {
		return errInUse(workdir, ids)
	}
	return nil
}

func errInUse(workdir string, ids []string) error {
	return fmt.Errorf("another run is using the work folder %s (Slurm jobs %s); wait for it, or stop it with `corpus cancel`", workdir, strings.Join(ids, " and "))
}

// Cancel ends the jobs of a work folder's run, and returns their ids.
func Cancel(ctx context.Context, workdir string) ([]string, error) {
	const patience, pause = 10 * time.Second, 250 * time.Millisecond
	var cancelled []queued
	// Until a merge has ended it may submit more.
	for started := time.Now(); ; time.Sleep(pause) {
		jobs, err := queue(ctx, workdir)
		if err != nil {
			return idsOf(cancelled), err
		}
		mergeEnding := slices.ContainsFunc(jobs, func(q queued) bool { return q.element < 0 && q.ending() })
		live := slices.DeleteFunc(jobs, queued.ending)
		if overdue := time.Since(started) > patience; len(live) == 0 && (!mergeEnding || overdue) {
			return idsOf(cancelled), nil
		} else if overdue {
			return idsOf(cancelled), fmt.Errorf("jobs %s are still in the queue after scancel", strings.Join(idsOf(live), " and "))
		} else if len(live) == 0 {
			continue
		}
		if _, err := call(ctx, "", "scancel", append([]string{"--quiet"}, idsOf(live)...)...); err != nil {
			return idsOf(cancelled), err
		}
		cancelled = append(cancelled, live...)
	}
}
