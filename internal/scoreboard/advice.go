package scoreboard

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/corpus/corpus/score"
	"github.com/corpus/corpus/tibetan"
)

// Warnings names the common mistakes that make a score meaningless, as far as the first lines show them.
func (p Plan) Warnings() []string {
	var warnings []string
	reference := p.Set.References[0]
	chinese := share(reference, func(s string) bool { return strings.ContainsFunc(s, isHan) }) > 0.5
	isTibetan := share(reference, func(s string) bool { return strings.ContainsFunc(s, tibetan.IsLetter) }) > 0.5
	for _, metric := range p.Metrics {
		switch metric := metric.(type) {
		case score.BLEU:
			switch {
			case cmp.Or(metric.Tokenizer, score.Tokenize13a) != score.Tokenize13a:
			case chinese:
				warnings = append(warnings, "the reference has Chinese characters, which 13a does not cut; use --tokenize zh or char")
			case isTibetan:
				warnings = append(warnings, "the reference is in Tibetan, which 13a does not cut; use --tokenize bo")
			}
		case score.TER:
			if chinese && !metric.Asian {
				warnings = append(warnings, "the reference has Chinese characters, but TER counts the words between spaces; use --ter-asian")
			}
		}
	}
	for _, system := range p.Systems {
		for _, sign := range []func(string) bool{
			func(s string) bool { return strings.Contains(s, "@@ ") },
			func(s string) bool { return strings.HasSuffix(s, " .") },
		} {
			if share(system.Hypotheses, sign) > share(reference, sign)+0.25 {
				warnings = append(warnings, fmt.Sprintf("%s seems still to be cut into tokens or subwords, unlike the reference", system.Name))
			}
		}
	}
	return slices.Compact(warnings)
}

func isHan(c rune) bool { return c > unicode.MaxLatin1 && unicode.Is(unicode.Han, c) }

func share(texts []string, has func(string) bool) float64 {
	texts = texts[:min(len(texts), 100)]
	count := 0
	for _, text := range texts {
		if has(text) {
			count++
		}
	}
	return float64(count) / float64(len(texts))
}
