//go:build unix

package pipeline_test

import (
	"bufio"
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/corpus/corpus/internal/testkit"
	"github.com/corpus/corpus/pipeline"
	"github.com/corpus/corpus/stages"
)

// TestMain lets the test binary stand in for the command, so that a run with many small tasks can be killed.
func TestMain(m *testing.M) {
	path := os.Getenv("CORPUS_TEST_PIPELINE")
	if path == "" {
		os.Exit(m.Run())
	}
	pipeline.ShrinkSizes()
	file, err := pipeline.Load(path, stages.Catalogue(), nil)
	if limit, _ := strconv.Atoi(os.Getenv("CORPUS_TEST_FILE_LIMIT")); err == nil && limit > 0 {
		err = syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: uint64(limit), Max: uint64(limit)})
	}
	if fmt.Println("ready"); err == nil {
		_, err = file.Run(context.Background(), pipeline.Options{Workers: 3})
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func child(t *testing.T, path string, environment ...string) *exec.Cmd {
	command := exec.CommandContext(t.Context(), os.Args[0])
	command.Env = append(append(os.Environ(), "CORPUS_TEST_PIPELINE="+path), environment...)
	return command
}

// runUntil kills a run after a delay from its start. It returns how long the run lasted, and whether it was killed.
func runUntil(t *testing.T, path string, delay time.Duration) (time.Duration, bool) {
	command := child(t, path)
	stdout, _ := command.StdoutPipe()
	command.Stderr = os.Stderr
	if err := command.Start(); err != nil {
		t.Fatal(err)
	}
	_, _ = bufio.NewReader(stdout).ReadString('\n')
	started := time.Now()
	defer time.AfterFunc(delay, func() { _ = command.Process.Signal(syscall.SIGKILL) }).Stop()
	if err := command.Wait(); err != nil && command.ProcessState.Exited() {
		t.Fatal(err)
	}
	return time.Since(started), !command.ProcessState.Exited()
}

func TestARunKilledAtAnyMomentResumes(t *testing.T) {
	testkit.SkipIfShort(t)
	folder := shardedFolder(t)
	path := folder.Write("pipeline.yaml", everyKindOfStep)
	duration, _ := runUntil(t, path, time.Hour)
	want, rejects := outputs(t, folder), folder.Read("work/rejects/flow-1.jsonl")
	random := rand.New(rand.NewPCG(50, 0))
	resumed := 0
	for kills := 0; kills < 50 && !t.Failed(); {
		remove(t, folder, "work", "out")
		lasted, killed := runUntil(t, path, time.Duration(random.Float64()*float64(duration)))
		if !killed {
			duration = lasted
			continue
		}
		kills++
		for name, content := range outputs(t, folder) {
			if content != want[name] && !strings.HasPrefix(filepath.Base(name), ".") {
				t.Errorf("the killed run left %s looking finished", name)
			}
		}
		if folder.Run(everyKindOfStep).TasksReused > 0 {
			resumed++
		}
		if wantSame(t, outputs(t, folder), want); folder.Read("work/rejects/flow-1.jsonl") != rejects {
			t.Error("the rejects differ")
		}
	}
	if resumed == 0 {
		t.Error("no rerun reused any work")
	}
}

// A limit on the size of files makes writes fail as a full disk does, and needs no privilege.
func TestAFullDiskFailsTheRunAndNothingElse(t *testing.T) {
	testkit.SkipIfShort(t)
	folder := shardedFolder(t)
	folder.Run(everyKindOfStep)
	want := outputs(t, folder)
	for _, limit := range []string{"100", "20000", "60000", "200000"} {
		remove(t, folder, "work", "out")
		message, err := child(t, filepath.Join(folder.Path, "pipeline.yaml"), "CORPUS_TEST_FILE_LIMIT="+limit).CombinedOutput()
		if err == nil || !strings.Contains(string(message), "file too large") || len(outputs(t, folder)) > 0 {
			t.Errorf("with room for %s bytes: %v, %d outputs, %s", limit, err, len(outputs(t, folder)), message)
		}
		folder.Run(everyKindOfStep)
		wantSame(t, outputs(t, folder), want)
	}
}
