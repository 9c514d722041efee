package segment_test

import (
	"bytes"
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/corpus/corpus/segment"
)

func ExampleTibetan() {
	var segmenter segment.Tibetan
	words, tags := segmenter.AppendTagged(nil, nil, []byte("རྒྱལ་པོའི་ཁང་པར་སོང་།"))
	fmt.Printf("%s\n%s\n", words, tags)
	// Output:
	// རྒྱལ་པོ འི་ ཁང་པ ར་ སོང་ །
	// NOUN ADP:Gen NOUN ADP:Ter VERB PUNCT
}

func TestTibetanWords(t *testing.T) {
	var segmenter segment.Tibetan
	for text, want := range map[string]string{
		"":                       "",
		" \t":                    " \t",
		"Only  Latin, 3.5\t(ok)": "Only  Latin, 3.5\t(ok)",
		"ང་འགྲོ། see page 4":     "ང་ འགྲོ ། see page 4",
		"ལོ་༡༩༥༩་དང་2020ལ":             "ལོ་ ༡༩༥༩་ དང་ 2020 ལ",
		"ལངས་ཆ།":                       "ལངས་ ཆ །",
		"ནམ་མཁའི་ཆོས་ཀྱིས།།":           "ནམ་མཁ འི་ ཆོས་ ཀྱིས ། །",
		"རྒྱ\u200bལ་པོས\u0f0cསྨྲས་་་།": "རྒྱ\u200bལ་པོ ས\u0f0c སྨྲས་་་ །",
		"\u0f72\u0f72 \xe0\xbd":        "\u0f72\u0f72 \xe0\xbd",
		"རྒྱལ་པོ འི་ ཁང་པ ར་ སོང་ །":   "རྒྱལ་པོ འི་ ཁང་པ ར་ སོང་ །",
	} {
		if got := string(segmenter.Append(nil, []byte(text))); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestTibetanSyllablesAndJoining(t *testing.T) {
	var segmenter segment.Tibetan
	const text = "རྒྱལ་པོའི་ཁང་པར་སོང་ངོ་། །ཤོག་ཅིག །ནམ་མཁའི་བྱ། see page 4"
	syllables := segmenter.AppendSyllables(nil, []byte(text))
	if want := "རྒྱལ་ པོའི་ ཁང་ པར་ སོང་ ངོ་ ། ། ཤོག་ ཅིག ། ནམ་ མཁའི་ བྱ ། see page 4"; string(syllables) != want {
		t.Errorf("got %s, want %s", syllables, want)
	}
	for _, segmented := range [][]byte{syllables, segmenter.Append(nil, []byte(text))} {
		if got := segmenter.AppendJoined(nil, segmented); string(got) != text {
			t.Errorf("%s is joined as %s", segmented, got)
		}
	}
}

// finding returns a NextTerm for one term.
func finding(term string) func([]byte, int) (int, int, bool) {
	return func(text []byte, from int) (int, int, bool) {
		at := bytes.Index(text[from:], []byte(term))
		return from + at, from + at + len(term), at >= 0
	}
}

func TestTibetanTermsStayWhole(t *testing.T) {
	for _, c := range []struct{ term, text, want string }{
		{"པོའི་ཁང", "རྒྱལ་པོའི་ཁང་ལ", "རྒྱལ་ པོའི་ཁང་ ལ"},
		{"ཨ་རུ་ར", "ཨ་རུ་རས་ནད་སེལ།", "ཨ་རུ་ར ས་ ནད་ སེལ །"},
		{"དེར", "དེར་སོང་།", "དེར་ སོང་ །"},
		{"སྨན", "སྨན་པ་འོངས།", "སྨན་པ་ འོངས །"},
	} {
		segmenter, err := segment.NewTibetan(segment.TibetanOptions{NextTerm: finding(c.term)})
		if err != nil {
			t.Fatal(err)
		}
		if got := segmenter.Clone().Append(nil, []byte(c.text)); string(got) != c.want {
			t.Errorf("got %s, want %s", got, c.want)
		}
	}
}

func checkTibetanLosesNothing(t *testing.T, segmenter *segment.Tibetan, text []byte) {
	t.Helper()
	words, tags := segmenter.AppendTagged(nil, nil, text)
	unspaced := func(text []byte) string { return strings.ReplaceAll(string(text), " ", "") }
	for _, out := range [][]byte{words, segmenter.AppendSyllables(nil, text), segmenter.AppendJoined(nil, words)} {
		if unspaced(out) != unspaced(text) || utf8.Valid(text) && !utf8.Valid(out) {
			t.Fatalf("%.99q became %.99q", text, out)
		}
	}
	if len(bytes.Fields(words)) != len(bytes.Fields(tags)) {
		t.Fatalf("%.99q has the tags %.99q", words, tags)
	}
}

func TestTibetanTakesEveryCodePointAndLongLines(t *testing.T) {
	var segmenter segment.Tibetan
	for r := rune(0x0F00); r <= 0x0FFF; r++ {
		checkTibetanLosesNothing(t, &segmenter, fmt.Appendf(nil, "%c་ཀ%[1]cས་a%[1]c%[1]cའི %[1]c", r))
	}
	for _, unit := range []string{"རྒྱལ་པོའི་", "ཀ", "\u0f72\u0f71", "ཀ\u200b", "a ", "ཀ།"} {
		checkTibetanLosesNothing(t, &segmenter, bytes.Repeat([]byte(unit), 1<<18/len(unit)))
	}
}

func TestTibetanDoesNotAllocate(t *testing.T) {
	var segmenter segment.Tibetan
	text := []byte("རྒྱལ་པོའི་ཁང་པར་སོང་ངོ་། །see page 4")
	words, tags := segmenter.AppendTagged(nil, nil, text)
	if n := testing.AllocsPerRun(10, func() { segmenter.AppendTagged(words[:0], tags[:0], text) }); n != 0 {
		t.Errorf("%v allocations for a line", n)
	}
}

func FuzzTibetan(f *testing.F) {
	f.Add("རྒྱལ་པོའི་ཁང་པ། see 4", "པོའི་ཁང")
	f.Add("བྱ་བ ར་ ༡༢༘་པའིའོ\xff", "བ ར་ ༡")
	f.Fuzz(func(t *testing.T, text, term string) {
		segmenter, err := segment.NewTibetan(segment.TibetanOptions{NextTerm: finding(term)})
		if err != nil {
			t.Fatal(err)
		}
		checkTibetanLosesNothing(t, segmenter, []byte(text))
	})
}
