package tagger

import (
	"bytes"
	"context"
	"errors"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/corpus/corpus/internal/format/conllu"
	"github.com/corpus/corpus/internal/nn/safetensors"
	"github.com/corpus/corpus/internal/testkit"
)

func treebank(t *testing.T, text string) []Sentence {
	t.Helper()
	blocks, err := conllu.NewReader(strings.NewReader(text), "tiny").ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	sentences, err := FromCoNLLU(blocks, "tiny")
	if err != nil {
		t.Fatal(err)
	}
	return sentences
}

func tiny(t *testing.T) string { return string(testkit.Read(t, "testdata/tiny.conllu")) }

func trained(t *testing.T, sentences []Sentence, epochs int) []byte {
	t.Helper()
	set, err := NewTrainingSet(sentences, nil)
	if err != nil {
		t.Fatal(err)
	}
	model, err := Train(t.Context(), set, epochs, 1, func(float64) {})
	if err != nil {
		t.Fatal(err)
	}
	return model.File().Encode()
}

func TestASavedModelHasLearntItsTreebank(t *testing.T) {
	sentences := treebank(t, tiny(t))
	model, err := Read(bytes.NewReader(trained(t, sentences, DefaultEpochs)), Load)
	if err != nil {
		t.Fatal(err)
	}
	for _, sentence := range sentences {
		text, gold := sentence.Spell(nil, nil, false)
		if got := model.NewTagger().Tag(nil, text, nil); !slices.Equal(got, gold) {
			t.Errorf("%s: got %v, want %v", text, got, gold)
		}
	}
}

func TestTreebanksWithoutTseksOrSpaceMarksGiveTheSameModel(t *testing.T) {
	bare := strings.NewReplacer("་\t", "\t", "SpaceAfter=No", "_").Replace(tiny(t))
	if !bytes.Equal(trained(t, treebank(t, tiny(t)), 1), trained(t, treebank(t, bare), 1)) {
		t.Error("the models differ")
	}
}

func TestTrainingHidesWhatOnlyItsOwnBlockKnows(t *testing.T) {
	set, _ := NewTrainingSet(treebank(t, tiny(t)), []string{"ལོ་ཙཱ་བ"})
	factOf := func(from source, word string) fact {
		var scan Scan
		scan.Read([]byte(word))
		k := saltWord
		for _, piece := range scan.Pieces {
			k = k.then(piece.key)
		}
		f, _ := from.fact(k)
		return f
	}
	examples := &TrainingBatch{set: set, hidden: 1 << set.blockOf(0)}
	if !factOf(set.lexicon, "རྒྱལ་པོ").isWord() || factOf(examples, "རྒྱལ་པོ").isWord() {
		t.Error("a word of the first sentence must be known to the model, and not to that sentence's batch")
	}
	if !factOf(examples, "ནམ་མཁའ").isWord() || !factOf(examples, "ལོ་ཙཱ་བ").listed {
		t.Error("other sentences' words and listed words must stay known")
	}
}

func TestTrainingStopsWhenCancelled(t *testing.T) {
	set, _ := NewTrainingSet(treebank(t, tiny(t)), nil)
	ctx, cancel := context.WithCancel(t.Context())
	if _, err := Train(ctx, set, 1000, 1, func(float64) { cancel() }); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestWrongModelsAreRefusedWithTheCause(t *testing.T) {
	good := trained(t, treebank(t, tiny(t)), 1)
	edited := func(key, value string) []byte {
		file, _ := safetensors.Decode(good)
		file.Metadata[key] = value
		return file.Encode()
	}
	flipped := slices.Clone(good)
	flipped[len(flipped)/2] ^= 1
	for want, data := range map[string][]byte{
		"not a safetensors file":        []byte("#version: 0.2\na b\n"),
		"truncated":                     good[:len(good)-1],
		"checksum":                      flipped,
		"the weights of something else": edited("format", "pt"),
		"format version 2":              edited("version", "2"),
		"no valid list of tags":         edited("tags", "[]"),
		"do not fit the network":        edited("long_tags", "1"),
		"has shape":                     edited("tagger.shape", `{"features":1,"width":1,"hidden":1,"layers":1,"outputs":1}`),
	} {
		if _, err := Read(bytes.NewReader(data), Load); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestPythonsSafetensorsReadsTheBuiltinFile(t *testing.T) {
	const script = `
import sys, safetensors
with safetensors.safe_open(sys.argv[1], "numpy") as f:
    print(f.metadata()["format"], f.get_tensor("tagger.transitions")[0, 0].item().hex())`
	out, err := exec.Command(testkit.Python(t), "-c", script, filepath.Join("weights", "tibetan.safetensors")).CombinedOutput()
	format, number, _ := strings.Cut(strings.TrimSpace(string(out)), " ")
	value, _ := strconv.ParseFloat(number, 32)
	if err != nil || format != formatName || float32(value) != Builtin().crf.transitions.Data[0] {
		t.Errorf("got %s and %v", out, err)
	}
	if len(builtinFile) >= 8_000_000 {
		t.Errorf("the built-in file has %d bytes", len(builtinFile))
	}
}

func TestWordListsAsPeopleSaveThem(t *testing.T) {
	got, err := ReadWordList(strings.NewReader("form\tpos\nཨ་རུ་ར\tNOUN\n\n2,\"སྨན་པ།\",ཞེས\n"))
	if err != nil || !slices.Equal(got, []string{"ཨ་རུ་ར", "སྨན་པ"}) {
		t.Errorf("got %q and %v", got, err)
	}
}

func TestScoreCountsBoundsAndCaseWithoutPunctuation(t *testing.T) {
	noun, genitive, agentive, mark := Tag{POS: "NOUN"}, Tag{POS: "ADP", Case: "Gen"}, Tag{POS: "ADP", Case: "Agn"}, Tag{POS: "PUNCT"}
	var got Score
	got.Add([]Word{{0, 1, noun}, {1, 2, noun}, {2, 3, agentive}, {3, 4, genitive}, {4, 5, mark}}, []Word{{0, 2, noun}, {2, 3, genitive}, {3, 4, genitive}, {4, 5, mark}})
	if want := (Score{Words: Matches{2, 4, 3}, POS: Matches{2, 4, 3}, Case: Matches{1, 2, 2}}); got != want || got.Words.F1() != 4.0/7 {
		t.Errorf("got %+v", got)
	}
}
