package bpe_test

import (
	"bytes"
	"io"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/corpus/corpus/bpe"
	"github.com/corpus/corpus/internal/testkit"
)

func count(texts ...string) *bpe.Counts {
	counts := new(bpe.Counts)
	for _, text := range texts {
		counts.Add([]byte(text))
	}
	return counts
}

func written(t testing.TB, model io.WriterTo) string {
	t.Helper()
	var text strings.Builder
	if _, err := model.WriteTo(&text); err != nil {
		t.Fatal(err)
	}
	return text.String()
}

func segmenter(t testing.TB, codes string, options bpe.SegmenterOptions) *bpe.Segmenter {
	t.Helper()
	read, err := bpe.ReadCodes(strings.NewReader(codes))
	if err != nil {
		t.Fatal(err)
	}
	s, err := bpe.NewSegmenter(read, options)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func split(s *bpe.Segmenter, text string) string { return string(s.Append(nil, []byte(text))) }

func sameLines(t *testing.T, what, got, want string) {
	t.Helper()
	if got == want {
		return
	}
	a, b := strings.SplitAfter(got+"\n", "\n"), strings.SplitAfter(want+"\n", "\n")
	i := 0
	for a[i] == b[i] {
		i++
	}
	t.Errorf("%s, line %d:\n got %.300q\nwant %.300q", what, i+1, a[i], b[i])
}

func TestGoldenFiles(t *testing.T) {
	golden := func(name string) string {
		return string(testkit.Read(t, testkit.Shared(t, "data/zh/golden/"+name)))
	}
	english := golden("moses/train.tc.en")
	sides := map[string]string{"zh-en.en": english}
	joint := new(bpe.Counts)
	for _, side := range []string{"zh-en.zh", "zh1-en.zh1", "zh2-en.zh2"} {
		sides[side+".gz"] = golden("strokenet/train." + side + ".gz")
		joint.Merge(count(sides[side+".gz"]))
	}
	joint.Merge(count(english))

	codes := written(t, bpe.Learn(joint, bpe.LearnOptions{Merges: 8000}))
	sameLines(t, "joint codes", codes, golden("bpe/joint.code"))
	s := segmenter(t, codes, bpe.SegmenterOptions{})
	sameLines(t, "joint vocabulary", written(t, s.CountPieces(joint)), golden("bpe/joint.vocab"))
	for side, text := range sides {
		sameLines(t, side, split(s, text), golden("bpe/train.bpe."+side))
	}
	sameLines(t, "awkward lines", split(s, golden("edge/edge.en")), golden("edge/edge.bpe.en"))

	codes = written(t, bpe.Learn(count(english), bpe.LearnOptions{Merges: 4000}))
	sameLines(t, "English codes", codes, golden("bpe/en.4000.code"))
	vocabulary, err := bpe.ReadCounts(strings.NewReader(golden("bpe/en.4000.vocab")))
	if err != nil {
		t.Fatal(err)
	}
	s = segmenter(t, codes, bpe.SegmenterOptions{Vocabulary: vocabulary, VocabularyThreshold: 10})
	sameLines(t, "threshold", split(s, golden("moses/valid.tc.en")), golden("bpe/valid.bpe4000-thr10.en"))
}

func TestLearningStopsWhenPairsRunOut(t *testing.T) {
	for text, want := range map[string]string{
		"mud mud mug mug\n": "m u\nmu g</w>\nmu d</w>\n",
		"q q q\n":           "",
		"":                  "",
	} {
		codes := written(t, bpe.Learn(count(text), bpe.LearnOptions{Merges: 500}))
		if codes != "#version: 0.2\n"+want {
			t.Errorf("%q gave %q", text, codes)
		}
		if got := split(segmenter(t, codes, bpe.SegmenterOptions{}), text); got != text {
			t.Errorf("%q was split into %q", text, got)
		}
	}
}

func TestCodesFormats(t *testing.T) {
	for name, codes := range map[string]string{
		"0.2":          "#version: 0.2\nm u\nmu d</w>\n",
		"0.1":          "m u\nd </w>\nmu d</w>\n",
		"declared 0.1": "#version: 0.1\nm u\nd </w>\nmu d</w>\n",
		"fastBPE":      "m u 9\nmu d</w> 4\n",
		"from Windows": "\ufeff#version: 0.2\r\nm u \r\n\r\nmu d</w>",
	} {
		read, err := bpe.ReadCodes(strings.NewReader(codes))
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		for _, text := range []string{codes, written(t, read)} {
			if got := split(segmenter(t, text, bpe.SegmenterOptions{}), "mud mug"); got != "mud mu@@ g" {
				t.Errorf("%s: got %q from %q", name, got, text)
			}
		}
		if got := split(segmenter(t, written(t, read.First(1)), bpe.SegmenterOptions{}), "mud"); got != "mu@@ d" {
			t.Errorf("%s: the first merge alone gave %q", name, got)
		}
	}
}

func TestFaultyModelsNameTheLine(t *testing.T) {
	for codes, want := range map[string]string{
		"#version: 0.2\na b\nc\n":   "line 3: want two symbols",
		"#version: 0.2\na b 3\n":    "line 2: want two symbols",
		"a b 3\nc d e\n":            "line 2: want two symbols and a count",
		"#version: 0.3\n":           `line 1: codes of version "0.3"`,
		"#version: 0.2 byte\na b\n": `line 1: codes of version "0.2 byte"`,
	} {
		if _, err := bpe.ReadCodes(strings.NewReader(codes)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gave %v", codes, err)
		}
	}
	for _, vocabulary := range []string{"a 1\nb\n", "a 1\nb -2\n", "a 1\n7\n", "a 1\nb c 2\n"} {
		if _, err := bpe.ReadCounts(strings.NewReader(vocabulary)); err == nil || !strings.Contains(err.Error(), "line 2") {
			t.Errorf("%q gave %v", vocabulary, err)
		}
	}
}

func TestOptions(t *testing.T) {
	const codes = "#version: 0.2\nm u\nmu d</w>\n"
	for _, c := range []struct {
		options    bpe.SegmenterOptions
		text, want string
	}{
		{bpe.SegmenterOptions{}, "  mud   mug \n\n \nm", "  mud mu@@ g \n\n \nm"},
		{bpe.SegmenterOptions{Separator: "￭"}, "mug", "mu￭ g"},
		{bpe.SegmenterOptions{Vocabulary: count("mu@@ mu@@ mud"), VocabularyThreshold: 2}, "mud", "mu@@ d"},
		{bpe.SegmenterOptions{Glossaries: []string{"US"}}, "mudUSmug US", "mud@@ US@@ mu@@ g US"},
		{bpe.SegmenterOptions{Protect: []string{`\{\w+\}`}}, "mug {id}, mud{a}{b}", "mu@@ g {id}@@ , mud@@ {a}@@ {b}"},
		{bpe.SegmenterOptions{Protect: []string{`<a [^>]*>`}}, "x<a  id=1>mug mug", "x@@ <a id=1>@@ mu@@ g mu@@ g"},
	} {
		if got := split(segmenter(t, codes, c.options), c.text); got != c.want {
			t.Errorf("%q gave %q, want %q", c.text, got, c.want)
		}
	}
	for _, options := range []bpe.SegmenterOptions{{Separator: "@ "}, {Glossaries: []string{"("}}, {Protect: []string{"("}}} {
		if _, err := bpe.NewSegmenter(new(bpe.Codes), options); err == nil {
			t.Errorf("%+v was accepted", options)
		}
	}
}

func TestUndo(t *testing.T) {
	for line, want := range map[string]string{
		"mu@@ g  mud ": "mug  mud ", "cut of@@": "cut of", "cut of@@ ": "cut of", "a@@b @@@ @": "a@@b @@", "": "",
	} {
		if got := string(bpe.AppendJoined(nil, []byte(line), "")); got != want {
			t.Errorf("%q gave %q, want %q", line, got, want)
		}
	}
}

func TestMebibyteWords(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 8))
	mixed := make([]byte, 1<<20)
	for i := range mixed {
		mixed[i] = "abcdefg\t"[random.IntN(8)]
	}
	for _, word := range []string{string(mixed), strings.Repeat("a", 1<<20), strings.Repeat("a</w>", 1<<18)} {
		s := segmenter(t, written(t, bpe.Learn(count(word), bpe.LearnOptions{Merges: 10000})), bpe.SegmenterOptions{})
		for _, pieces := range [][]byte{s.Append(nil, []byte(word)), s.AppendDropout(nil, []byte(word), 0.1, random)} {
			if n := bytes.Count(pieces, []byte(" ")); n > len(word)/2 || string(bpe.AppendJoined(nil, pieces, "")) != word {
				t.Errorf("%.10q… gave %d pieces, or did not come back", word, n)
			}
		}
	}
}

func TestOutputOutlastsAFullCache(t *testing.T) {
	s := segmenter(t, "#version: 0.2\nm u\n", bpe.SegmenterOptions{Protect: []string{"never"}})
	filler := strings.Repeat("x", 1<<10)
	pieces := strings.Repeat("x@@ ", 1<<10)
	for i := range 6000 {
		digits := strconv.Itoa(i)
		want := "mu@@ g " + pieces + strings.Join(strings.Split(digits, ""), "@@ ")
		if got := split(s, "mug "+filler+digits); got != want {
			t.Fatalf("line %d gave %.40q", i, got)
		}
	}
}

func TestLinesDoNotAllocate(t *testing.T) {
	line, out := []byte("mud mug muddy"), make([]byte, 0, 256)
	s := segmenter(t, "#version: 0.2\nm u\nmu d</w>\n", bpe.SegmenterOptions{})
	counts, random := new(bpe.Counts), rand.NewPCG(1, 2)
	if n := testing.AllocsPerRun(20, func() {
		counts.Add(line)
		s.Append(out, line)
		s.AppendDropout(out, line, 0.1, random)
		bpe.AppendJoined(out, line, "")
	}); n != 0 {
		t.Errorf("%v allocations for a line", n)
	}
}

// FuzzLearnAndApply checks that saved codes load as they were, and that splitting loses nothing.
func FuzzLearnAndApply(f *testing.F) {
	for _, seed := range []string{"mud mud mug", "a\rb a\rb \ra x\r y x\r y", "a\tb a\tb</w> \xff\xfe\xff\xfe", "#version: #version: \ufeffa \ufeffa"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		counts := count(text)
		codes := bpe.Learn(counts, bpe.LearnOptions{Merges: 50, MinFrequency: 1})
		direct, err := bpe.NewSegmenter(codes, bpe.SegmenterOptions{})
		if err != nil {
			t.Fatal(err)
		}
		if got, want := split(segmenter(t, written(t, codes), bpe.SegmenterOptions{}), text), split(direct, text); got != want {
			t.Fatalf("saved codes give %q, and not %q", got, want)
		}
		if strings.Contains(text, "@") {
			return
		}
		thresholded := segmenter(t, written(t, codes), bpe.SegmenterOptions{Vocabulary: direct.CountPieces(counts), VocabularyThreshold: 2})
		pieces := thresholded.Append(nil, []byte(text))
		if got := string(bpe.AppendJoined(nil, pieces, "")); !slices.Equal(strings.Fields(got), strings.Fields(text)) {
			t.Fatalf("%q came back as %q", text, got)
		}
	})
}

func FuzzReadModels(f *testing.F) {
	f.Add("#version: 0.2\na b\n", "ab 2\n", "ab abc")
	f.Add("a </w>\n</ w>\n", "a@@ 1", "a aa a</w>")
	f.Fuzz(func(t *testing.T, codesText, vocabularyText, text string) {
		codes, err := bpe.ReadCodes(strings.NewReader(codesText))
		if err != nil {
			return
		}
		vocabulary, _ := bpe.ReadCounts(strings.NewReader(vocabularyText))
		s, err := bpe.NewSegmenter(codes, bpe.SegmenterOptions{Vocabulary: vocabulary})
		if err != nil {
			t.Fatal(err)
		}
		bare := strings.NewReplacer("@", "", " ", "")
		if got := split(s, text); bare.Replace(got) != bare.Replace(text) {
			t.Fatalf("%q gave %q", text, got)
		}
	})
}
