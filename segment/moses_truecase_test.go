package segment

import (
	"strings"
	"testing"
)

func parseCasings(t testing.TB, file string) *TruecaseModel {
	t.Helper()
	model, err := ReadTruecaseModel(strings.NewReader(file))
	if err != nil {
		t.Fatal(err)
	}
	return model
}

// learnCasings counts each shard apart, merges the counts and returns the model file.
func learnCasings(t testing.TB, m *Moses, shards ...string) string {
	t.Helper()
	var total TruecaseCounts
	for _, shard := range shards {
		var counts TruecaseCounts
		for line := range strings.SplitSeq(shard, "\n") {
			m.CountCasings(&counts, []byte(line))
		}
		stored, _ := counts.MarshalBinary()
		if err := total.MergeBinary(stored); err != nil {
			t.Fatal(err)
		}
	}
	var file strings.Builder
	if err := total.WriteModel(&file); err != nil {
		t.Fatal(err)
	}
	return file.String()
}

func TestTruecase(t *testing.T) {
	const file = "the (9/10) The (1)\nParis (3/3)\niPhone (2/2)\n"
	for _, saved := range []string{file, "\uFEFF" + strings.ReplaceAll(strings.TrimSpace(file), "\n", "\r\n\r\n")} {
		model := parseCasings(t, saved)
		checkMoses(t, MosesOptions{}, func(m *Moses, dst, line []byte) []byte { return m.AppendTruecased(dst, line, model) }, []mosesCase{
			{"", "The The THE paris Oslo . &quot; The IPHONE", "the The the Paris Oslo . &quot; the iPhone"},
			{"", "  The|DT\u3000paris|<n>|x  ", "the|DT Paris|<n>| x"},
			{"", "<p> The <b>paris</b>", "<p> the<b> Paris</b>"},
			{"", "a<paris >b", "a<paris > b"},
			{"", " ", ""},
		})
	}
}

func TestTruecaserLearnsTheSameFromAnyShards(t *testing.T) {
	m := newMoses(t, MosesOptions{Protect: []string{`\{\w+\}`}})
	a, b := "&quot; First US . Then us {X}", "Now <i> Us Us ! ( Us"
	const want = "Us (3/5) us (1) US (1)\n"
	for _, shards := range [][]string{{a, b}, {b, a}, {a + "\n" + b}} {
		if got := learnCasings(t, m, shards...); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestATiedCasingIsSmall(t *testing.T) {
	if got := learnCasings(t, newMoses(t, MosesOptions{}), "x May may MAY"); got != "may (1/3) May (1) MAY (1)\n" {
		t.Errorf("got %q", got)
	}
}

func TestAnotherKindOfFileIsNoTruecaseModel(t *testing.T) {
	if _, err := ReadTruecaseModel(strings.NewReader("the (1/1)\nt h\n")); err == nil || !strings.Contains(err.Error(), "line 2") {
		t.Errorf("got %v", err)
	}
}

func FuzzALearntTruecaseModelLoads(f *testing.F) {
	f.Add("x \uFEFF \uFEFFA")
	f.Add("x (1/1) İ a|<b c> \x00 \xff")
	m := newMoses(f, MosesOptions{})
	f.Fuzz(func(t *testing.T, text string) {
		var counts TruecaseCounts
		m.CountCasings(&counts, []byte(text))
		model := parseCasings(t, learnCasings(t, m, strings.ReplaceAll(text, "\n", " ")))
		for word := range counts.words.All() {
			if id, ok := model.forms.Find(word); !ok || !model.entries[id].seen {
				t.Errorf("the model lost %q", word)
			}
		}
		_, _ = ReadTruecaseModel(strings.NewReader(text)) // must not panic
	})
}
