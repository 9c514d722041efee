package pipeline_test

import (
	"context"
	"errors"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/corpus/corpus/internal/flowtest"
	"github.com/corpus/corpus/internal/testkit"
	"github.com/corpus/corpus/pipeline"
)

const severalPasses = `
vars: {last: 2000, merges: 20}
workdir: work
read: [text: {files: {de: train.de, en: train.en}}]
stages:
  - probe:
  - length: {columns: [de, en], max: 10}
  - dedup: {columns: de}
  - shuffle:
  - sample: {rows: $last}
  - cipher: {columns: de, keys: [1, 2]}
  - bpe: {columns: [de, de1, de2, en], merges: $merges}
  - vocab: {columns: en}
write: [jsonl: {dir: out}]
`

func probedFolder(t *testing.T) (folder *flowtest.Folder, probed *atomic.Int64) {
	folder, probed = shardedFolder(t), new(atomic.Int64)
	de, en := sentences(1, 3000)
	folder.Write("train.de", de)
	folder.Write("train.en", en)
	folder.Catalogue = append(folder.Catalogue, probe(func(_ context.Context, b *pipeline.Batch) error {
		probed.Add(int64(b.Len()))
		return nil
	}))
	return folder, probed
}

func TestTheCacheKeepsOneSmallCopyOfTheRows(t *testing.T) {
	folder, probed := probedFolder(t)
	folder.Run(severalPasses)
	var kept int
	for name, content := range testkit.Snapshot(t, filepath.Join(folder.Path, "work/cache")) {
		if strings.Contains(name, "rows-") || strings.HasSuffix(name, "runs") {
			kept += len(content)
		}
	}
	if input := len(folder.Read("train.de") + folder.Read("train.en")); kept == 0 || kept > input*6/10 {
		t.Errorf("the cache has %d bytes of rows, for %d of input", kept, input)
	}
	probed.Store(0)
	record := folder.Run(severalPasses, "merges=10")
	if probed.Load() != 0 {
		t.Errorf("after a change of merges, %d rows went through the first stage again", probed.Load())
	}
	wantAsIfRunHere(t, folder, record, severalPasses, "merges=10")
}

func TestARunThatFailsWhileRowsAreCompressedResumes(t *testing.T) {
	folder, probed := probedFolder(t)
	folder.Options.Workers = 3
	var mended atomic.Bool
	folder.Catalogue[len(folder.Catalogue)-1] = probe(func(_ context.Context, b *pipeline.Batch) error {
		if !b.Has("de1") {
			probed.Add(int64(b.Len()))
		} else if !mended.Load() {
			return errors.New("not yet")
		}
		return nil
	})
	flow := strings.Replace(severalPasses, "  - vocab:", "  - probe:\n  - vocab:", 1)
	_ = folder.Fail(flow, "not yet")
	mended.Store(true)
	record := folder.Run(flow)
	if probed.Load() != 3000 {
		t.Errorf("%d rows went through the first stage in both runs", probed.Load())
	}
	wantAsIfRunHere(t, folder, record, flow)
}

func TestEvictedRowsAreMadeAgainWhenTheyAreNeeded(t *testing.T) {
	original, probed := probedFolder(t)
	original.Run(severalPasses)
	folder := copyOf(t, original) // Rejects name their file, so those that are made again differ from the first.
	probed.Store(0)
	record := folder.Run(severalPasses, "last=1500")
	if probed.Load() != 3000 || record.Written != 1500 {
		t.Errorf("%d rows went through the first stage, and %d were written", probed.Load(), record.Written)
	}
	wantAsIfRunHere(t, folder, record, severalPasses, "last=1500")
}

func TestASpreadRunFollowsOneThatEvictedRows(t *testing.T) {
	testkit.SkipIfShort(t)
	folder, _ := probedFolder(t)
	flow := strings.Replace(severalPasses, "  - dedup: {columns: de}\n  - shuffle:\n", "", 1)
	want := localOutputs(t, folder, flow, "merges=10")
	folder.Run(flow)
	s := newScheduler(t, folder, flow)
	s.set = map[string]string{"merges": "10"}
	s.runUntil("")
	wantSame(t, outputs(t, folder), want)
}
