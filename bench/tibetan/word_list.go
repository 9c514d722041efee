package main

import (
	"bytes"
	"slices"
	"strings"

	"github.com/corpus/corpus/internal/format/lines"
	"github.com/corpus/corpus/internal/lang/tagger"
	"github.com/corpus/corpus/tibetan"
)

// quoteSyllables is the length from which an entry that a test text has might have been taken from it.
const quoteSyllables = 4

func readWordList(path string) ([]string, error) {
	text, err := lines.ReadFile(path)
	if err != nil {
		return nil, err
	}
	return tagger.ReadWordList(bytes.NewReader(text))
}

// withoutQuotes drops the long entries that occur in test. A list gathered from the web does not say which texts it read.
func withoutQuotes(listed []string, test []tagger.Sentence) []string {
	seen := map[[quoteSyllables]string]bool{}
	for _, sentence := range test {
		text, _ := sentence.Spell(nil, nil, false)
		for _, run := range syllableRuns(string(text)) {
			seen[run] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(listed), func(entry string) bool {
		return slices.ContainsFunc(syllableRuns(entry), func(run [quoteSyllables]string) bool { return seen[run] })
	})
}

func syllableRuns(text string) (runs [][quoteSyllables]string) {
	syllables := strings.FieldsFunc(text, func(r rune) bool { return !tibetan.IsLetter(r) })
	for i := 0; i+quoteSyllables <= len(syllables); i++ {
		runs = append(runs, [quoteSyllables]string(syllables[i:]))
	}
	return runs
}
