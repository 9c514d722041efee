package segment

import (
	"bytes"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"
)

func newMoses(t testing.TB, options MosesOptions) *Moses {
	t.Helper()
	m, err := NewMoses(options)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

// compareLines also checks that what dst already holds is neither changed nor taken for context.
func compareLines(t *testing.T, input, want []string, rewrite func(dst, line []byte) []byte) {
	t.Helper()
	if len(input) != len(want) {
		t.Fatalf("%d lines of input and %d expected", len(input), len(want))
	}
	faults := 0
	for i, line := range input {
		before := []string{"", "x.'", `x" `}[i%3]
		if got := string(rewrite([]byte(before), []byte(line))); got != before+want[i] {
			t.Errorf("line %d: %q\n got %q\nwant %q", i+1, line, got, before+want[i])
			if faults++; faults == 5 {
				t.FailNow()
			}
		}
	}
}

type mosesCase struct{ lang, line, want string }

func checkMoses(t *testing.T, options MosesOptions, rewrite func(m *Moses, dst, line []byte) []byte, cases []mosesCase) {
	t.Helper()
	for _, c := range cases {
		options.Lang = c.lang
		if got := string(rewrite(newMoses(t, options), nil, []byte(c.line))); got != c.want {
			t.Errorf("%s %q\n got %q\nwant %q", c.lang, c.line, got, c.want)
		}
	}
}

func TestMosesPunctuation(t *testing.T) {
	checkMoses(t, MosesOptions{}, (*Moses).AppendNormalized, []mosesCase{
		{"en", "“Wait”, he said—it’s 5 %( or so ) …", `"Wait," he said - it's 5% (or so) ...`},
		{"en", "rock’n’roll ``so''", `rock'n"roll " so " `},
		{"de", "„Ja,“ sagte er: 1\u00a0000", `"Ja", sagte er: 1,000`},
		{"fr", "Il dit\u00a0: «\u00a0oui.\u00a0» Non\u00a0!", `Il dit: "oui". Non!`},
		{"cs", `"Ano," a "ne".`, `"Ano," a "ne".`},
		{"zh", "他   说 “ 好 ”", `他 说 " 好 "`},
	})
}

func TestMosesTokenize(t *testing.T) {
	checkMoses(t, MosesOptions{}, (*Moses).AppendTokenized, []mosesCase{
		{"en", "Dr. Li's No. 5 isn't in the U.S.", "Dr. Li &apos;s No. 5 isn &apos;t in the U.S ."},
		{"en", "No. Wait... a,b 1,000, 1990's [x|y]", "No . Wait ... a , b 1,000 , 1990 &apos;s &#91; x &#124; y &#93;"},
		{"en", "He said 'go.'", "He said &apos; go . &apos; "},
		{"en", " \t", " \t"},
		{"en", "DOTMULTI THISISPROTECTED000", "DOTMULTI THISISPROTECTED000"},
		{"fr", "l'eau d'ici", "l&apos; eau d&apos; ici"},
		{"FR-ca", "l'eau", "l&apos; eau"},
		{"fra_Latn", "l'eau", "l&apos; eau"},
		{"de", "geht's bzw. Haus", "geht &apos; s bzw. Haus"},
		{"fi", "EU:ssa on: A", "EU:ssa on : A"},
		{"ca", "il·lusió A·B", "il·lusió A · B"},
		{"so", "ba'an", "ba&apos;an"},
		{"source", "Mr. Li's", "Mr. Li &apos; s"},
		{"zh", "你好，世界。", "你好 ， 世界 。"},
		{"en", "a\U00011F04b", "a \U00011F04 b"}, // a letter only since Unicode 15
	})
	checkMoses(t, MosesOptions{AggressiveHyphens: true, NoEscape: true}, (*Moses).AppendTokenized, []mosesCase{
		{"en", "a-b-c -d it's <b>", "a @-@ b @-@ c -d it 's < b >"},
	})
}

func TestMosesOwnPrefixesReplaceTheLanguages(t *testing.T) {
	for _, file := range []string{"Abs\nZiff #NUMERIC_ONLY#\n", "\uFEFFAbs. \r\n# a comment\r\n\r\nZiff\t#NUMERIC_ONLY#"} {
		checkMoses(t, MosesOptions{Prefixes: file}, (*Moses).AppendTokenized, []mosesCase{
			{"en", "Abs. A Ziff. 2 Ziff. B Mr. C", "Abs. A Ziff. 2 Ziff . B Mr . C"},
		})
	}
}

func TestMosesDetokenize(t *testing.T) {
	checkMoses(t, MosesOptions{}, (*Moses).AppendDetokenized, []mosesCase{
		{"en", "&quot; It &apos;s $ 5 ( a @-@ b ) , &quot; the boys &apos; &amp;lt; .", `"It's $5 (a-b)," the boys' &lt;.`},
		{"en", "<p> a , b </p>", "<p> a , b </p>"},
		{"fr", "l&apos; eau ? Oui .", "l'eau ? Oui."},
		{"cs", "„ je - li 3 , 5 “ tu", "„je-li 3,5“ tu"},
		{"fi", "EU : Ssa on", "EU:ssa on"},
		{"zh", "你好 世界 a 。", "你好世界 a 。"},
		{"ko", "안녕 하세요", "안녕 하세요"},
	})
}

func TestMosesLetterCase(t *testing.T) {
	checkMoses(t, MosesOptions{}, (*Moses).AppendLowercased, []mosesCase{{"", "İx  ΟΔΟΣ ǅ Ab", "i̇x  οδοσ ǆ ab"}})
	checkMoses(t, MosesOptions{}, (*Moses).AppendDetruecased, []mosesCase{
		{"", " &quot; é b . ( ß\tc : 1 d ", "&quot; É b . ( SS c : 1 d"},
	})
}

var mosesPlaceholders = []string{`\{\w+\}`, `https?://\S+`, `%\d+\$s`, `</?b>`, `\[\[.+?\]\]`}

func TestMosesKeepsProtectedSpansWhole(t *testing.T) {
	m := newMoses(t, MosesOptions{Protect: mosesPlaceholders, AggressiveHyphens: true})
	model := parseCasings(t, "hi (2/2)\n{USER_1} (1/1)\nsee (1/1)\nb (1/1)\n")
	text := "Hi {User_1}, See https://example.org/a-b?c=1&amp;d=(’2’) (%1$s) <b>[[A  B , c]]</b>."
	for _, step := range []struct {
		rewrite func(dst, line []byte) []byte
		want    string
	}{
		{m.AppendNormalized, text},
		{m.AppendTokenized, "Hi {User_1} , See https://example.org/a-b?c=1&amp;d=(’2’) ( %1$s ) <b> [[A  B , c]] </b> ."},
		{func(dst, line []byte) []byte { return m.AppendTruecased(dst, line, model) },
			"hi {User_1} , see https://example.org/a-b?c=1&amp;d=(’2’) ( %1$s ) <b> [[A  B , c]] </b> ."},
		{m.AppendLowercased, "hi {User_1} , see https://example.org/a-b?c=1&amp;d=(’2’) ( %1$s ) <b> [[A  B , c]] </b> ."},
		{m.AppendDetruecased, "Hi {User_1} , see https://example.org/a-b?c=1&amp;d=(’2’) ( %1$s ) <b> [[A  B , c]] </b> ."},
		{m.AppendDetokenized, "Hi {User_1}, see https://example.org/a-b?c=1&amp;d=(’2’) (%1$s) <b> [[A  B , c]] </b>."},
	} {
		if text = string(step.rewrite(nil, []byte(text))); text != step.want {
			t.Fatalf(" got %q\nwant %q", text, step.want)
		}
	}
	if got := string(m.AppendDetruecased(nil, []byte("http://a.b . c"))); got != "http://a.b . C" {
		t.Errorf("got %q", got)
	}
}

func mosesMethods(t testing.TB, m *Moses) map[string]func(dst, line []byte) []byte {
	model := parseCasings(t, "the (2/3) The (1)\nLi (1/1)\n")
	return map[string]func(dst, line []byte) []byte{
		"punctuation": m.AppendNormalized, "tokenize": m.AppendTokenized, "detokenize": m.AppendDetokenized,
		"lowercase": m.AppendLowercased, "detruecase": m.AppendDetruecased,
		"truecase": func(dst, line []byte) []byte { return m.AppendTruecased(dst, line, model) },
	}
}

func TestMosesAllocatesNothingForALine(t *testing.T) {
	line, dst := []byte("THE “Élan” of Dr. li’s (1\u00a0000) &quot; 中文 a-b, isn't… «it»."), make([]byte, 0, 1024)
	for name, rewrite := range mosesMethods(t, newMoses(t, MosesOptions{Protect: mosesPlaceholders})) {
		if n := testing.AllocsPerRun(10, func() { rewrite(dst, line) }); n != 0 {
			t.Errorf("%s allocates %v times", name, n)
		}
	}
}

// In quadratic time, any one of these lines would outlast the test's time limit.
func TestMosesHandlesMebibyteLines(t *testing.T) {
	methods := mosesMethods(t, newMoses(t, MosesOptions{Lang: "cs"}))
	for _, unit := range []string{"a", ".", "a.", "'", "1,", "<a ", "a|<b>", ".\"", "\u00a0cm", "& ", "a - ", "中"} {
		line := bytes.Repeat([]byte(unit), 1<<20/len(unit))
		for name, rewrite := range methods {
			if out := rewrite(nil, line); len(out) < len(line)/2 {
				t.Errorf("%s of %q leaves %d bytes", name, unit, len(out))
			}
		}
	}
}

func FuzzMoses(f *testing.F) {
	for _, line := range []string{"", "a.' ", "\xe2\x80", "<a|<b>| {x}y", "[[ a ]] @-@ b", "1\u00a02 «\x01»", "x  {a} '"} {
		f.Add(line, uint8(len(line)))
	}
	var variants []*Moses
	for _, lang := range []string{"en", "fr", "cs", "fi", "tdt"} {
		variants = append(variants, newMoses(f, MosesOptions{Lang: lang, NoEscape: true}),
			newMoses(f, MosesOptions{Lang: lang, NoEscape: true, Protect: append([]string{` x|y `}, mosesPlaceholders...)}))
	}
	visible := func(text string) string {
		return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return r < ' ' || unicode.IsSpace(r) }), "")
	}
	f.Fuzz(func(t *testing.T, line string, variant uint8) {
		m := variants[int(variant)%len(variants)]
		for name, rewrite := range mosesMethods(t, m) {
			out := string(rewrite(nil, []byte(line)))
			if !utf8.ValidString(line) {
				continue
			}
			if !utf8.ValidString(out) || name == "tokenize" && visible(out) != visible(line) {
				t.Errorf("%s of %q gives %q", name, line, out)
			}
			for _, span := range m.protected.AppendSpans(nil, []byte(line)) {
				if kept := strings.TrimSpace(line[span.Start:span.End]); !strings.Contains(out, kept) {
					t.Errorf("%s of %q gives %q, which lacks %q", name, line, out, kept)
				}
			}
		}
	})
}
