package compatibility

import (
	"bytes"
	"fmt"
	"io"
	"math"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/corpus/corpus/internal/flowtest"
	"github.com/corpus/corpus/internal/nn/safetensors"
	"github.com/corpus/corpus/internal/nn/transformer"
	"github.com/corpus/corpus/internal/testkit"
	"github.com/corpus/corpus/internal/work/stored"
	"github.com/corpus/corpus/sspa"
	"github.com/corpus/corpus/stages"
)

func apply(t *testing.T, stage, input string, flags ...string) (string, error) {
	return flowtest.Apply(t, stages.Catalogue(), stage, input, flags...)
}

// newerWeights copies a safetensors file, with a newer version under a key of its metadata.
func newerWeights(t *testing.T, name, key string) string {
	t.Helper()
	file, err := safetensors.Decode(testkit.Read(t, filepath.Join("testdata", name)))
	must(t, err)
	if file.Metadata[key] != "1" {
		t.Fatalf("%s has the version %q", name, file.Metadata[key])
	}
	file.Metadata[key] = strconv.Itoa(newer)
	return testkit.Write(t, t.TempDir(), name, string(file.Encode()))
}

func TestAStoredVocabulary(t *testing.T) {
	const sample = "testdata/run-1/out/vocab.json"
	got, err := apply(t, "vocab", "the river .\n", "columns=en", "model="+sample)
	wantText(t, got, err, "2 4 12 7 3\n")

	path := testkit.Write(t, t.TempDir(), "vocab.json", fmt.Sprintf(`{%q: "%d", "tokens": []}`, stored.VersionKey, newer))
	_, err = apply(t, "vocab", "", "model="+path)
	wantRefusal(t, err, path, stored.Vocabulary)
}

func TestAStoredTagger(t *testing.T) {
	const sentence, sample = "རྒྱལ་པོས་བློན་པོ་ལ་གསེར་བྱིན་ནོ།\n", "model=testdata/tagger-1.safetensors"
	got, err := apply(t, "tibetan", sentence, "pos=true", sample)
	wantText(t, got, err, "NOUN ADP:Agn NOUN ADP:All NOUN VERB PART PUNCT\n")
	got, err = apply(t, "referee", sentence, sample)
	wantText(t, got, err, "ok\n")

	path := newerWeights(t, "tagger-1.safetensors", "version")
	for _, stage := range []string{"tibetan", "referee"} {
		_, err = apply(t, stage, sentence, "model="+path)
		wantRefusal(t, err, path, stored.Tagger)
	}
}

// wantStoredLosses checks a form of critic-1, which has learnt the first pair by heart, against the losses that it gave when it was stored.
func wantStoredLosses(t *testing.T, path string) {
	const pairs = "Der Farn wächst im Wald.\tThe fern grows in the forest.\nDas Farn wächst am Fluss.\tThe moss grows by the river.\n"
	printed, err := apply(t, "critic", pairs, "critic="+path, "source=de", "target=en")
	must(t, err)
	var first, second float64
	_, err = fmt.Sscan(printed, &first, &second)
	if err != nil || math.Abs(first-0.0024) > 0.001 || math.Abs(second-1.0007) > 0.001 {
		t.Errorf("the losses are %q", printed)
	}
}

func TestAStoredTorchScriptCritic(t *testing.T) {
	testkit.Models(t)
	wantStoredLosses(t, "testdata/torchscript-1.pt")
}

func TestAStoredCritic(t *testing.T) {
	wantStoredLosses(t, "testdata/critic-1.safetensors")
	path := newerWeights(t, "critic-1.safetensors", "critic_format")
	_, err := sspa.OpenCritic(path, "cpu")
	wantRefusal(t, err, path, stored.Critic)
}

// Training resumes from a checkpoint only on the kind of processor that wrote it, so the sample goes to a bare trainer.
func TestAStoredCheckpoint(t *testing.T) {
	file, err := safetensors.Decode(testkit.Read(t, "testdata/checkpoint-1.safetensors"))
	must(t, err)
	trainer := transformer.NewTrainer(transformer.Shape{Layers: 1, Dim: 8, Heads: 2, Hidden: 16, SourceTokens: 40, TargetTokens: 40},
		[]transformer.Example{{Source: []int32{3, 0}, Target: []int32{3, 0}}}, transformer.Plan{Steps: 300, BatchTokens: 100, Workers: 1})
	must(t, trainer.Resume(file))
	again := trainer.Checkpoint()
	again.Metadata = file.Metadata
	if trainer.Done != 200 || !bytes.Equal(again.Encode(), file.Encode()) {
		t.Errorf("the trainer is at step %d, or its state is not the checkpoint's", trainer.Done)
	}
}

func TestANewerCheckpointIsRefusedAndKept(t *testing.T) {
	options := sspa.DefaultTrainOptions()
	options.Steps, options.Checkpoint = 1, newerWeights(t, "checkpoint-1.safetensors", "critic_format")
	before := testkit.Read(t, options.Checkpoint)
	pairs := func(visit func(source, target []byte)) error {
		visit([]byte("Moos"), []byte("moss"))
		visit([]byte("Farn"), []byte("fern"))
		return nil
	}
	_, err := sspa.TrainCritic(t.Context(), io.Discard, pairs, pairs, options)
	wantRefusal(t, err, options.Checkpoint, stored.Critic)
	if !bytes.Equal(testkit.Read(t, options.Checkpoint), before) {
		t.Error("the checkpoint was changed")
	}
}
