// Command tibetan measures the tagger and the referee on text that they have
// not seen, and prints the tables of docs/guides/tagger.md. Run it from the
// repository's root. It trains every model afresh, which takes some minutes.
package main

import (
	"context"
	"flag"
	"log"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/corpus/corpus/internal/format/conllu"
	"github.com/corpus/corpus/internal/lang/referee"
	"github.com/corpus/corpus/internal/lang/tagger"
)

const (
	seed      = 1
	trialSize = 1000
)

// work is one text of the gold corpus.
type work struct {
	name      string
	sentences []tagger.Sentence
}

// tenths returns a part of the work. Settings were chosen on the last tenth,
// which is therefore never scored.
func (w work) tenths(from, to int) []tagger.Sentence {
	return w.sentences[len(w.sentences)*from/10 : len(w.sentences)*to/10]
}

type evaluation struct {
	data, python          string
	withList              bool
	epochs, refereeEpochs int
	listed                []string
}

func main() {
	log.SetFlags(0)
	var e evaluation
	flag.StringVar(&e.data, "data", "../shared/data/bo", "the folder with tagged.conllu.gz and wordlist.tsv.gz")
	flag.StringVar(&e.python, "python", "", "a Python that has botok 1.1.7; without one, botok is left out")
	flag.BoolVar(&e.withList, "words", false, "also train on wordlist.tsv.gz, as with corpus learn tibetan --words")
	flag.IntVar(&e.epochs, "epochs", tagger.DefaultEpochs, "the tagger's passes")
	flag.IntVar(&e.refereeEpochs, "referee-epochs", referee.DefaultEpochs, "the referee's passes; 0 leaves it out")
	flag.Parse()
	if err := e.run(); err != nil {
		log.Fatal(err)
	}
}

func (e *evaluation) run() error {
	works, err := readWorks(filepath.Join(e.data, "tagged.conllu.gz"))
	if err != nil {
		return err
	}
	if e.withList {
		if e.listed, err = readWordList(e.wordList()); err != nil {
			return err
		}
	}

	folds := foldsOf(works)
	var training errgroup.Group
	for _, f := range folds {
		training.Go(func() error { return e.train(f) })
	}
	if err := training.Wait(); err != nil {
		return err
	}
	across, within := folds[:len(works)], folds[len(works):]
	if err := e.printSegmenters(across, within[0]); err != nil {
		return err
	}
	if e.refereeEpochs > 0 {
		printTrials(runTrials(across), runTrials(within))
	}
	return nil
}

func (e *evaluation) wordList() string { return filepath.Join(e.data, "wordlist.tsv.gz") }

// fold is one division into training and test text, with the models that it gives.
type fold struct {
	name        string
	train, test []tagger.Sentence
	tagger      *tagger.Model
	referee     *referee.Model
}

// foldsOf leaves out each work in turn. The last fold tests within the works.
func foldsOf(works []work) []*fold {
	var folds []*fold
	within := &fold{name: "within works"}
	for i, w := range works {
		across := &fold{name: w.name, test: w.tenths(0, 9)}
		for _, other := range slices.Concat(works[:i], works[i+1:]) {
			across.train = append(across.train, other.sentences...)
		}
		folds = append(folds, across)
		within.train, within.test = append(within.train, w.tenths(0, 8)...), append(within.test, w.tenths(8, 9)...)
	}
	return append(folds, within)
}

func (e *evaluation) train(f *fold) error {
	set, err := tagger.NewTrainingSet(f.train, e.listed)
	if err != nil {
		return err
	}
	ctx, quiet := context.Background(), func(float64) {}
	if f.tagger, err = tagger.Train(ctx, set, e.epochs, seed, quiet); err == nil && e.refereeEpochs > 0 {
		f.referee, err = referee.Train(ctx, set, f.tagger, e.refereeEpochs, seed, quiet)
	}
	return err
}

// readWorks groups the sentences by the part of their sent_id before a colon.
func readWorks(path string) ([]work, error) {
	blocks, err := conllu.ReadFile(path)
	if err != nil {
		return nil, err
	}
	sentences, err := tagger.FromCoNLLU(blocks, path)
	if err != nil {
		return nil, err
	}
	var works []work
	for i, block := range blocks {
		name, _, _ := strings.Cut(block.Comment("sent_id"), ":")
		if len(works) == 0 || works[len(works)-1].name != name {
			works = append(works, work{name: name})
		}
		last := &works[len(works)-1]
		last.sentences = append(last.sentences, sentences[i])
	}
	return works, nil
}
