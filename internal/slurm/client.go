// Package slurm runs a pipeline's plan on a Slurm cluster. Each pass is a job array, and a merge job that depends on it
// submits the next, so no process has to stay alive on the login node.
package slurm

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/corpus/corpus/internal/store"
)

// call runs one of Slurm's programs. Its error is the program's own words.
func call(ctx context.Context, stdin, program string, args ...string) (string, error) {
	command := exec.CommandContext(ctx, program, args...)
	var stderr strings.Builder
	command.Stdin, command.Stderr, command.Env = strings.NewReader(stdin), &stderr, slices.DeleteFunc(os.Environ(), misleads)
	output, err := command.Output()
	switch {
	case ctx.Err() != nil:
		return "", ctx.Err()
	case errors.Is(err, exec.ErrNotFound):
		return "", fmt.Errorf("%s is not on the PATH, so this machine cannot use Slurm", program)
	case err != nil && stderr.Len() > 0:
		return "", errors.New(strings.TrimSpace(stderr.String()))
	case err != nil:
		return "", fmt.Errorf("%s: %w", program, err)
	}
	return string(output), nil
}

// misleads picks the variables that would filter the queue, or describe this job to the one that it submits.
func misleads(variable string) bool {
	prefixes := []string{"SQUEUE_", "SCANCEL_", "SLURM_JOB", "SLURM_ARRAY_", "SLURM_CPUS_", "SLURM_MEM_", "SLURM_GPUS", "SLURM_NTASKS", "SLURM_TRES_"}
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(variable, prefix) })
}

// jobName tells one work folder's jobs from all others. Unlike a list of ids, it cannot miss a job that was just submitted.
func jobName(workdir string) string {
	if resolved, err := filepath.EvalSymlinks(workdir); err == nil {
		workdir = resolved
	}
	return "corpus-" + store.Key(workdir)[:12]
}

// queued is a job, or one element of an array, that has not ended.
type queued struct {
	job           int
	element       int // -1 for a merge
	state, reason string
}

// ending says that Slurm is clearing the job away, which takes long on a node that is down.
func (q queued) ending() bool { return q.state == "COMPLETING" }

func queue(ctx context.Context, workdir string) ([]queued, error) {
	output, err := call(ctx, "", "squeue", "--noheader", "--all", "--array", "--name="+jobName(workdir), "--format=%F|%K|%T|%r")
	var jobs []queued
	for line := range strings.Lines(output) {
		if fields := strings.SplitN(strings.TrimSpace(line), "|", 4); len(fields) == 4 {
			job := queued{state: fields[2], reason: fields[3]}
			job.job, _ = strconv.Atoi(fields[0])
			if job.element, _ = strconv.Atoi(fields[1]); fields[1] == "N/A" {
				job.element = -1
			}
			jobs = append(jobs, job)
		}
	}
	return jobs, err
}

func idsOf(jobs []queued) []string {
	var ids []string
	for _, job := range jobs {
		ids = append(ids, strconv.Itoa(job.job))
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}

// largestArray returns the most elements that the cluster allows, or Slurm's default if it will not say.
func largestArray(ctx context.Context) int {
	config, _ := call(ctx, "", "scontrol", "show", "config")
	var limits []int
	for _, match := range regexp.MustCompile(`(?m)(?:^MaxArraySize\s*= |max_array_tasks=)(\d+)`).FindAllStringSubmatch(config, -1) {
		limit, _ := strconv.Atoi(match[1])
		limits = append(limits, max(limit, 1))
	}
	if limits == nil {
		return 1001
	}
	return slices.Min(limits)
}
