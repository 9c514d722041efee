package main

import (
	"fmt"
	"path/filepath"

	"github.com/corpus/corpus/sspa"
	"github.com/corpus/corpus/terminology"
)

// measurePrealign compares Algorithm 1 with random swaps, on the same pairs and references.
func measurePrealign(data string, critic sspa.Critic, pairs []pair) error {
	terms, err := terminology.Load(filepath.Join(data, "terms.csv"), terminology.Options{})
	if err != nil {
		return err
	}
	medical, err := readTable(filepath.Join(data, "parallel-medical.tsv.gz"))
	if err != nil {
		return err
	}
	const referenceCount = 400
	references := make([]string, referenceCount)
	for i := range references {
		references[i] = medical[i*len(medical)/referenceCount][0]
	}
	fmt.Println("| swaps | pairs with a swappable term | rows added | terms swapped in | mean fall in Eq. 7 |\n|---|---|---|---|---|")
	for _, name := range []string{"descent", "random"} {
		settings := sspa.DefaultPrealignOptions()
		if name == "random" {
			settings.Without = []string{"guidance"}
		}
		prealigner, err := sspa.NewPrealigner(critic, terms, references, settings)
		if err != nil {
			return err
		}
		var out sspa.Prealigned
		swappable, added, fall, used := 0, 0, 0.0, map[*terminology.Term]bool{}
		for i, p := range pairs {
			if prealigner.Align(&out, []byte(p.source), []byte(p.target), uint64(i)) {
				added, fall = added+1, fall+out.Before-out.After
				for _, swap := range out.Swaps {
					used[swap.To] = true
				}
			}
			if out.Before > 0 {
				swappable++
			}
		}
		fmt.Printf("| %s | %d | %d | %d | %.4f |\n", name, swappable, added, len(used), fall/float64(swappable))
	}
	return nil
}
