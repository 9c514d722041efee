package pipeline_test

import (
	"context"
	"errors"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/corpus/corpus/internal/flowtest"
	"github.com/corpus/corpus/internal/testkit"
	"github.com/corpus/corpus/internal/work/plan"
	"github.com/corpus/corpus/pipeline"
)

const twoFlows = everyKindOfStep + `---
read: [parquet: {dir: out/parquet}]
stages: [sort: {columns: de}]
write: [jsonl: {dir: out/sorted}]
`

// scheduler stands for another's: each of its calls loads the file afresh, as a new process would.
type scheduler struct {
	*flowtest.Folder
	t       *testing.T
	path    string
	set     map[string]string
	options pipeline.Options
}

func newScheduler(t *testing.T, folder *flowtest.Folder, text string) *scheduler {
	return &scheduler{Folder: folder, t: t, path: folder.Write("pipeline.yaml", text), options: pipeline.Options{Version: "v1"}}
}

func (s *scheduler) load() *pipeline.File {
	file, err := pipeline.Load(s.path, s.Catalogue, s.set)
	if err != nil {
		s.t.Fatal(err)
	}
	return file
}

func (s *scheduler) plan() (int, *pipeline.Record) {
	s.t.Helper()
	tasks, record, err := s.load().Plan(s.t.Context(), s.options)
	if err != nil {
		s.t.Fatal(err)
	}
	return tasks, record
}

func (s *scheduler) work(index, of int) error {
	return s.load().RunTasks(s.t.Context(), s.options, index, of)
}

// runUntil does whole steps until the run ends or a step with this in its name is handed out.
func (s *scheduler) runUntil(name string) (tasks int, record *pipeline.Record) {
	s.t.Helper()
	for tasks, record = s.plan(); tasks > 0 && (name == "" || !strings.Contains(s.stored().Last().Name, name)); tasks, record = s.plan() {
		if err := errors.Join(s.work(1, 2), s.work(0, 2)); err != nil {
			s.t.Fatal(err)
		}
	}
	return tasks, record
}

func (s *scheduler) folder() plan.Folder { return plan.In(filepath.Join(s.Path, "work")) }

func (s *scheduler) stored() *plan.Plan {
	stored, err := s.folder().Read()
	if err != nil {
		s.t.Fatal(err)
	}
	return stored
}

func (s *scheduler) startAgain() {
	if err := s.folder().Clear(); err != nil {
		s.t.Fatal(err)
	}
}

// handedOut returns how many tasks the plan has handed out, by the name of their step.
func (s *scheduler) handedOut() map[string]int {
	counts := map[string]int{}
	for _, step := range s.stored().Steps {
		if len(step.Keys) > 0 {
			counts[step.Name] += len(step.Keys)
		}
	}
	return counts
}

func localOutputs(t *testing.T, folder *flowtest.Folder, text string, set ...string) map[string]string {
	folder.Run(text, set...)
	defer remove(t, folder, "work", "out")
	return outputs(t, folder)
}

func TestASpreadRunGivesTheSameBytesThoughTasksAreLostAndRepeated(t *testing.T) {
	folder := shardedFolder(t)
	local := folder.Run(everyKindOfStep)
	rejects := folder.Read("work/rejects/flow-1.jsonl")
	want := localOutputs(t, folder, twoFlows)
	s, random := newScheduler(t, folder, "scratch: spills"+twoFlows), rand.New(rand.NewPCG(10, 0))
	tasks, record := s.plan()
	for lose := true; tasks > 0; tasks, record = s.plan() {
		var running sync.WaitGroup
		for _, index := range random.Perm(4) {
			for repeats := 1 + random.IntN(2); repeats > 0 && (!lose || index > 0); repeats-- {
				file := s.load()
				running.Go(func() {
					if err := file.RunTasks(t.Context(), s.options, index, 4); err != nil {
						t.Error(err)
					}
				})
			}
		}
		running.Wait()
		lose = !lose
	}
	wantSame(t, outputs(t, folder), want)
	if flow := record.Flows[0]; flow.TasksRun != local.TasksRun || flow.Rejected != local.Rejected || folder.Read("work/rejects/flow-1.jsonl") != rejects {
		t.Errorf("it ran %d tasks and rejected %d rows; one machine, %d and %d", flow.TasksRun, flow.Rejected, local.TasksRun, local.Rejected)
	}
	if again := folder.Run(twoFlows); again.TasksRun > 0 {
		t.Errorf("a local run afterwards did %d tasks", again.TasksRun)
	}
}

func TestASpreadRunHandsOutOnlyWhatIsMissing(t *testing.T) {
	testkit.SkipIfShort(t)
	s := newScheduler(t, shardedFolder(t), everyKindOfStep)
	want := localOutputs(t, s.Folder, everyKindOfStep, "merges=30")
	tasks, _ := s.runUntil("bpe, write")
	if err := s.work(0, 2); err != nil {
		t.Fatal(err)
	}
	s.startAgain()
	s.runUntil("")
	got := s.handedOut()
	delete(got, "scan")
	if delete(got, "check earlier work"); !maps.Equal(got, map[string]int{"bpe, write": tasks / 2}) {
		t.Errorf("with %d of %d tasks missing, it handed out %v", tasks/2, tasks, got)
	}

	if _, record := s.runUntil(""); record.Flows[0].TasksRun > 0 || len(s.handedOut()) != 1 || len(s.stored().Earlier) == 0 {
		t.Errorf("a second run handed out %v, and had tasks digest %v", s.handedOut(), s.stored().Earlier)
	}

	s.set = map[string]string{"merges": "30"}
	s.runUntil("")
	if wantSame(t, outputs(t, s.Folder), want); len(s.handedOut()) != 3 {
		t.Errorf("for other merges it handed out %v", s.handedOut())
	}
}

func TestASpreadRunBuildsOnNothingDamaged(t *testing.T) {
	testkit.SkipIfShort(t)
	s := newScheduler(t, shardedFolder(t), everyKindOfStep)
	want := localOutputs(t, s.Folder, everyKindOfStep)
	s.runUntil("bpe, write")
	if err := s.work(0, 1); err != nil {
		t.Fatal(err)
	}
	s.startAgain()
	flip := func(name, content string) {
		s.Write(name, content[:len(content)/2]+string(content[len(content)/2]^1)+content[len(content)/2+1:])
	}
	cache := testkit.Snapshot(t, filepath.Join(s.Path, "work/cache"))
	for i, name := range slices.Sorted(maps.Keys(cache)) {
		if i%3 == 0 && cache[name] != "" {
			flip("work/cache/"+name, cache[name])
		}
	}
	s.runUntil("")
	wantSame(t, outputs(t, s.Folder), want)

	flip("out/text/train.de", want["text/train.de"])
	s.runUntil("")
	if wantSame(t, outputs(t, s.Folder), want); !strings.Contains(strings.Join(s.stored().Messages, ""), "train.de has changed") {
		t.Errorf("the messages are %q", s.stored().Messages)
	}
}

func TestATaskRefusesAPlanThatIsNotItsOwn(t *testing.T) {
	const text = "{vars: {dir: out}, workdir: work, read: [text: {files: {en: '*.en'}}], write: [text: {dir: $dir}]}"
	for phrase, change := range map[string]func(s *scheduler){
		"made by version v1 of corpus, and this is v2": func(s *scheduler) { s.options.Version = "v2" },
		"other flags":           func(s *scheduler) { s.set = map[string]string{"dir": "other"} },
		"pipeline file changed": func(s *scheduler) { s.Write("pipeline.yaml", strings.Replace(text, "en:", "de:", 1)) },
		"in.en changed":         func(s *scheduler) { s.Write("in.en", "moss\nfern\n") },
		"has joined":            func(s *scheduler) { s.Write("another.en", "fern\n") },
		"there is no plan":      func(s *scheduler) { s.startAgain() },
		"format version 99":     func(s *scheduler) { s.Write("work/cache/plan/plan.json", `{"format": 99, "steps": 1}`) },
		"plans other work": func(s *scheduler) {
			s.Catalogue = slices.Clone(s.Catalogue)
			for i := range s.Catalogue {
				s.Catalogue[i].Version++
			}
		},
	} {
		s := newScheduler(t, newFolder(t, map[string]string{"in.en": "moss\n"}), text)
		s.runUntil("read")
		change(s)
		if err := s.work(0, 0); err == nil || !strings.Contains(err.Error(), phrase) {
			t.Errorf("got %v, want %q", err, phrase)
		}
	}
}

func TestARelativePathFromAnotherFolderIsAnotherRun(t *testing.T) {
	s := newScheduler(t, newFolder(t, map[string]string{"a/in": "moss\n", "b/in": "fern\n"}), "{vars: {in: }, workdir: work, read: [text: {files: {en: $in}}], write: [text: {dir: out}]}")
	s.set = map[string]string{"in": "in"}
	t.Chdir(filepath.Join(s.Path, "a"))
	s.runUntil("write")
	t.Chdir(filepath.Join(s.Path, "b"))
	if s.runUntil(""); s.Read("out/train.en") != "fern\n" {
		t.Errorf("got %q", s.Read("out/train.en"))
	}
}

func TestAPlanWritesAgainWhatAnEarlierFlowHasLost(t *testing.T) {
	s := newScheduler(t, newFolder(t, map[string]string{"in.en": "moss\n"}), copyText+"\n---\n{read: [text: {files: {en: in.en}}], stages: [shuffle], write: [text: {dir: other}]}")
	s.runUntil("shuffle")
	remove(t, s.Folder, "out")
	if s.runUntil(""); !s.Has("out/train.en") {
		t.Error("the run finished without the first flow's output")
	}
}

func TestAPlanWhoseTasksAreNeverDoneEnds(t *testing.T) {
	s := newScheduler(t, newFolder(t, map[string]string{"in.en": "moss\n"}), copyText)
	var err error
	for range 4 {
		_, _, err = s.load().Plan(t.Context(), s.options)
	}
	if err == nil || !strings.Contains(err.Error(), "none has been done") {
		t.Errorf("got %v", err)
	}
}

func TestASpreadRunRefusesStandardStreams(t *testing.T) {
	s := newScheduler(t, newFolder(t, nil), "read: [text: {files: {en: '-'}}]\nwrite: [stream]")
	_, _, err := s.load().Plan(t.Context(), s.options)
	if findings, _ := errors.AsType[pipeline.Findings](err); len(findings) != 2 || s.Has(".corpus") {
		t.Errorf("got %v", err)
	}
}

func TestOnlyThePassOfAStageThatUsesAGPUAsksForOne(t *testing.T) {
	folder := newFolder(t, map[string]string{"in.en": "moss\n"})
	folder.Catalogue = append(folder.Catalogue, pipeline.NewStage(pipeline.Doc{Name: "neural"}, struct{}{}, func(_ struct{}, setup *pipeline.Setup) (pipeline.Stage, error) {
		if !setup.UsesGPU() {
			return nil, errors.New("there is no GPU here")
		}
		start := func() (pipeline.Process, error) {
			return func(context.Context, *pipeline.Batch) error { return nil }, nil
		}
		return pipeline.Chain{pipeline.Map{Costly: true, Start: start}, pipeline.Map{Start: start}}, nil
	}))
	text := strings.Replace(copyText, "write:", "stages: [neural, dedup], write:", 1)
	_ = folder.Fail(text, "no GPU here")
	s := newScheduler(t, folder, strings.Replace(text, "read:", "slurm: {gpus: 1}, read:", 1))
	s.runUntil("")
	for _, step := range s.stored().Steps {
		if step.GPU != (step.Name == "neural") {
			t.Errorf("step %q: %v", step.Name, step.GPU)
		}
	}
}

func TestAStageWithNoCostlyLinkStillGetsItsGPU(t *testing.T) {
	folder := newFolder(t, map[string]string{"in.en": "moss\n"})
	folder.Catalogue = append(folder.Catalogue, pipeline.NewStage(pipeline.Doc{Name: "neural"}, struct{}{},
		func(_ struct{}, setup *pipeline.Setup) (pipeline.Stage, error) {
			setup.UsesGPU()
			link := pipeline.Map{Start: func() (pipeline.Process, error) {
				return func(context.Context, *pipeline.Batch) error { return nil }, nil
			}}
			return pipeline.Chain{link, link}, nil
		}))
	s := newScheduler(t, folder, strings.Replace(copyText, "write:", "slurm: {gpus: 1}, stages: [neural], write:", 1))
	s.runUntil("")
	var asking []string
	for _, step := range s.stored().Steps {
		if step.GPU {
			asking = append(asking, step.Name)
		}
	}
	if !slices.Equal(asking, []string{"neural, write"}) {
		t.Errorf("these steps ask for a GPU: %q", asking)
	}
}

func TestOnlyTheReaderThatUsesAGPUAsksForOne(t *testing.T) {
	folder := newFolder(t, map[string]string{"in.en": "moss\n"})
	folder.Catalogue = append(folder.Catalogue, pipeline.NewReader(pipeline.Doc{Name: "neural"}, struct{}{},
		func(_ struct{}, setup *pipeline.Setup) (pipeline.Reader, error) {
			setup.UsesGPU()
			setup.Add("en", pipeline.Text)
			read := func(_ context.Context, rows *pipeline.Rows) error {
				rows.Set(rows.Column("en", pipeline.Text), []byte("fern"))
				return rows.End(1)
			}
			return pipeline.Reader{Parts: func(pipeline.Scan) ([]pipeline.Part, error) { return []pipeline.Part{{Read: read}}, nil }}, nil
		}))
	s := newScheduler(t, folder, "slurm: {gpus: 1}\nworkdir: work\n"+
		"read: [text: {files: {en: in.en}}, neural, text: {files: {en: in.en}}]\nwrite: [text: {dir: out}]")
	s.runUntil("")
	var asks []bool
	for _, step := range s.stored().Steps {
		if step.Name == "read" {
			asks = append(asks, step.GPU)
		}
	}
	if got := folder.Read("out/train.en"); got != "moss\nfern\nmoss\n" || !slices.Equal(asks, []bool{false, true, false}) {
		t.Errorf("the steps ask for %v, and the rows are %q", asks, got)
	}
}

func TestTasksWriteToScratchUntilTheyFinish(t *testing.T) {
	folder, scratch := shardedFolder(t), t.TempDir()
	want := localOutputs(t, folder, everyKindOfStep)
	t.Setenv("NODE_DISK", scratch)
	folder.Catalogue = append(folder.Catalogue, probe(func(context.Context, *pipeline.Batch) error {
		drafts, _ := filepath.Glob(filepath.Join(folder.Path, "work/cache/draft-*/rows-*"))
		if spills, _ := os.ReadDir(filepath.Join(scratch, "mine")); len(spills) == 0 || len(drafts) > 0 {
			t.Errorf("there are %d spills in scratch, and %d in the work folder", len(spills), len(drafts))
		}
		return nil
	}))
	folder.Options.Workers = 1
	folder.Run(strings.Replace(everyKindOfStep, "stages:", "scratch: $$NODE_DISK/mine\nstages:\n  - probe:", 1))
	if wantSame(t, outputs(t, folder), want); len(testkit.Snapshot(t, scratch)) > 0 {
		t.Error("files are left in scratch")
	}
}
