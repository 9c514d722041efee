package pipeline_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/corpus/corpus/internal/flowtest"
	"github.com/corpus/corpus/internal/testkit"
	"github.com/corpus/corpus/pipeline"
	"github.com/corpus/corpus/stages"
)

// everyKindOfStep has parts, maps, rejects, a judge, a sort, added rows, a learner, and joined and sharded outputs.
const everyKindOfStep = `
vars: {merges: 60}
workdir: work
seed: 7
read:
  - text: {files: {de: train.de, en: train.en}, origin: big}
  - text: {files: {de: small.de, en: small.en}, origin: small}
stages:
  - tokenize: {columns: [de, en]}
  - length: {columns: [de, en], max: 11}
  - dedup: {columns: de}
  - split: {valid: 50, test: 0.02}
  - mix: {temperature: 2}
  - shuffle:
  - bpe: {columns: [de, en], merges: $merges, save: out/codes}
write:
  - text: {dir: out/text}
  - parquet: {dir: out/parquet}
`

// sentences returns aligned lines, some of them repeated. Both sides of a pair end in its number.
func sentences(seed uint64, count int) (de, en string) {
	random := rand.New(rand.NewPCG(seed, 0))
	var sides [2]strings.Builder
	for range count {
		number := random.IntN(4 * count)
		words := rand.New(rand.NewPCG(seed, uint64(number)))
		for i := range sides {
			for range 1 + words.IntN(10) {
				fmt.Fprintf(&sides[i], "%c%c%c ", 'a'+words.IntN(6), 'm'+words.IntN(6), 'a'+words.IntN(26))
			}
			fmt.Fprintf(&sides[i], "%d.\n", number)
		}
	}
	return sides[0].String(), sides[1].String()
}

func newFolder(t *testing.T, files map[string]string) *flowtest.Folder {
	return flowtest.New(t, stages.Catalogue(), files)
}

// shardedFolder holds the input of everyKindOfStep, and makes it take many tasks.
func shardedFolder(t *testing.T) *flowtest.Folder {
	pipeline.ShrinkSizes()
	t.Cleanup(pipeline.RestoreSizes)
	files := map[string]string{}
	files["train.de"], files["train.en"] = sentences(1, 6000)
	files["small.de"], files["small.en"] = sentences(2, 300)
	return newFolder(t, files)
}

func outputs(t *testing.T, folder *flowtest.Folder) map[string]string {
	return testkit.Snapshot(t, filepath.Join(folder.Path, "out"))
}

func wantSame(t *testing.T, got, want map[string]string) {
	t.Helper()
	if len(want) == 0 {
		t.Fatal("there is nothing to compare with")
	}
	for name := range maps.Keys(want) {
		if got[name] != want[name] {
			t.Errorf("%s differs", name)
		}
	}
	if len(got) != len(want) {
		t.Errorf("got %d files, want %d", len(got), len(want))
	}
}

func remove(t *testing.T, folder *flowtest.Folder, names ...string) {
	t.Helper()
	for _, name := range names {
		if err := os.RemoveAll(filepath.Join(folder.Path, name)); err != nil {
			t.Fatal(err)
		}
	}
}
