package score

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/corpus/corpus/terminology"
)

func measure(t *testing.T, metric Metric, hypotheses []string, references ...[]string) *Statistics {
	t.Helper()
	measured, err := Measure(metric, TestSet{References: references}, hypotheses)
	if err != nil {
		t.Fatal(err)
	}
	return measured
}

func TestTokens(t *testing.T) {
	for _, c := range []struct {
		tokenizer  Tokenizer
		text, want string
	}{
		{"", "It's 3.5, (well-known) 1-2 &amp;lt;.", "It's|3.5|,|(|well-known|)|1|-|2|<|."},
		{"13a", "a..5 1..5", "a|.|.5|1|.|.|5"},
		{"intl", "“Dr.” 3.5€ in 2020.", "“|Dr|.|”|3.5|€|in|2020."},
		{"zh", "x→y \U00020BB7\U0002000B 好。", "x|→|y|\U00020BB7\U0002000B|好|。"},
		{"char", "a b好", "a|b|好"},
		{"none", "a,\u00a0b", "a,|b"},
		{"bo", "རྒྱལ་པོའི་ཁང༌པ། ། see page 4. ༡༢་ལོ", "རྒྱལ|པོའི|ཁང|པ|།|།|see|page|4|.|༡༢|ལོ"},
		{"bo", "ཀ\u0f73་ན་མཿཤཱ", "ཀ\u0f71\u0f72|ན|མཿ|ཤཱ"},
		{"unknown", "a", ""},
	} {
		if got := strings.Join(c.tokenizer.Tokens(c.text), "|"); got != c.want {
			t.Errorf("%s cuts %q into %q, want %q", c.tokenizer, c.text, got, c.want)
		}
	}
}

func TestWorkedExamples(t *testing.T) {
	for _, c := range []struct {
		metric                Metric
		hypothesis, reference string
		want                  float64
	}{
		{BLEU{}, "a b c d e", "a b c d f", 100 * math.Pow(4./5*3/4*2/3*1/2, 0.25)},
		{BLEU{}, "a b c d", "a b c d e", 100 * math.Exp(-0.25)},
		{BLEU{Tokenizer: TokenizeTibetan}, "ཀ་ཁ་ག་ང་།", "ཀ་ ཁ་ག་ ང།", 100},
		{MultiBLEU{}, "a b c x d", "a b c y d", 0},
		{MultiBLEU{Lowercase: true}, "A b c d É", "a b c d é", 100 * math.Pow(4./5*3/4*2/3*1/2, 0.25)},
		{MultiBLEU{}, "a b c d\u00a0e", "a b c d e", 0},
		{ChrF{}, "ab", "abc", 100 * 5 * (7. / 12) / (4 + 7./12)},
		{TER{}, "c d a b x", "A B C D E", 40},
		{TER{Syllables: true}, "ག་ང་ཀ་ཁ", "ཀ་ཁ་ག་ང", 25},
		{METEOR{}, "Cats sit", "cat sits", 100 * (1 - 0.5/8)},
	} {
		if got := measure(t, c.metric, []string{c.hypothesis}, []string{c.reference}).Corpus().Score; !near(got, c.want, 1e-9) {
			t.Errorf("%#v of %q against %q is %v, want %v", c.metric, c.hypothesis, c.reference, got, c.want)
		}
	}
}

func TestTermAccuracy(t *testing.T) {
	table, err := terminology.Read(strings.NewReader("bo,en\nཁྲག,blood\nཁྲག་ཤེད,blood pressure\nལོ་མ,leaf\nལོ་འདབ,leaves\nམཁྲིས་པ,bile\nམཁྲིས་པ,gall\n"), "terms.csv", terminology.Options{})
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct{ source, reference, hypothesis, want string }{
		{"ལོ་མའི་ཁུ་བ།", "the juice of the leaf", "LEAVES give juice", "1 of 1 terms"},
		{"ཁྲག་དང་ཁྲག", "blood and blood", "a bloody mess", "0 of 1 terms"},
		{"ཁྲག", "blood", "high blood pressure", "1 of 1 terms"},
		{"ཁྲག་ཤེད", "blood pressure", "blood", "0 of 1 terms"},
		{"མཁྲིས་པ་དང་ཁྲག", "bile and blood", "gall and blood", "1 of 2 terms"},
		{"ཁྲག", "gore", "blood", "0 of 0 terms"},
		{"ཆུ", "blood", "blood", "0 of 0 terms"},
	} {
		measured, err := Measure(TermAccuracy{Table: table}, TestSet{References: [][]string{{c.reference}}, Source: []string{c.source}}, []string{c.hypothesis})
		if err != nil {
			t.Fatal(err)
		}
		if got := measured.Corpus(); got.Detail != c.want || math.IsNaN(got.Score) != (c.want == "0 of 0 terms") {
			t.Errorf("%+v: got %+v", c, got)
		}
	}
}

func TestWrongCallsAreRefused(t *testing.T) {
	one := TestSet{References: [][]string{{"a"}}}
	for _, c := range []struct {
		metric     Metric
		set        TestSet
		hypotheses []string
		want       string
	}{
		{BLEU{}, one, []string{"a", "b"}, "reference 1 has 1 segments, but the translation has 2"},
		{BLEU{}, TestSet{}, []string{"a"}, "no reference"},
		{BLEU{}, TestSet{References: [][]string{{}}}, nil, "no segment"},
		{BLEU{Tokenizer: "moses"}, one, []string{"a"}, `no tokeniser "moses"`},
		{BLEU{Smoothing: SmoothFloor, SmoothValue: -1}, one, []string{"a"}, "positive"},
		{ChrF{WordOrder: -1}, one, []string{"a"}, "word order"},
		{TermAccuracy{}, one, []string{"a"}, "term table"},
	} {
		if _, err := Measure(c.metric, c.set, c.hypotheses); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%#v: got %v, want %q", c.metric, err, c.want)
		}
	}
	if _, err := Bootstrap(10, 1, measure(t, BLEU{}, []string{"a"}, []string{"a"}), measure(t, TER{}, []string{"a"}, []string{"a"})); err == nil {
		t.Error("two metrics were compared")
	}
}

func TestSelectEqualsScoringThePartAlone(t *testing.T) {
	set := related(rand.New(rand.NewPCG(5, 5)), 2, 50, 12, plainWords(), " ")
	for _, metric := range []Metric{BLEU{}, ChrF{WordOrder: 2}, TER{}, METEOR{}} {
		got := measure(t, metric, set[0], set[1]).Select([]int{20, 21, 22, 23}).Corpus()
		if want := measure(t, metric, set[0][20:24], set[1][20:24]).Corpus(); got != want {
			t.Errorf("got %+v, want %+v", got, want)
		}
	}
}

func TestASystemDoesNotDifferFromItself(t *testing.T) {
	set := related(rand.New(rand.NewPCG(6, 6)), 2, 30, 12, plainWords(), " ")
	system := measure(t, BLEU{}, set[0], set[1])
	if estimates, err := Bootstrap(100, 1, system, system); err != nil || estimates[1].P != 1 {
		t.Errorf("got %+v, %v", estimates, err)
	}
	if test, err := PairedTTest(system, system); err != nil || test.P != 1 {
		t.Errorf("got %+v, %v", test, err)
	}
}

func TestAVeryLongSegment(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 7))
	reference := make([]string, 100_000)
	for i := range reference {
		reference[i] = string(rune(0x4E00 + random.IntN(20_000)))
	}
	hypothesis := slices.Clone(reference)
	for i := 100; i < 600; i += 100 {
		hypothesis[i], hypothesis[i+1], hypothesis[i+2] = hypothesis[i+1], hypothesis[i+2], hypothesis[i]
	}
	if got := measure(t, TER{}, []string{strings.Join(hypothesis, " ")}, []string{strings.Join(reference, " ")}).Corpus().Score; !near(got, 0.005, 1e-12) {
		t.Errorf("TER is %v, want 5 shifts in 100,000 words", got)
	}
}

func TestCountingAllocatesNothing(t *testing.T) {
	s := segment{hypothesis: "On the mat, the Cats sat.", references: []string{"The cat sat on the mat.", "猫坐在垫子上。"}}
	for _, metric := range []Metric{BLEU{}, BLEU{Tokenizer: TokenizeChinese, Lowercase: true}, BLEU{Tokenizer: TokenizeTibetan}, ChrF{WordOrder: 2}, TER{}, METEOR{}} {
		defined, err := metric.define(TestSet{})
		if err != nil {
			t.Fatal(err)
		}
		count, stats := defined.newCounter(), make([]float64, defined.width)
		if allocations := testing.AllocsPerRun(10, func() { count(stats, s) }); allocations > 0 {
			t.Errorf("%#v allocates %v times for a segment", metric, allocations)
		}
	}
}

func FuzzMetrics(f *testing.F) {
	f.Add("a..5 it's 好。", "ཀ་ཁ། &amp; 1-2")
	f.Add("b a c a", "a a b c")
	f.Fuzz(func(t *testing.T, hypothesis, reference string) {
		if !utf8.ValidString(hypothesis) {
			t.Skip()
		}
		metrics := []Metric{ChrF{WordOrder: 2}, MultiBLEU{Lowercase: true}, METEOR{}}
		for _, tokenizer := range Tokenizers() {
			metrics = append(metrics, BLEU{Tokenizer: tokenizer, EffectiveOrder: true})
		}
		for _, metric := range metrics {
			if got := measure(t, metric, []string{hypothesis}, []string{reference}).Corpus().Score; !(got >= 0 && got <= 100) {
				t.Errorf("%#v is %v", metric, got)
			}
		}
		ours, theirs := len(TokenizeNone.Tokens(hypothesis)), len(TokenizeNone.Tokens(reference))
		edits := int(measure(t, TER{}, []string{hypothesis}, []string{reference}).columns[0][0])
		if edits < distance(ours, theirs) || edits > ours+theirs {
			t.Errorf("%d edits between %d and %d words", edits, ours, theirs)
		}
	})
}
