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

	"github.com/corpus/corpus/internal/work/plan"
	"github.com/corpus/corpus/internal/work/report"
	"github.com/corpus/corpus/internal/work/store"
	"github.com/corpus/corpus/pipeline"
)

// Run is a pipeline, and the call by which a job loads it again.
type Run struct {
	File    *pipeline.File
	Options pipeline.Options
	// Program is the path of this program, Folder the current one, and Arguments the flags and file name that it was given.
	Program, Folder string
	Arguments       []string
	Secrets         []Secret
}

// Secret is a flag whose value holds credentials. Jobs get the value from their environment, since scripts are printed and stored.
type Secret struct{ Prefix, Value string }

// Start submits a run's first jobs, or joins the same run if it is in the queue already.
// Even with an error, owns says whether any jobs in the queue are this run's.
func (r Run) Start(ctx context.Context) (owns bool, err error) {
	workdir := r.File.Workdir()
	if _, err := exec.LookPath("sbatch"); err != nil {
		return false, errors.New("sbatch is not on the PATH, so this machine cannot submit jobs to Slurm")
	}
	wanted, err := r.firstPlan(ctx)
	if err != nil {
		return false, err
	}
	if err := store.Create(workdir); err != nil {
		return false, err
	}
	// The work folder's own lock must be free by the time the first merge starts, so this is another.
	release, err := store.Lock(ctx, workdir, string(notes(workdir)), r.warn)
	if err != nil {
		return false, err
	}
	defer func() { err = cmp.Or(err, release()) }()
	jobs, err := earlierJobs(ctx, workdir, requestedClusters(wanted.Last().Slurm.Args))
	if err != nil {
		return false, errUnknown(workdir, err)
	} else if len(jobs) > 0 {
		err := r.join(wanted, jobs)
		return err == nil, err
	}
	if err := r.clearPlan(ctx); err != nil {
		return false, err
	}
	tasks, _, err := r.File.Plan(ctx, r.Options)
	if err != nil {
		return false, err
	}
	report.Remove(workdir)
	if err := errors.Join(resetLogs(workdir), plan.In(workdir).Note(onSlurmNote, true)); err != nil || tasks == 0 {
		return false, err
	}
	return true, (&submission{Run: r, tries: commandTries}).submit(ctx)
}

func (r Run) warn(message string) { r.Options.Log("warning: " + message) }

// earlierJobs returns the jobs that bar a new run, which is to use some clusters.
func earlierJobs(ctx context.Context, workdir string, clusters []string) ([]queued, error) {
	current, err := plan.In(workdir).Read()
	if err == nil && current.Status == plan.Running || errors.Is(err, store.ErrDamaged) {
		return settledQueue(ctx, workdir, clusters...)
	}
	// No run is under way, so a cluster that the last one used, which may be gone, need not answer.
	if err := notes(workdir).Note(clustersNote, clusters); err != nil {
		return nil, err
	}
	jobs, lookup := queue(ctx, commandTries, workdir)
	if lookup != nil || err != nil || !allCompleting(jobs) {
		return jobs, lookup
	}
	// What is left of a run that has ended can take long to clear, and only has to be kept from a requeue.
	if err := scancel(ctx, commandTries, jobs); err != nil {
		return nil, err
	}
	return nil, noteCancelled(workdir, jobs)
}

// join accepts the jobs in the queue if they are those of the run that is wanted, and have a merge to take it on.
func (r Run) join(wanted plan.Plan, jobs []queued) error {
	current, err := plan.In(r.File.Workdir()).Read()
	if err != nil || current.Admit(wanted.Call) != nil || !slices.ContainsFunc(jobs, queued.isMerge) {
		return errInUse(r.File.Workdir(), jobs)
	}
	r.Options.Log("This run is in the queue already, as jobs " + listJobs(jobs))
	return nil
}

// clearPlan holds the work folder meanwhile, so that it never takes a plan from a process that is using it.
func (r Run) clearPlan(ctx context.Context) error {
	held, err := store.Open(ctx, r.File.Workdir(), r.warn)
	if err != nil {
		return err
	}
	return errors.Join(plan.In(held.Folder).Clear(), held.Close())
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
	jobs, err := queue(ctx, mergeTries, workdir)
	if err != nil {
		return nil, err
	}
	clusters := clustersOf(workdir)
	if hasSuccessor(jobs, len(clusters) == 1) {
		return nil, nil
	}
	tasks, record, err := r.File.Plan(ctx, r.Options)
	if tasks == 0 || err != nil {
		return record, err
	}
	return nil, (&submission{Run: r, tries: mergeTries, used: clusters, known: jobs}).submit(ctx)
}

// hasSuccessor keeps a merge that was requeued after it had submitted the next from starting a second chain.
func hasSuccessor(jobs []queued, oneCluster bool) bool {
	own, _ := strconv.Atoi(os.Getenv("SLURM_JOB_ID"))
	return slices.ContainsFunc(jobs, func(q queued) bool {
		if oneCluster && own > 0 {
			return q.isMerge() && q.id.Number > own
		}
		// The numbers of two clusters tell no order.
		return q.isMerge() && q.id.Number != own && q.state == "PENDING"
	})
}

func (r Run) firstPlan(ctx context.Context) (first plan.Plan, err error) {
	_, _, err = r.File.Plan(plan.WithDryRun(ctx, &first), r.Options)
	return first, err
}

// DryRun prints the commands with which Start would submit the first jobs.
func (r Run) DryRun(ctx context.Context, w io.Writer) error {
	first, err := r.firstPlan(ctx)
	if err != nil {
		return err
	}
	step := first.Last()
	elements := elementsFor(ctx, 1, step, "")
	fmt.Fprintf(w, "# The first pass: %s.\n%s\n", step.Name, r.array(1, step, elements))
	fmt.Fprintf(w, "# Its merge. Each merge submits the next pass and merge in this form, sized by the results so far.\n%s",
		r.merge(1, step).after("ARRAY_ID"))
	if step.Slurm.GPUs != "" {
		step.Name, step.GPU = "model", true
		fmt.Fprintf(w, "\n# The form of a pass whose model runs on a GPU.\n%s", r.array(2, step, elements))
	}
	return nil
}

// CheckIdle fails if a run on Slurm is under way in a work folder, or may be. It asks Slurm only where one was started and has not ended.
func CheckIdle(ctx context.Context, workdir string, warn func(string)) error {
	if _, err := os.Stat(string(notes(workdir))); err == nil {
		release, err := store.Lock(ctx, workdir, string(notes(workdir)), warn)
		if err != nil {
			return err
		}
		defer func() { _ = release() }()
	}
	if current, err := plan.In(workdir).Read(); err == nil && current.Status != plan.Running || !isOnSlurm(workdir) {
		return nil
	}
	jobs, err := settledQueue(ctx, workdir)
	if err != nil {
		return fmt.Errorf("%w\nIf you know that none is left, delete %s", errUnknown(workdir, err), plan.In(workdir))
	} else if len(jobs) > 0 {
		return errInUse(workdir, jobs)
	}
	return nil
}

func errUnknown(workdir string, cause error) error {
	return fmt.Errorf("squeue cannot tell whether jobs are using the work folder %s: %w", workdir, cause)
}

func errInUse(workdir string, jobs []queued) error {
	return fmt.Errorf("another run is using the work folder %s (Slurm jobs %s); wait for it, or stop it with `corpus cancel`",
		workdir, listJobs(jobs))
}
