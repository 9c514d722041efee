package referee

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/corpus/corpus/internal/format/conllu"
	"github.com/corpus/corpus/internal/lang/tagger"
	"github.com/corpus/corpus/internal/nn/tensor"
	"github.com/corpus/corpus/internal/nn/tensor/tensortest"
)

func tiny(t *testing.T) []tagger.Sentence {
	t.Helper()
	blocks, err := conllu.ReadFile("../tagger/testdata/tiny.conllu")
	if err != nil {
		t.Fatal(err)
	}
	sentences, err := tagger.FromCoNLLU(blocks, "tiny")
	if err != nil {
		t.Fatal(err)
	}
	return sentences
}

func spelt(sentence tagger.Sentence) string {
	text, _ := sentence.Spell(nil, nil, false)
	return string(text)
}

func TestAnUneditedDraftIsSpeltAsBefore(t *testing.T) {
	for _, sentence := range tiny(t) {
		if got := spelt(draftOf(sentence).finish()); got != spelt(sentence) {
			t.Errorf("got %s, want %s", got, spelt(sentence))
		}
	}
}

func TestPlantedFaultsLeaveTheParticlesAgreeing(t *testing.T) {
	sentence, random := tiny(t)[3], rand.New(rand.NewPCG(1, 2)) // བྱ་ནམ་མཁར་འཕུར་རོ།
	for fault, want := range map[Fault][]string{
		MissingCase:        {"བྱ་ནམ་མཁའ་འཕུར་རོ།"},
		MissingConstituent: {"བྱ་ནམ་མཁར་རོ།", "བྱར་འཕུར་རོ།"},
		WrongCase:          {"བྱ་ནམ་མཁའ་དང་འཕུར་རོ།", "བྱ་ནམ་མཁའ་ནས་འཕུར་རོ།", "བྱ་ནམ་མཁའ་ལས་འཕུར་རོ།", "བྱ་ནམ་མཁའི་འཕུར་རོ།", "བྱ་ནམ་མཁས་འཕུར་རོ།"},
	} {
		var got []string
		for range 100 {
			planted, _ := Plant(sentence, fault, random)
			got = append(got, spelt(planted))
		}
		slices.Sort(got)
		if got = slices.Compact(got); !slices.Equal(got, want) {
			t.Errorf("%v: got %q, want %q", fault, got, want)
		}
	}
}

func TestPlantingAlwaysChangesTheText(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, sentence := range slices.Repeat(tiny(t), 20) {
		for fault := ParticleForm; fault <= WordOrder; fault++ {
			if planted, _ := Plant(sentence, fault, random); planted == nil || spelt(planted) == spelt(sentence) {
				t.Fatalf("%v in %s gives %q", fault, spelt(sentence), spelt(planted))
			}
		}
	}
}

func TestLossGradientMatchesFiniteDifferences(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	set, _ := tagger.NewTrainingSet(tiny(t), nil)
	d := faultBatch{TrainingBatch: set.NewTrainingBatch(random), random: random}
	for i, sentence := range set.Sentences[:4] {
		d.add(i, sentence)
	}
	scores := tensor.New(d.Positions(), slices.Max(d.Labels)+1+extraColumns)
	tensor.FillUniform(scores.Data, 1, random)
	grad := tensor.New(scores.Rows, scores.Cols)
	loss := func() float64 {
		grad.CopyFrom(scores)
		return d.loss(grad)
	}
	loss()
	if err := tensortest.CheckGradient(loss, scores.Data, slices.Clone(grad.Data), 0.01); err != nil {
		t.Error(err)
	}
}

func TestATrainedRefereeFindsFaultsInItsOwnTreebank(t *testing.T) {
	set, _ := tagger.NewTrainingSet(tiny(t), nil)
	base, _ := tagger.Train(t.Context(), set, 2, 1, func(float64) {})
	trained, _ := Train(t.Context(), set, base, DefaultEpochs, 1, func(float64) {})
	model, err := Load(trained.File())
	if err != nil {
		t.Fatal(err)
	}
	var trial Trial
	trial.Run(model.NewReferee(), slices.Repeat(set.Sentences, 40), 200, rand.New(rand.NewPCG(9, 9)))
	if sentences, _, exact := trial.Accuracy(); sentences != 200 || exact < 0.9 || trial.Flagged > 0 || trial.Caught < trial.Planted*8/10 {
		t.Errorf("the trial gave %+v", trial)
	}
}
