package segment

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/corpus/corpus/internal/testkit"
)

func mosesGolden(t testing.TB, name string) []string {
	t.Helper()
	return testkit.Lines(t, testkit.Shared(t, "data/zh/golden/"+name))
}

func goldenTruecaser(t testing.TB, name string) func(dst, line []byte) []byte {
	t.Helper()
	model, err := ReadTruecaseModel(bytes.NewReader(testkit.Read(t, testkit.Shared(t, "data/zh/golden/"+name))))
	if err != nil {
		t.Fatal(err)
	}
	m := newMoses(t, MosesOptions{})
	return func(dst, line []byte) []byte { return m.AppendTruecased(dst, line, model) }
}

func TestMosesReproducesTheGoldenFiles(t *testing.T) {
	en, zh := newMoses(t, MosesOptions{Lang: "en"}), newMoses(t, MosesOptions{Lang: "zh"})
	truecase := goldenTruecaser(t, "moses/truecase-model.en")
	check := func(input, output string, rewrite func(dst, line []byte) []byte) {
		t.Run(output, func(t *testing.T) { compareLines(t, mosesGolden(t, input), mosesGolden(t, output), rewrite) })
	}
	for _, split := range []string{"train", "valid"} {
		check("input/"+split+".en", "moses/"+split+".norm.en", en.AppendNormalized)
		check("jieba/"+split+".jieba.zh", "moses/"+split+".norm.zh", zh.AppendNormalized)
	}
	check("edge/edge.en", "edge/edge.norm.en", en.AppendNormalized)
	check("edge/edge.jieba.zh", "edge/edge.norm.zh", zh.AppendNormalized)
	for _, stem := range []string{"moses/train", "moses/valid", "edge/edge"} {
		check(stem+".norm.en", stem+".tok.en", en.AppendTokenized)
		check(stem+".norm.zh", stem+".tok.zh", zh.AppendTokenized)
		check(stem+".tok.en", stem+".tc.en", truecase)
	}
	aggressive := newMoses(t, MosesOptions{AggressiveHyphens: true, NoEscape: true})
	check("moses/train.norm.en", "moses/train.tok-a-noescape.en", aggressive.AppendTokenized)
	check("moses/train.tc.en", "moses/train.detc.en", en.AppendDetruecased)
	check("moses/train.detc.en", "moses/train.detok.en", en.AppendDetokenized)
}

func TestMosesReproducesTheWholeCorpus(t *testing.T) {
	sums := strings.Join(mosesGolden(t, "full/stages.sha256"), "\n")
	step := func(text []byte, name string, rewrite func(dst, line []byte) []byte) []byte {
		out := rewriteAll(nil, text, rewrite)
		if entry := fmt.Sprintf("%x  %s", sha256.Sum256(out), name); !strings.Contains(sums, entry) {
			t.Fatalf("no such checksum: %s", entry)
		}
		return out
	}
	en := newMoses(t, MosesOptions{Lang: "en"})
	text := testkit.Read(t, testkit.Shared(t, "data/zh/corpus/train.en.gz"))
	text = step(step(text, "train.norm.en", en.AppendNormalized), "train.tok.en", en.AppendTokenized)
	step(text, "train.tc.en", goldenTruecaser(t, "full/truecase-model.en.gz"))
	compareCounts(t, text, "full/truecase-model.en.gz")
}

func TestTruecaserLearnsTheGoldenCounts(t *testing.T) {
	compareCounts(t, testkit.Read(t, testkit.Shared(t, "data/zh/golden/moses/train.tok.en")), "moses/truecase-model.en")
}

// compareCounts ignores the order of lines and of casings, which is random in Moses.
func compareCounts(t *testing.T, text []byte, golden string) {
	t.Helper()
	entries := func(lines []string) map[string]bool {
		set := map[string]bool{}
		for _, line := range lines {
			fields := strings.Fields(line)
			best, total, _ := strings.Cut(fields[1], "/")
			set[fields[1]+" of "+strings.ToLower(fields[0])], fields[1] = true, best+")"
			for pair := range slices.Chunk(fields, 2) {
				set[pair[0]+pair[1]+total] = true
			}
		}
		return set
	}
	learnt := strings.Split(strings.TrimSpace(learnCasings(t, newMoses(t, MosesOptions{}), string(text))), "\n")
	if got, want := entries(learnt), entries(mosesGolden(t, golden)); !maps.Equal(got, want) {
		t.Errorf("the counts differ from those of %s: %d entries against %d", golden, len(got), len(want))
	}
}

func rewriteAll(dst, text []byte, rewrite func(dst, line []byte) []byte) []byte {
	for line := range bytes.Lines(text) {
		dst = append(rewrite(dst, line[:len(line)-1]), '\n')
	}
	return dst
}

func BenchmarkMoses(b *testing.B) {
	en, zh := newMoses(b, MosesOptions{Lang: "en"}), newMoses(b, MosesOptions{Lang: "zh"})
	var counts TruecaseCounts
	for _, c := range []struct {
		name, input string
		rewrite     func(dst, line []byte) []byte
	}{
		{"punctuation/en", "input/train.en", en.AppendNormalized},
		{"punctuation/zh", "jieba/train.jieba.zh", zh.AppendNormalized},
		{"tokenize/en", "moses/train.norm.en", en.AppendTokenized},
		{"tokenize/zh", "moses/train.norm.zh", zh.AppendTokenized},
		{"count", "moses/train.tok.en", func(dst, line []byte) []byte { en.CountCasings(&counts, line); return dst }},
		{"truecase", "moses/train.tok.en", goldenTruecaser(b, "full/truecase-model.en.gz")},
		{"detokenize", "moses/train.detc.en", en.AppendDetokenized},
	} {
		b.Run(c.name, func(b *testing.B) {
			text := testkit.Read(b, testkit.Shared(b, "data/zh/golden/"+c.input))
			b.SetBytes(int64(len(text)))
			var out []byte
			for b.Loop() {
				out = rewriteAll(out[:0], text, c.rewrite)
			}
		})
	}
}
