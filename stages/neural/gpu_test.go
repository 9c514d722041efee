package neural_test

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/corpus/corpus/internal/flowtest"
	"github.com/corpus/corpus/internal/work/plan"
	"github.com/corpus/corpus/pipeline"
	"github.com/corpus/corpus/stages"
)

// planUntil does a cluster's steps up to the one with a name, and returns the names of those that ask for a GPU.
func planUntil(t *testing.T, folder *flowtest.Folder, text, name string) (onGPU []string) {
	t.Helper()
	path := folder.Write("pipeline.yaml", text)
	load := func() *pipeline.File {
		file, err := pipeline.Load(path, folder.Catalogue, nil)
		if err != nil {
			t.Fatal(err)
		}
		return file
	}
	for {
		if tasks, _, err := load().Plan(t.Context(), pipeline.Options{}); err != nil || tasks == 0 {
			t.Fatalf("no step is called %s: %v", name, err)
		}
		stored, err := plan.In(folder.Path + "/work").Read()
		if err != nil {
			t.Fatal(err)
		}
		if stored.Last().GPU {
			onGPU = append(onGPU, stored.Last().Name)
		}
		if stored.Last().Name == name {
			return onGPU
		}
		if err := load().RunTasks(t.Context(), pipeline.Options{}, 0, 1); err != nil {
			t.Fatal(err)
		}
	}
}

func TestOnAClusterOnlyAModelOnCUDAAsksForAGPU(t *testing.T) {
	// This worker only identifies a model, and finds the device that the test gives it.
	const worker = `#!/bin/sh
while read -r request; do echo '{"result": {"digest": "d", "device": "HERE"}}'; done
`
	for _, c := range []struct {
		name, slurm, options, here string
		want                       []string
	}{
		{"no GPU anywhere", "", "", "cpu", nil},
		{"one on the cluster", "gpus: 1", "", "cpu", []string{"similarity"}},
		{"one on this machine", "", "", "cuda", []string{"similarity"}},
		{"kept on the CPU", "gpus: 1", "device: cpu", "cuda", nil},
	} {
		t.Run(c.name, func(t *testing.T) {
			folder := flowtest.New(t, stages.Catalogue(), map[string]string{"pairs.tsv": "Moos\tmoss\n"})
			if err := os.Chmod(folder.Write("corpus-worker", strings.Replace(worker, "HERE", c.here, 1)), 0o700); err != nil {
				t.Fatal(err)
			}
			t.Setenv("PATH", folder.Path)
			text := `{workdir: work, slurm: {` + c.slurm + `}, read: [tsv: {file: pairs.tsv, columns: [de, en]}], write: [jsonl: {dir: out}],
				stages: [whitespace: {columns: de}, similarity: {columns: [de, en], ` + c.options + `}]}`
			if got := planUntil(t, folder, text, "similarity"); !slices.Equal(got, c.want) {
				t.Errorf("%q ask for a GPU", got)
			}
		})
	}
}
