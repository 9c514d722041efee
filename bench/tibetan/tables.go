package main

import (
	"fmt"
	"math"

	"github.com/corpus/corpus/internal/referee"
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

var confidences = [...]float64{referee.DefaultConfidence, 0.9}

// trials holds the referee's results at each of confidences.
type trials [len(confidences)]referee.Trial

func printTrials(across, within *trials) {
	tests := []struct {
		name string
		*trials
	}{{"across works", across}, {"within works", within}}

	fmt.Println("\n| test text | gold units flagged | planted forms caught |\n|---|---|---|")
	for _, test := range tests {
		t := test.trials[0]
		fmt.Printf("| %s | %.2f%% of %d | %.2f%% of %d |\n", test.name, percent(t.Flagged, t.Units), t.Units, percent(t.Caught, t.Planted), t.Planted)
	}

	fmt.Println("\n| test text | confidence | sentences | accuracy | exact verdict | sound ones passed |" +
		" `missing_case` | `wrong_case` | `missing_constituent` | `word_order` | macro F1 |\n|---|---|---|---|---|---|---|---|---|---|---|")
	for _, test := range tests {
		for i, t := range test.trials {
			sentences, binary, exact := t.Accuracy()
			sound := t.Matches(referee.OK)
			fmt.Printf("| %s | %g | %d | %.1f%% | %.1f%% | %.1f%% |", test.name, confidences[i], sentences, 100*binary, 100*exact, percent(sound.Right, sound.Gold))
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
