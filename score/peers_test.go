package score

import (
	"bytes"
	"encoding/json"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/corpus/corpus/internal/testkit"
)

type options = map[string]any

// peerCase is one metric on one test set, for both us and testdata/peers.py.
type peerCase struct {
	ours                Metric
	Metric              string
	Options             options
	Systems, References [][]string
}

type peerAnswer struct {
	Score     float64
	Signature string
	Sentences []float64
	Estimates []struct{ Mean, Radius, P float64 }
	Tests     []struct{ T, P float64 }
}

func askPeers(t *testing.T, cases []peerCase) []peerAnswer {
	t.Helper()
	question, err := json.Marshal(cases)
	if err != nil {
		t.Fatal(err)
	}
	command := exec.Command(testkit.Python(t), "-X", "utf8", "testdata/peers.py")
	command.Stdin, command.Stderr = bytes.NewReader(question), os.Stderr
	output, err := command.Output()
	if err != nil {
		t.Fatal(err)
	}
	var answers []peerAnswer
	if err := json.Unmarshal(output, &answers); err != nil || len(answers) != len(cases) {
		t.Fatalf("%d answers to %d cases: %v", len(answers), len(cases), err)
	}
	return answers
}

func matchPeers(t *testing.T, cases []peerCase) {
	t.Helper()
	for i, want := range askPeers(t, cases) {
		c := cases[i]
		measured := measure(t, c.ours, c.Systems[0], c.References...)
		for n, got := range measured.Sentences() {
			if !near(got, want.Sentences[n], 1e-9) {
				t.Fatalf("%#v: %q against %q (the first of %d) is %v, want %v", c.ours, c.Systems[0][n], c.References[0][n], len(c.References), got, want.Sentences[n])
			}
		}
		if got := measured.Corpus(); !near(got.Score, want.Score, 1e-9) || want.Signature != "" && got.Signature != want.Signature {
			t.Errorf("%#v: got %v %s, want %v %s", c.ours, got.Score, got.Signature, want.Score, want.Signature)
		}
	}
}

func near(a, b, tolerance float64) bool { return math.Abs(a-b) <= tolerance }

// awkward holds what the tokenisers treat specially, and characters at the edges of their ranges.
func awkward() []string {
	return append(strings.Fields(`a b cat The 1 25 3.5 1,000 . . , , .. - - ' 's 's it's " ( ) ! ? $ % / _ ~ &amp; &quot; &lt; &gt; &amp;lt; &amp;quot;
		<skipped> 好 中文 龻 龼 䶵 䶶 。 ， （ ・ ㄅ の カ → “ ” … — € ½ ٣ ² ⩭ ⩮ ⿕ ⿠ ㆠ 侮 ＡＢ ｡ 𠮷 𠀋 🚲 Σ ΟΔΟΣ İ I ß ẞ É ǅ ཀ་ །`),
		" ", " ", " ", " ", " ", " ", " ", " ", "  ", "\t", "\n", "-\n", "\r", "\x1c", "\x00", "\x7f", "\u0085", "\u00a0", "\u2003", "\u200b", "\u2028", "\u3000", "\u0301")
}

// related makes texts that are edited copies of one original for each segment.
func related(random *rand.Rand, texts, segments, longest int, pieces []string, glue string) [][]string {
	all := make([][]string, texts)
	draw := func(n int) []string {
		drawn := make([]string, n)
		for i := range drawn {
			drawn[i] = pieces[random.IntN(len(pieces))]
		}
		return drawn
	}
	for range segments {
		original := draw(random.IntN(longest + 1))
		for i := range all {
			text := slices.Clone(original)
			for range random.IntN(2 + len(text)/4) {
				from := random.IntN(len(text) + 1)
				to := min(len(text), from+random.IntN(2+len(text)/5))
				phrase := slices.Clone(text[from:to])
				if random.IntN(2) == 0 {
					phrase = draw(random.IntN(3))
				}
				text = slices.Delete(text, from, to)
				text = slices.Insert(text, random.IntN(len(text)+1), phrase...)
			}
			all[i] = append(all[i], strings.Join(text, glue))
		}
	}
	return all
}

func TestRandomTextMatchesSacreBLEU(t *testing.T) {
	metrics := []peerCase{
		{ours: BLEU{Smoothing: SmoothNone}, Metric: "BLEU", Options: options{"smooth_method": "none"}},
		{ours: BLEU{Smoothing: SmoothFloor}, Metric: "BLEU", Options: options{"smooth_method": "floor"}},
		{ours: BLEU{Smoothing: SmoothAddK}, Metric: "BLEU", Options: options{"smooth_method": "add-k"}},
		{ours: BLEU{Smoothing: SmoothAddK, SmoothValue: 0.5, EffectiveOrder: true}, Metric: "BLEU", Options: options{"smooth_method": "add-k", "smooth_value": 0.5, "effective_order": true}},
		{ours: ChrF{}, Metric: "CHRF", Options: options{}},
		{ours: ChrF{WordOrder: 2}, Metric: "CHRF", Options: options{"word_order": 2}},
		{ours: ChrF{WordOrder: 1, Lowercase: true}, Metric: "CHRF", Options: options{"word_order": 1, "lowercase": true}},
		{ours: TER{}, Metric: "TER", Options: options{}},
		{ours: TER{Normalize: true, CaseSensitive: true}, Metric: "TER", Options: options{"normalized": true, "case_sensitive": true}},
		{ours: TER{Normalize: true, Asian: true}, Metric: "TER", Options: options{"normalized": true, "asian_support": true}},
	}
	for _, tokenizer := range []Tokenizer{"13a", "intl", "zh", "char", "none"} {
		for _, lowercase := range []bool{false, true} {
			metrics = append(metrics, peerCase{ours: BLEU{Tokenizer: tokenizer, Lowercase: lowercase}, Metric: "BLEU", Options: options{"tokenize": tokenizer, "lowercase": lowercase}})
		}
	}
	random := rand.New(rand.NewPCG(1, 1))
	var cases []peerCase
	for _, c := range metrics {
		for _, set := range [][][]string{
			related(random, 2, 120, 16, awkward(), ""),
			related(random, 4, 30, 16, awkward(), ""),
			related(random, 2, 60, 10, []string{"a", "1", ".", ",", "-", " ", "'s"}, ""),
			related(random, 3, 1, 3, awkward(), " "),
			{{""}, {""}}, {{"a b"}, {""}}, {{""}, {"a b"}},
			{{"x→y \U00020BB7\U0002000B 好"}, {"x → y \U00020BB7 \U0002000B 好"}},
		} {
			c.Systems, c.References = set[:1], set[1:]
			cases = append(cases, c)
		}
	}
	matchPeers(t, cases)
}

// Long and repetitive sentences reach the bounds on the beam, on a shift's length and distance, and on the number of trials.
func TestTERSearchMatchesSacreBLEU(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	var vocabulary []string
	for c := 'ぁ'; len(vocabulary) < 150; c++ {
		vocabulary = append(vocabulary, string(c))
	}
	long := strings.Join(vocabulary, " ")
	rotated := func(n int) string { return strings.Join(slices.Concat(vocabulary[n:64], vocabulary[:n]), " ") }
	var cases []peerCase
	for _, set := range [][][]string{
		related(random, 2, 100, 14, vocabulary[:4], " "),
		related(random, 2, 6, 45, vocabulary[:3], " "),
		related(random, 2, 4, 80, vocabulary, " "),
		{{vocabulary[149] + " " + vocabulary[3], long, vocabulary[70], long[:39]}, {long, vocabulary[149] + " " + vocabulary[3], long, long}},
		{{rotated(3), rotated(14), rotated(30)}, {rotated(0), rotated(0), rotated(0)}},
	} {
		cases = append(cases, peerCase{TER{}, "TER", options{}, set[:1], set[1:]})
	}
	matchPeers(t, cases)
}

func plainWords() []string {
	return strings.Fields("the The a cat cats sat sit sits sitting run runs running on mat mats happy happiness quickly quick . ,")
}

func TestMETEORMatchesNLTK(t *testing.T) {
	set := related(rand.New(rand.NewPCG(3, 3)), 3, 300, 20, plainWords(), " ")
	matchPeers(t, []peerCase{{METEOR{Tokenizer: TokenizeNone}, "METEOR", nil, set[:1], set[1:]}})
}

func TestSignificanceMatchesSacreBLEUAndSciPy(t *testing.T) {
	set := related(rand.New(rand.NewPCG(4, 4)), 5, 61, 12, plainWords(), " ")
	cases := []peerCase{
		{BLEU{}, "BLEU", options{}, set[:3], set[3:]},
		{ChrF{WordOrder: 2}, "CHRF", options{"word_order": 2}, set[:3], set[3:]},
		{TER{}, "TER", options{}, set[:3], set[3:]},
	}
	for i, want := range askPeers(t, cases) {
		var systems []*Statistics
		for _, system := range cases[i].Systems {
			systems = append(systems, measure(t, cases[i].ours, system, cases[i].References...))
		}
		estimates, err := Bootstrap(1000, 12345, systems...)
		if err != nil {
			t.Fatal(err)
		}
		for n, got := range estimates {
			// sacreBLEU resamples in single precision.
			peer := want.Estimates[n]
			if !near(got.Mean, peer.Mean, 1e-4) || !near((got.High-got.Low)/2, peer.Radius, 1e-4) || got.Signature != want.Signature || n > 0 && got.P != peer.P {
				t.Errorf("got %+v, want %+v %s", got, peer, want.Signature)
			}
		}
		for n, peer := range want.Tests {
			if got, err := PairedTTest(systems[0], systems[n+1]); err != nil || !near(got.T, peer.T, 1e-9) || !near(got.P, peer.P, 1e-9) {
				t.Errorf("got %+v, %v, want %+v", got, err, peer)
			}
		}
	}
}
