package pipeline

import (
	"errors"
	"fmt"
	"slices"

	"github.com/corpus/corpus/internal/plan"
	"github.com/corpus/corpus/internal/store"
)

// spread is one process's walk through a flow's steps, in a run that many share. Planning is deterministic, so each process
// arrives at the step at work by planning the earlier ones again from their noted outcomes, and no task has to be serialised.
type spread struct {
	*plan.Plan
	folder plan.Folder
	place  int
}

// notedOutcome is a task's manifest, in one file with the rest of its step's.
type notedOutcome struct {
	Key    string                `json:"key"`
	Files  map[string]store.File `json:"files"`
	Result result                `json:"result"`
	Reused bool                  `json:"reused,omitempty"`
}

var errOtherWork = errors.New("this machine plans other work than the plan holds; " +
	"all jobs must see the same files at the same paths, and those with a neural step need the same kind of processor")

// begin fixes the files that a flow's scan is of.
func (s *spread) begin(r *flowRun) {
	s.Flow, s.Files, s.Earlier = r.flow.number, store.Key(r.flow.files()), map[string]store.Stamp{}
	for path, stamp := range r.flow.stamps {
		s.Inputs[string(path)] = stamp
	}
	owners := []string{r.ownerName(nil)}
	for _, c := range r.flow.components() {
		owners = append(owners, r.ownerName(c))
	}
	for _, path := range r.workdir.OutputsOf(owners) {
		if stamp := store.StampOf(path); stamp.Size > r.sizes.chunk/4 {
			s.Earlier[path] = stamp
		}
	}
}

func (s *spread) checkFiles(r *flowRun) error {
	if store.Key(r.flow.files()) != s.Files {
		return fmt.Errorf("a file has joined or left the inputs of flow %d during the run; run again", s.Flow)
	}
	return nil
}

func (s *spread) earlierOutputs() map[string]store.Stamp { return s.Earlier }

// enter moves on to a step. A task that is never reused gets a key that holds for this run alone.
func (s *spread) enter(next step) step {
	s.place++
	next.tasks = slices.Clone(next.tasks)
	for i, t := range next.tasks {
		if t.key == "" {
			next.tasks[i].key = store.Key(s.Started, s.Flow, s.place, i)
		}
	}
	return next
}

func (s *spread) describe(r *flowRun, current step) plan.Step {
	return plan.Step{Flow: s.Flow, Place: s.place, Name: current.name, Tasks: len(current.tasks), Merge: current.merge, GPU: current.gpu, Slurm: r.flow.Slurm}
}

func (s *spread) noteName() string { return fmt.Sprintf("flow-%d-step-%d", s.Flow, s.place) }

// recall returns the outcomes of a step that is over. The error is fs.ErrNotExist for one that is not.
func (s *spread) recall(cache store.Cache, past step) ([]outcome, error) {
	var noted []notedOutcome
	if err := s.folder.Recall(s.noteName(), &noted); err != nil {
		return nil, err
	}
	if !slices.EqualFunc(noted, past.tasks, func(n notedOutcome, t task) bool { return n.Key == t.key }) {
		return nil, errOtherWork
	}
	outcomes := make([]outcome, len(noted))
	for i, n := range noted {
		outcomes[i] = outcome{n.Result, cache.Entry(n.Key, n.Files), n.Reused}
	}
	return outcomes, nil
}
