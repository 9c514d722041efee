package tibetan_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/corpus/corpus/internal/testkit"
	"github.com/corpus/corpus/tibetan"
)

func sharedRows(t testing.TB, name string) [][]string {
	t.Helper()
	var rows [][]string
	for _, line := range testkit.Lines(t, testkit.Shared(t, "data/bo/"+name)) {
		rows = append(rows, strings.Split(line, "\t"))
	}
	return rows
}

func requireShare(t *testing.T, what string, good, all int, percent float64) {
	t.Helper()
	share := 100 * float64(good) / float64(all)
	t.Logf("%s: %d of %d, %.2f%%", what, good, all, share)
	if all == 0 || share < percent {
		t.Errorf("%s is under %.1f%%", what, percent)
	}
}

// goldFamily returns the family that a CoNLL-U lemma names. The annotators give each family one lemma.
func goldFamily(lemma string) (tibetan.Family, bool) {
	head, class, _ := strings.Cut(lemma, "་√")
	family, ok := map[string]tibetan.Family{
		"གྱི": tibetan.Genitive, "གྱིས": tibetan.Agentive, "དུ": tibetan.LaDon, "འང": tibetan.Ornament, "ཏེ": tibetan.Continuative,
		"འོ": tibetan.Final, "འམ": tibetan.Question, "ཅིང": tibetan.Cing, "ཅེས": tibetan.Ces,
	}[head]
	return family, ok && (class == "case" || class == "cv" || class == "cl")
}

func TestGoldParticlesAgreeWithTheTable(t *testing.T) {
	var all, accepted, written, chosen int
	before := ""
	for _, row := range sharedRows(t, "tagged.conllu.gz") {
		if len(row) < 6 {
			before = ""
			continue
		}
		text := tibetan.Normalize(row[1])
		family, isParticle := goldFamily(row[2])
		if row[5] == "Mood=Qot" {
			family, isParticle = tibetan.Ces, true
		}
		start, end := tibetan.NextSyllable(text, 0)
		form, spelt := tibetan.ParseForm(text[start:end])
		if ending := tibetan.EndingOf(before); isParticle && spelt && strings.HasSuffix(before, tibetan.Tsek) && ending.Known() {
			all++
			accepted += count(family.Accepted(ending).Has(form))
			chosen += count(family.Choices(ending).Has(form))
			written += count(family.After(ending) == form)
		}
		before += text
	}
	requireShare(t, "accepted", accepted, all, 99.1)
	requireShare(t, "the form written, or its unjoined equivalent", chosen, all, 98.5)
	t.Logf("the form written, if ཡང for འང counts as a miss: %d", written)
}

func count(b bool) int {
	if b {
		return 1
	}
	return 0
}

func TestDaDragWordsTakeTheirMajorityForm(t *testing.T) {
	columns := []string{"ཏུ", "ཀྱང", "ཅིང", "ཅིག", "ཅེས", "ཏོ", "ཏམ"}
	for _, row := range sharedRows(t, "da-drag.tsv")[1:] {
		for i, spelling := range columns {
			var daDrag, regular int
			if _, err := fmt.Sscanf(row[i+1], "%d/%d", &daDrag, &regular); err != nil {
				t.Fatal(err)
			}
			form, _ := tibetan.ParseForm(spelling)
			if got := form.Family().After(tibetan.EndingOf(row[0])); daDrag != regular && (got == form) != (daDrag > regular) {
				t.Errorf("%s takes %s, but %s has %s", row[0], got, spelling, row[i+1])
			}
		}
	}
}

func TestWylieOfTheGlossary(t *testing.T) {
	rows := sharedRows(t, "glossary.tsv")[1:]
	var script, wylie int
	for _, row := range rows {
		got, _ := tibetan.FromWylie(row[2])
		script += count(got == row[0])
		wylie += count(tibetan.ToWylie(row[0]) == row[2])
		if got != row[0] {
			t.Logf("%s gives %s, not %s", row[2], got, row[0])
		}
	}
	requireShare(t, "Wylie to script", script, len(rows), 99)
	requireShare(t, "script to the glossary's own Wylie", wylie, len(rows), 98)
}

func TestRealTextSurvivesWylie(t *testing.T) {
	rows, escaped := sharedRows(t, "parallel-noisy.tsv.gz"), 0
	for _, row := range rows {
		wylie := tibetan.ToWylie(row[0])
		if back, err := tibetan.FromWylie(wylie); err != nil || back != tibetan.Normalize(row[0]) {
			t.Fatalf("%s became %s and then %s (%v)", row[0], wylie, back, err)
		}
		escaped += count(strings.Contains(wylie, `\u`))
	}
	requireShare(t, "lines with no escape", len(rows)-escaped, len(rows), 99)
}
