// Package plan is the stored state of a run that is spread over many processes: what has been handed out, and how it ended.
package plan

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/corpus/corpus/internal/store"
	"github.com/corpus/corpus/internal/yamlfile"
)

// Format is the version of a plan's file.
const Format = 1

// The statuses of a plan, which are also those of run.json.
const (
	Running  = "running"
	Finished = "finished"
	Failed   = "failed"
)

// Plan grows by a step whenever the last one is done, since a step's tasks follow from earlier results.
type Plan struct {
	Format int `json:"format"`
	Call
	Started time.Time `json:"started"`

	Status string `json:"status"`
	Error  string `json:"error,omitempty"`
	// Findings is the error, if the pipeline turned out to be wrong.
	Findings yamlfile.Findings `json:"findings,omitempty"`
	Messages []string          `json:"messages,omitempty"`

	// Flow is the number of the flow at work, and Files a digest of its inputs' paths, which a glob can change.
	Flow  int    `json:"flow"`
	Files string `json:"files"`
	// Earlier holds the large files that earlier runs of that flow wrote.
	Earlier map[string]store.Stamp `json:"earlier_outputs,omitempty"`
	// Inputs holds the inputs of that flow and those before it, and Outputs what those before it wrote.
	Inputs  map[string]store.Stamp `json:"inputs"`
	Outputs map[string]store.Stamp `json:"outputs"`
	Steps   []Step                 `json:"steps"`
}

// Call is what all the processes of a run must have in common.
type Call struct {
	// Version is that of the program, and Pipeline a digest of the file and its variables.
	Version   string `json:"version"`
	Pipeline  string `json:"pipeline"`
	NoSamples bool   `json:"no_samples"`
}

// Step is one pass or merge.
type Step struct {
	Flow int `json:"flow"`
	// Place counts the flow's steps from 1. It is 0 for a check.
	Place int    `json:"place"`
	Name  string `json:"name"`
	Tasks int    `json:"tasks"`
	// Keys names the tasks that were handed out. The others' results were in the cache.
	Keys []string `json:"keys,omitempty"`
	// Checks makes the step a check of results from earlier runs: each task reads through the entry with one of these keys.
	Checks []string `json:"checks,omitempty"`
	// Merge says that the process which plans also does the step.
	Merge bool `json:"merge,omitempty"`
	GPU   bool `json:"gpu,omitempty"`
	// Slurm is what the step's jobs ask for.
	Slurm Resources `json:"slurm,omitzero"`
}

// Resources is a flow's slurm block.
type Resources struct {
	Partition    string   `yaml:"partition" json:"partition,omitempty" help:"The partition."`
	Account      string   `yaml:"account" json:"account,omitempty" help:"The account to charge."`
	Time         string   `yaml:"time" json:"time,omitempty" help:"Each job's time limit, as Slurm writes it or like 1h30m."`
	Memory       string   `yaml:"memory" json:"memory,omitempty" help:"Each job's memory, like 8G."`
	Cores        int      `yaml:"cores" json:"cores,omitempty" min:"1" help:"Each job's cores."`
	GPUs         string   `yaml:"gpus" json:"gpus,omitempty" help:"The GPUs of each element of a step whose critic is on cuda: a number, or a type and number like a100:1."`
	GPUPartition string   `yaml:"gpu_partition" json:"gpu_partition,omitempty" help:"The partition of such steps."`
	MaxRunning   int      `yaml:"max_running" json:"max_running,omitempty" min:"1" help:"The most elements of an array that run at once."`
	MaxElements  int      `yaml:"max_elements" json:"max_elements,omitempty" min:"1" help:"The most elements in an array, if less than the cluster's MaxArraySize. They share the tasks."`
	Args         []string `yaml:"args" json:"args,omitempty" help:"More arguments for sbatch, one to an item."`
}

// Last returns the step at work, or an empty one.
func (p *Plan) Last() Step {
	if len(p.Steps) == 0 {
		return Step{}
	}
	return p.Steps[len(p.Steps)-1]
}

// Err returns what made the plan fail.
func (p *Plan) Err() error {
	if len(p.Findings) > 0 {
		return p.Findings
	} else if p.Status == Failed {
		return errors.New(p.Error)
	}
	return nil
}

// Admit says why a process cannot take part in the run, if it cannot.
func (p *Plan) Admit(call Call) error {
	switch {
	case p.Version != call.Version:
		return fmt.Errorf("the plan was made by version %s of corpus, and this is %s; start the run again", p.Version, call.Version)
	case p.Call != call:
		return errors.New("the plan was made before the pipeline file changed, or with another file or other flags; start the run again")
	}
	return CheckStamps(p.Inputs)
}

// Continue is Admit for the process that plans, which also relies on what earlier flows wrote.
func (p *Plan) Continue(call Call) error {
	if p.Status != Running {
		return errors.New("the run is over")
	}
	return cmp.Or(p.Admit(call), CheckStamps(p.Outputs))
}

// CheckStamps names a file that has been touched.
func CheckStamps(stamps map[string]store.Stamp) error {
	for path, stamp := range stamps {
		if store.StampOf(path) != stamp {
			return fmt.Errorf("%s changed during the run; run again", path)
		}
	}
	return nil
}

// Folder holds a plan, and the notes that spare each process from working out again what an earlier one knew.
type Folder string

const planName = "plan"

// In returns a work folder's folder for its plan.
func In(workdir string) Folder {
	return Folder(filepath.Join(store.Attach(workdir).Cache.Folder, planName))
}

// Read returns the plan. The error is fs.ErrNotExist if there is none.
func (f Folder) Read() (*Plan, error) {
	// Listing the folder makes an NFS client forget what it knew of the names in it.
	if _, err := os.ReadDir(string(f)); err != nil {
		return nil, err
	}
	var p Plan
	err := f.Recall(planName, &p)
	if p.Format > Format {
		return nil, fmt.Errorf("%s has format %d, from a newer version of corpus; this one reads format %d", f.path(planName), p.Format, Format)
	}
	return &p, err
}

// Write replaces the plan.
func (f Folder) Write(p *Plan) error { return f.Note(planName, p) }

// Note stores a value under a name.
func (f Folder) Note(name string, value any) error {
	if err := os.MkdirAll(string(f), 0o777); err != nil {
		return err
	}
	return store.WriteJSON(f.path(name), value)
}

// Recall reads a note. The error is fs.ErrNotExist if there is none.
func (f Folder) Recall(name string, value any) error {
	content, err := os.ReadFile(f.path(name))
	if err == nil && json.Unmarshal(content, value) != nil {
		return fmt.Errorf("%w: %s", store.ErrDamaged, f.path(name))
	}
	return err
}

// Clear removes the plan, first, and its notes. The next run starts from its inputs and the cache.
func (f Folder) Clear() error {
	if err := os.Remove(f.path(planName)); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return os.RemoveAll(string(f))
}

func (f Folder) path(name string) string { return filepath.Join(string(f), name+".json") }
