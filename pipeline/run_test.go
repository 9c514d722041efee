package pipeline_test

import (
	"context"
	"encoding/json"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/corpus/corpus/internal/testkit"
	"github.com/corpus/corpus/pipeline"
)

func TestOutputsDoNotDependOnWorkers(t *testing.T) {
	folder := shardedFolder(t)
	var want map[string]string
	for _, workers := range []int{1, 2, 7} {
		remove(t, folder, "work", "out")
		folder.Options.Workers = workers
		if record := folder.Run(everyKindOfStep); record.TasksRun < 50 {
			t.Fatalf("only %d tasks ran, so sharding is not tested", record.TasksRun)
		}
		got := outputs(t, folder)
		if got["rejects"] = folder.Read("work/rejects/flow-1.jsonl"); want == nil {
			want = got
		}
		wantSame(t, got, want)
	}
}

func TestRowsDoNotDependOnSharding(t *testing.T) {
	folder := shardedFolder(t)
	folder.Run(everyKindOfStep)
	sharded := testkit.Snapshot(t, folder.Path+"/out/text")
	remove(t, folder, "work", "out")
	pipeline.RestoreSizes()
	folder.Run(everyKindOfStep)
	wantSame(t, testkit.Snapshot(t, folder.Path+"/out/text"), sharded)
}

func TestEveryRowIsAlignedAndAccountedFor(t *testing.T) {
	folder := shardedFolder(t)
	record := folder.Run(everyKindOfStep + "  - jsonl: {dir: out/jsonl}\n")
	written, ids := 0, map[int64]bool{}
	for _, split := range []string{"train", "valid", "test"} {
		for _, line := range folder.Lines("out/jsonl/" + split + ".jsonl") {
			var row struct {
				ID     int64
				De, En string
			}
			if err := json.Unmarshal([]byte(line), &row); err != nil {
				t.Fatal(err)
			}
			if written++; number(row.De) != number(row.En) || ids[row.ID] {
				t.Fatalf("a row is misaligned or repeats an id: %s", line)
			}
			ids[row.ID] = true
		}
	}
	rejects := folder.Lines("work/rejects/flow-1.jsonl")
	if record.Read != 6300 || record.Added == 0 || len(rejects) == 0 || int(record.Read+record.Added) != written+len(rejects) {
		t.Errorf("%d read + %d added, but %d written + %d rejected", record.Read, record.Added, written, len(rejects))
	}
	var reject struct {
		Stage, Reason, Origin string
		ID                    int
		Row                   struct{ De string }
	}
	if err := json.Unmarshal([]byte(rejects[len(rejects)/8]), &reject); err != nil {
		t.Fatal(err)
	}
	source := folder.Lines("train.de")[reject.ID]
	if reject.Stage == "" || reject.Reason == "" || !strings.HasSuffix(reject.Origin, "train.en:"+strconv.Itoa(reject.ID+1)) || number(reject.Row.De) != number(source) {
		t.Errorf("%+v does not lead back to %q", reject, source)
	}
}

func number(sentence string) string {
	return strings.Map(func(r rune) rune {
		if r < '0' || r > '9' {
			return -1
		}
		return r
	}, sentence)
}

// probe is a stage that calls a function for each batch.
func probe(visit func(context.Context, *pipeline.Batch) error) pipeline.Spec {
	return pipeline.NewStage(pipeline.Doc{Name: "probe"}, struct{}{}, func(struct{}, *pipeline.Setup) (pipeline.Stage, error) {
		return pipeline.Map{Start: func() (pipeline.Process, error) { return visit, nil }}, nil
	})
}

func TestAChangeRedoesOnlyWhatFollows(t *testing.T) {
	folder := shardedFolder(t)
	var rows atomic.Int64
	folder.Catalogue = append(folder.Catalogue, probe(func(_ context.Context, b *pipeline.Batch) error {
		rows.Add(int64(b.Len()))
		return nil
	}))
	text := strings.Replace(everyKindOfStep, "  - bpe:", "  - probe:\n  - bpe:", 1)
	first := folder.Run(text)
	codes := folder.Read("out/codes")
	if rows.Swap(0) != first.Written {
		t.Fatal("the probe did not see every row once")
	}
	if again := folder.Run(text); again.TasksRun != 0 || again.Written != first.Written {
		t.Errorf("a second run did %d tasks and reports %d rows", again.TasksRun, again.Written)
	}
	if folder.Run(text, "merges=30"); rows.Load() != 0 || folder.Read("out/codes") == codes {
		t.Errorf("after a change of merges, %d rows went through an earlier stage again, or the codes are stale", rows.Load())
	}
	if folder.Run(strings.Replace(text, "seed: 7", "seed: 8", 1)); rows.Load() == 0 {
		t.Error("a change of seed redid nothing")
	}
}

func TestASmallInputUsesEveryWorker(t *testing.T) {
	de, _ := sentences(1, 2000)
	folder := newFolder(t, map[string]string{"de": de})
	folder.Options.Workers = 4
	// No batch can finish until four are at work.
	var arrived atomic.Int32
	together := make(chan struct{})
	folder.Catalogue = append(folder.Catalogue, probe(func(context.Context, *pipeline.Batch) error {
		if arrived.Add(1) == 4 {
			close(together)
		}
		<-together
		return nil
	}))
	folder.Run("{read: [text: {files: {de: de}}], stages: [probe], write: [text: {dir: out}]}")
	if folder.Read("out/train.de") != de {
		t.Error("the rows lost their order")
	}
}

func TestLearnersSeeTrainAlone(t *testing.T) {
	folder := newFolder(t, map[string]string{"train": "mud mud mug mug\n", "valid": strings.Repeat("zip ", 50) + "\n"})
	folder.Run(`
read: [text: {files: {en: train}}, text: {files: {en: valid}, split: valid}]
stages: [length: {columns: en, max: 10}, bpe: {columns: en, save: codes}]
write: [text: {dir: out}]`)
	if strings.Contains(folder.Read("codes"), "z") || !strings.HasPrefix(folder.Read("out/valid.en"), "z@@ i@@ p z@@") {
		t.Errorf("codes %q, valid %q", folder.Read("codes"), folder.Read("out/valid.en"))
	}
}

func TestLaterFlowsReadEarlierOnes(t *testing.T) {
	folder := newFolder(t, map[string]string{"a.en": "One\nTwo\n", "b.de": "Drei\n"})
	text := `
vars: {out: out}
read: [text: {files: {en: a.en}}, text: {files: {de: b.de}, split: valid, origin: b}]
write: [parquet: {dir: $out/first}]
---
read: [parquet: {dir: $out/first}]
stages: [lowercase: {columns: en}]
write: [jsonl: {dir: $out/second}]`
	folder.Run(text)
	want := []string{`{"id":0,"split":"train","en":"one","de":null,"origin":null}`, `{"id":1,"split":"train","en":"two","de":null,"origin":null}`}
	if got := folder.Lines("out/second/train.jsonl"); !slices.Equal(got, want) || !strings.Contains(folder.Read("out/second/valid.jsonl"), `"de":"Drei","origin":"b"`) {
		t.Errorf("got %q and %q", got, folder.Read("out/second/valid.jsonl"))
	}
	folder.Write("a.en", "Six\n")
	if folder.Run(text); !strings.Contains(folder.Read("out/second/train.jsonl"), "six") {
		t.Error("the second flow did not follow the first")
	}
	if _, err := folder.Try(strings.Replace(text, "columns: en", "columns: eng", 1)); !isFinding(err, `pipeline.yaml:7:31: there is no column "eng" here; did you mean "en"?`) {
		t.Errorf("got %v", err)
	}
}

func TestAReaderCanBeListedManyTimes(t *testing.T) {
	folder := newFolder(t, map[string]string{"in.en": "moss\n"})
	folder.Options.Workers = 8
	record := folder.Run("read: [" + strings.Repeat("text: {files: {en: in.en}},", 8) + "]\n" + writes)
	if got := folder.Read("out/train.en"); got != strings.Repeat("moss\n", 8) || record.TasksReused > 0 {
		t.Errorf("got %q, with %d tasks shared", got, record.TasksReused)
	}
}

func TestTheRecordFollowsASeedThatNoStageUses(t *testing.T) {
	folder := newFolder(t, map[string]string{"in.en": "moss\n"})
	if folder.Run(reads + writes); folder.Run(reads+writes+"seed: 5").Seed != 5 {
		t.Error("the record has the earlier run's seed")
	}
}

func TestStandardInputIsSpooled(t *testing.T) {
	folder := newFolder(t, nil)
	for _, input := range []string{"b\na\nb\n", "c\n"} {
		folder.Options.Stdin = strings.NewReader(input)
		folder.Run(`{read: [text: {files: {en: "-"}}], stages: [dedup], write: [text: {dir: out}]}`)
		if got := folder.Read("out/train.en"); got != strings.TrimSuffix(input, "b\n") {
			t.Errorf("got %q of %q", got, input)
		}
	}
}

func TestRejectsNameStandardInput(t *testing.T) {
	folder := newFolder(t, nil)
	folder.Options.Stdin = strings.NewReader("moss\n\n")
	folder.Run(`{read: [text: {files: {en: "-"}}], stages: [empty: {columns: en}], write: [text: {dir: out}]}`)
	if got := folder.Read(".corpus/rejects/flow-1.jsonl"); !strings.Contains(got, `"origin":"standard input:2"`) {
		t.Errorf("got %s", got)
	}
}

func TestAStageThatPanicsFailsTheRun(t *testing.T) {
	folder := shardedFolder(t)
	folder.Catalogue = append(folder.Catalogue, probe(func(_ context.Context, b *pipeline.Batch) error {
		if b.IDs()[0] > 1000 {
			panic("out of tea")
		}
		return nil
	}))
	_ = folder.Fail("{read: [text: {files: {de: train.de}}], stages: [probe], write: [text: {dir: out}]}", "out of tea")
	if folder.Has("out") || !strings.Contains(folder.Read(".corpus/run.json"), `"status": "failed"`) {
		t.Error("the failed run looks finished")
	}
}
