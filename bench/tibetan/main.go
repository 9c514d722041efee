// Command tibetan measures the tagger and the referee on text that they have
// not seen, and prints the tables of docs/tagger.md. Run it from the
// repository's root. It trains every model afresh, which takes some minutes.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"

	"github.com/corpus/corpus/internal/conllu"
	"github.com/corpus/corpus/internal/referee"
	"github.com/corpus/corpus/internal/tagger"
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

	fmt.Println("| test text | word F1 | POS F1 | case F1 | unseen words | longest match | botok |\n|---|---|---|---|---|---|---|")
	var mean row
	var across, within trials
	var beginnings, continuations []tagger.Sentence
	for i, test := range works {
		var train []tagger.Sentence
		for _, other := range slices.Delete(slices.Clone(works), i, i+1) {
			train = append(train, other.sentences...)
		}
		figures, err := e.fold(train, test.tenths(0, 9), &across, trialSize*(i+1)/len(works))
		if err != nil {
			return err
		}
		figures.print(test.name)
		for j, figure := range figures {
			mean[j] += figure / float64(len(works))
		}
		beginnings, continuations = append(beginnings, test.tenths(0, 8)...), append(continuations, test.tenths(8, 9)...)
	}
	mean.print("**mean across works**")
	figures, err := e.fold(beginnings, continuations, &within, trialSize)
	if err != nil {
		return err
	}
	figures.print("within works")
	if e.refereeEpochs > 0 {
		printTrials(&across, &within)
	}
	return nil
}

func (e *evaluation) wordList() string { return filepath.Join(e.data, "wordlist.tsv.gz") }

// fold trains and tests once, and brings the referee's trials up to so many sentences.
func (e *evaluation) fold(train, test []tagger.Sentence, t *trials, sentences int) (row, error) {
	course, err := tagger.NewCourse(train, e.listed)
	if err != nil {
		return row{}, err
	}
	model, err := tagger.Train(context.Background(), course, e.epochs, seed, func(float64) {})
	if err != nil {
		return row{}, err
	}
	if e.refereeEpochs > 0 {
		trained, err := referee.Train(context.Background(), course, model, e.refereeEpochs, seed, func(float64) {})
		if err != nil {
			return row{}, err
		}
		judge := trained.NewReferee()
		for i, confidence := range confidences {
			judge.Confidence = confidence
			t[i].Run(judge, test, sentences, rand.New(rand.NewPCG(seed, 0)))
		}
	}
	return e.compare(model, train, test)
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
