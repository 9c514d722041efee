package main

import (
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/corpus/corpus/internal/lang/referee"
)

// row holds the figures for one test text, in the order of the table's columns.
type row [6]float64

func (r row) print(name string) {
	fmt.Printf("| %s |", name)
	for _, figure := range r {
		if math.IsNaN(figure) {
			fmt.Print(" |")
		} else {
			fmt.Printf(" %.3f |", figure)
		}
	}
	fmt.Println()
}

func (e *evaluation) printSegmenters(across []*fold, within *fold) error {
	fmt.Println("| test text | word F1 | POS F1 | case F1 | unseen words | longest match | botok |\n|---|---|---|---|---|---|---|")
	var mean row
	for _, f := range across {
		figures, err := e.compare(f)
		if err != nil {
			return err
		}
		figures.print(f.name)
		for i, figure := range figures {
			mean[i] += figure / float64(len(across))
		}
	}
	mean.print("**mean across works**")
	figures, err := e.compare(within)
	if err == nil {
		figures.print(within.name)
	}
	return err
}

var confidences = [...]float64{referee.DefaultConfidence, 0.9}

// trials holds the referee's results at each of confidences.
type trials [len(confidences)]referee.Trial

// runTrials draws an equal share of the sentences from each fold.
func runTrials(folds []*fold) *trials {
	var t trials
	for i, f := range folds {
		judge := f.referee.NewReferee()
		for j, confidence := range confidences {
			judge.Confidence = confidence
			t[j].Run(judge, f.test, trialSize*(i+1)/len(folds), rand.New(rand.NewPCG(seed, 0)))
		}
	}
	return &t
}

func printTrials(across, within *trials) {
	tests := []struct {
		name string
		*trials
	}{{"across works", across}, {"within works", within}}

	fmt.Println("\n| test text | gold units flagged | planted forms caught |\n|---|---|---|")
	for _, test := range tests {
		t := test.trials[0]
		fmt.Printf(
			"| %s | %.2f%% of %d | %.2f%% of %d |\n",
			test.name,
			percent(t.Flagged, t.Units),
			t.Units,
			percent(t.Caught, t.Planted),
			t.Planted,
		)
	}

	fmt.Println("\n| test text | confidence | sentences | accuracy | exact verdict | sound ones passed |" +
		" `missing_case` | `wrong_case` | `missing_constituent` | `word_order` | macro F1 |\n|---|---|---|---|---|---|---|---|---|---|---|")
	for _, test := range tests {
		for i, t := range test.trials {
			sentences, binary, exact := t.Accuracy()
			sound := t.Matches(referee.OK)
			fmt.Printf(
				"| %s | %g | %d | %.1f%% | %.1f%% | %.1f%% |",
				test.name,
				confidences[i],
				sentences,
				100*binary,
				100*exact,
				percent(sound.Right, sound.Gold),
			)
			var sum, kinds float64
			for fault := referee.MissingCase; fault <= referee.WordOrder; fault++ {
				f1 := 100 * t.Matches(fault).F1()
				fmt.Printf(" %.1f |", f1)
				sum, kinds = sum+f1, kinds+1
			}
			fmt.Printf(" %.1f |\n", sum/kinds)
		}
	}
}

func percent(part, whole int) float64 { return 100 * float64(part) / float64(whole) }
