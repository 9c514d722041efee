package strokes_test

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/corpus/corpus/internal/testkit"
	"github.com/corpus/corpus/strokes"
)

func Example() {
	latin, _ := strokes.Encoder{Table: strokes.BuiltinTable()}.Append(nil, []byte("举行了会谈"))
	cipher, _ := strokes.NewCipher(strokes.FrequencyAlphabet, 1)
	fmt.Printf("%s\n%s\n", latin, cipher.Append(nil, latin))
	// Output:
	// ootetneea ttaeer hr tneelo oyottoottn
	// iiatastto aaottd rd asttci ipiaaiiaas
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestEncoder(t *testing.T) {
	for _, c := range []struct {
		text, kept, dropped string
		unknown             int
	}{
		{"", "", "", 0},
		{" \u3000\x1f", "", "", 0},
		{"凹凸。", "ajaie aeaqe 。", "ajaie aeaqe 。", 0},
		{" a\rb\u00A0了\xe4\xb8", "a b hr \xe4\xb8", "a b hr \xe4\xb8", 0},
		{"a龥b龥", "a 龥 b 龥", "a b", 2},
		{"龦𠮷の了", "龦𠮷の hr", "龦𠮷の hr", 0},
	} {
		for drop, want := range map[bool]string{false: c.kept, true: c.dropped} {
			got, unknown := strokes.Encoder{Table: strokes.BuiltinTable(), DropUnknown: drop}.Append([]byte("> "), []byte(c.text))
			if string(got) != "> "+want || unknown != c.unknown {
				t.Errorf("%q, drop %v: got %q and %d unknown, want %q and %d", c.text, drop, got, unknown, want, c.unknown)
			}
		}
	}
}

func TestReadTable(t *testing.T) {
	long := strings.Repeat("x", 127)
	table := must(strokes.ReadTable(strings.NewReader("\uFEFF了 old\r\n\r\n了\tle \nの no\n好 " + long)))
	if got, _ := (strokes.Encoder{Table: table}).Append(nil, []byte("好了の好")); string(got) != long+" le の "+long {
		t.Errorf("got %q", got)
	}
	for content, want := range map[string]string{
		"":                  "no Chinese character",
		"了 hr\n好\n":         "line 2: want one character",
		"你好 hr\n":           "line 1: want one character",
		"\xc1\xcb hr\n":     "line 1: the text is not UTF-8",
		"好 x" + long + "\n": "line 1: the code is longer",
	} {
		if _, err := strokes.ReadTable(strings.NewReader(content)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", content, err, want)
		}
	}
}

func TestShuffledPermutesLetters(t *testing.T) {
	encode := func(table *strokes.Table) string {
		out, _ := strokes.Encoder{Table: table}.Append(nil, []byte("开会 tea"))
		return string(out)
	}
	got := []string{encode(strokes.BuiltinTable().Shuffled(1)), encode(strokes.BuiltinTable().Shuffled(2)), encode(strokes.BuiltinTable())}
	if want := []string{"iiuq2 ukiiym tea", "aail2 ijaabk tea", "eeta2 tneelo tea"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestCipher(t *testing.T) {
	for _, c := range []struct {
		alphabet string
		key      int
		want     string
	}{
		{strokes.FrequencyAlphabet, 1, "tze &zmia; E1了"},
		{strokes.FrequencyAlphabet, -25, "tze &zmia; E1了"},
		{strokes.PlainAlphabet, 28, "gsb &swqv; E1了"},
		{"eE", 1, "Eqz &quot; e1了"},
	} {
		if got := must(strokes.NewCipher(c.alphabet, c.key)).Append(nil, []byte("eqz &quot; E1了")); string(got) != c.want {
			t.Errorf("%+v: got %q", c, got)
		}
	}
	for _, alphabet := range []string{"", "a", "aba", "ab c", "abé"} {
		if _, err := strokes.NewCipher(alphabet, 1); err == nil {
			t.Errorf("the alphabet %q was accepted", alphabet)
		}
	}
}

func TestCountedAlphabet(t *testing.T) {
	var counts strokes.LetterCounts
	counts.Add([]byte("zzz QQQQ {{{{ bb a e 了"))
	if got, want := counts.Alphabet(), "zbeatoinshrdlcumwfgypvkjxq"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func latinise(lines []string) []byte {
	var out []byte
	for _, line := range lines {
		out, _ = strokes.Encoder{Table: strokes.BuiltinTable(), DropUnknown: true}.Append(out, []byte(line))
		out = append(out, '\n')
	}
	return out
}

func TestGolden(t *testing.T) {
	golden := func(name string) string { return testkit.Shared(t, "data/zh/golden/"+name) }
	for split, suffix := range map[string]string{"train": ".gz", "valid": ""} {
		latin := latinise(testkit.Lines(t, golden("moses/"+split+".tok.zh")))
		for key, lang := range []string{"zh", "zh1", "zh2"} {
			name := fmt.Sprintf("strokenet/%s.%s-en.%s%s", split, lang, lang, suffix)
			if got := must(strokes.NewCipher(strokes.FrequencyAlphabet, key)).Append(nil, latin); !bytes.Equal(got, testkit.Read(t, golden(name))) {
				t.Errorf("%s differs", name)
			}
		}
	}
	// The script starts a new line at a lone CR.
	edge := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(testkit.Read(t, golden("edge/edge.zh"))))
	if got := latinise(strings.Split(strings.TrimSuffix(edge, "\n"), "\n")); !bytes.Equal(got, testkit.Read(t, golden("edge/edge.latin.zh"))) {
		t.Errorf("edge.latin.zh differs:\n%s", got)
	}
}

func TestBuiltinTableHasEveryReferenceCode(t *testing.T) {
	var all []string
	for r := rune(0x4E00); r <= 0x9FA5; r++ {
		all = append(all, string(r))
	}
	var want []byte
	reference := must(strokes.ReadTable(bytes.NewReader(testkit.Read(t, testkit.Shared(t, "data/zh/strokes/cnchar-latin.txt")))))
	for _, char := range all {
		want, _ = strokes.Encoder{Table: reference, DropUnknown: true}.Append(want, []byte(char))
		want = append(want, '\n')
	}
	if !bytes.Equal(latinise(all), want) {
		t.Error("the tables differ")
	}
}

func TestNothingIsAllocated(t *testing.T) {
	text, reversible := []byte("他说：“a tea\t@@ 龥”"), must(strokes.NewReversible(strokes.BuiltinTable()))
	cipher, decoder := must(strokes.NewCipher(strokes.PlainAlphabet, 1)), strokes.NewDecoder(strokes.BuiltinTable())
	var latin, out []byte
	if n := testing.AllocsPerRun(10, func() {
		latin, _ = strokes.Encoder{Table: strokes.BuiltinTable()}.Append(latin[:0], text)
		out = decoder.Append(cipher.Append(out[:0], latin), latin)
		latin, _ = reversible.Append(latin[:0], text)
		out = reversible.AppendDecoded(out, latin)
	}); n != 0 {
		t.Errorf("%v allocations a line", n)
	}
}

// FuzzEncoder checks whole lines against single characters.
func FuzzEncoder(f *testing.F) {
	f.Add("他说：“a  tea\u2028at\x1c龥 ” 鬱鬱\xe4")
	f.Fuzz(func(t *testing.T, text string) {
		encoder := strokes.Encoder{Table: strokes.BuiltinTable()}
		var spaced []byte
		for rest := text; rest != ""; {
			r, width := utf8.DecodeRuneInString(rest)
			if r >= 0x4E00 && r <= 0x9FA5 {
				spaced, _ = encoder.Append(append(spaced, ' '), []byte(rest[:width]))
				spaced = append(spaced, ' ')
			} else {
				spaced = append(spaced, rest[:width]...)
			}
			rest = rest[width:]
		}
		want := bytes.Join(bytes.FieldsFunc(spaced, func(r rune) bool { return unicode.IsSpace(r) || r >= 0x1C && r <= 0x1F }), []byte(" "))
		if got, _ := encoder.Append(nil, []byte(text)); !bytes.Equal(got, want) {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	})
}

func BenchmarkEncoder(b *testing.B) {
	lines, out := bytes.Split(testkit.Read(b, testkit.Shared(b, "data/zh/golden/moses/train.tok.zh")), []byte("\n")), []byte(nil)
	for b.Loop() {
		out = out[:0]
		for _, line := range lines {
			out, _ = strokes.Encoder{Table: strokes.BuiltinTable()}.Append(out, line)
		}
	}
	b.SetBytes(int64(len(out)))
}

func BenchmarkCipher(b *testing.B) {
	text, out := testkit.Read(b, testkit.Shared(b, "data/zh/golden/strokenet/valid.zh-en.zh")), []byte(nil)
	cipher := must(strokes.NewCipher(strokes.FrequencyAlphabet, 1))
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		out = cipher.Append(out[:0], text)
	}
}
