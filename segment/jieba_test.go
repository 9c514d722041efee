package segment_test

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"log"
	"math/rand/v2"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/corpus/corpus/internal/testkit"
	"github.com/corpus/corpus/segment"
)

func ExampleJieba() {
	jieba, err := segment.NewJieba(segment.JiebaOptions{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%s\n", jieba.Append(nil, []byte("请把USB线插到MiniDock上")))
	// Output: 请 把 USB 线插 到 MiniDock 上
}

func newJieba(t testing.TB, options segment.JiebaOptions) *segment.Jieba {
	t.Helper()
	jieba, err := segment.NewJieba(options)
	if err != nil {
		t.Fatal(err)
	}
	return jieba
}

// segmentLines returns what a segmenter prints for a file of these lines.
func segmentLines(segment func(dst, text []byte) []byte, lines []string) []byte {
	var out []byte
	for _, line := range lines {
		out = append(segment(out, []byte(line)), '\n')
	}
	return out
}

func compareSegmented(t *testing.T, got, want []byte) {
	t.Helper()
	gotLines, wantLines := bytes.Split(got, []byte("\n")), bytes.Split(want, []byte("\n"))
	if len(gotLines) != len(wantLines) {
		t.Fatalf("%d lines, want %d", len(gotLines), len(wantLines))
	}
	for i := range gotLines {
		if !bytes.Equal(gotLines[i], wantLines[i]) {
			t.Fatalf("line %d:\n got %q\nwant %q", i+1, gotLines[i], wantLines[i])
		}
	}
}

func TestJiebaCuts(t *testing.T) {
	for _, c := range []struct {
		text, dict, want string
		noHMM            bool
	}{
		{text: "", want: ""},
		{text: "a b", want: "a   b"},
		{text: "一\r\n二\r三", want: "一 \r\n 二 \r 三"},
		{text: "到了\U0001F6B2真好", want: "到 了 \U0001F6B2 真 好"},
		{text: "好\xe4\xb8好", want: "好 \xe4 \xb8 好"},
		{text: "涨了3.5%的C++", want: "涨 了 3.5% 的 C++"},
		{text: "涨了3.5%", noHMM: true, want: "涨 了 3 . 5 %"},
		{text: "网易杭研大厦", want: "网易 杭研 大厦"},
		{text: "网易杭研大厦", noHMM: true, want: "网易 杭 研 大厦"},
		{text: "网易杭研大厦", dict: "杭研 0", want: "网易 杭 研 大厦"},
		{text: "网易杭研大厦", dict: "杭研大厦", want: "网易 杭研大厦"},
		{text: "网易杭研大厦", dict: "\uFEFF\r\n杭研大厦\t20  ns \r\n", want: "网易 杭研大厦"},
	} {
		jieba := newJieba(t, segment.JiebaOptions{NoHMM: c.noHMM, UserDict: strings.NewReader(c.dict)})
		if got := string(jieba.Clone().Append(nil, []byte(c.text))); got != c.want {
			t.Errorf("%+v: got %q", c, got)
		}
	}
}

func TestJiebaRefusesBadDictionaries(t *testing.T) {
	for dict, want := range map[string]string{
		"好\n\xff":                       "line 2: the text is not UTF-8",
		strings.Repeat("好", 256):        "line 1: the word is longer",
		"好 999999999999999999999999999": "line 1: the counts add up",
	} {
		if _, err := segment.NewJieba(segment.JiebaOptions{UserDict: strings.NewReader(dict)}); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestJiebaGolden(t *testing.T) {
	for _, c := range [][2]string{
		{"input/train.zh", "jieba/train.jieba.zh"},
		{"input/valid.zh", "jieba/valid.jieba.zh"},
		{"input/train.zh", "jieba/train.jieba-nohmm.zh"},
		{"edge/edge.zh", "edge/edge.jieba-stdin.zh"},
	} {
		jieba := newJieba(t, segment.JiebaOptions{NoHMM: strings.Contains(c[1], "nohmm")})
		lines := testkit.Lines(t, testkit.Shared(t, "data/zh/golden/"+c[0]))
		for i := range lines {
			lines[i] = strings.TrimSuffix(lines[i], "\r")
		}
		compareSegmented(t, segmentLines(jieba.Append, lines), testkit.Read(t, testkit.Shared(t, "data/zh/golden/"+c[1])))
	}
}

func TestJiebaWholeCorpus(t *testing.T) {
	out := segmentLines(newJieba(t, segment.JiebaOptions{}).Append, testkit.Lines(t, testkit.Shared(t, "data/zh/corpus/train.zh.gz")))
	entry := fmt.Sprintf("%x  train.jieba.zh\n", sha256.Sum256(out))
	if !bytes.Contains(testkit.Read(t, testkit.Shared(t, "data/zh/golden/full/stages.sha256")), []byte(entry)) {
		t.Errorf("stages.sha256 lacks %s", entry)
	}
}

func TestJiebaMatchesPython(t *testing.T) {
	python := testkit.Python(t)
	var lines []string
	for _, name := range []string{"zho-TW", "jpn", "zho-CN"} {
		text := testkit.Read(t, testkit.Shared(t, "data/zh/ntrex/newstest2019-ref."+name+".txt"))
		lines = append(lines, strings.Split(string(text), "\r\n")[:600]...)
	}
	random := rand.New(rand.NewPCG(1, 2))
	known := []rune(strings.Join(lines, ""))
	excerpt := func(longest int) string {
		at := random.IntN(len(known) - longest)
		return string(known[at : at+1+random.IntN(longest)])
	}
	odd := []string{"a", "B", "T", "c", "1", "4S", ".", "%", "#", "&", "+", "_", "-", " ", "\t", "\u3000", "γ", "射线", "店", "哈", "哈哈", "一", "鿕", "鿖", "𠮷"}
	for range 3000 {
		var line strings.Builder
		for range random.IntN(20) {
			choices := []string{excerpt(4), odd[random.IntN(len(odd))], string(rune(0x4E00 + random.IntN(0x5200)))}
			line.WriteString(strings.Repeat(choices[random.IntN(3)], 1+random.IntN(8)/6*2))
		}
		lines = append(lines, line.String())
	}
	dict := "γ射线\nγ\nEdu Trust认证\nE\nT恤 0\n哈哈 0\n哈哈 7\n的 0\n"
	for range 3000 {
		if word := strings.TrimSpace(excerpt(4)); word != "" && !strings.Contains(word, "  ") {
			dict += word + []string{"", "", " 0", " n", " 3 v", fmt.Sprint(" ", random.IntN(99999))}[random.IntN(6)] + "\n"
		}
	}
	dir := t.TempDir()
	input, dictPath := testkit.Write(t, dir, "input", strings.Join(lines, "\n")+"\n"), testkit.Write(t, dir, "dict", dict)

	for _, flags := range [][]string{{}, {"-n"}, {"-u", dictPath}, {"-u", dictPath, "-n"}} {
		command := exec.Command(python, append([]string{"-m", "jieba", "-q", "-d", " ", input}, flags...)...)
		command.Env = append(os.Environ(), "PYTHONUTF8=1")
		want, err := command.Output()
		if err != nil {
			t.Fatal(err)
		}
		options := segment.JiebaOptions{NoHMM: len(flags)%2 == 1}
		if len(flags) > 1 {
			options.UserDict = strings.NewReader(dict)
		}
		compareSegmented(t, segmentLines(newJieba(t, options).Append, lines), want)
	}
}

func TestJiebaAllocatesNothing(t *testing.T) {
	jieba := newJieba(t, segment.JiebaOptions{UserDict: strings.NewReader("杭研 0")})
	text, out := []byte("他来到了网易杭研大厦，A股涨了3.5%。"), []byte(nil)
	if n := testing.AllocsPerRun(10, func() { out = jieba.Append(out[:0], text) }); n != 0 {
		t.Errorf("%v allocations a line", n)
	}
}

func FuzzJieba(f *testing.F) {
	f.Add("他来到了网易杭研大厦 3.5%\r\n\xe4", "杭研 0\n网易杭研 n", false)
	f.Add(strings.Repeat("哈龘", 5000), strings.Repeat("哈龘", 127), true)
	f.Fuzz(func(t *testing.T, text, dict string, noHMM bool) {
		jieba, err := segment.NewJieba(segment.JiebaOptions{NoHMM: noHMM, UserDict: strings.NewReader(dict)})
		if err != nil {
			return
		}
		got := string(jieba.Append(nil, []byte(text)))
		if strings.ReplaceAll(got, " ", "") != strings.ReplaceAll(text, " ", "") {
			t.Errorf("%q became %q", text, got)
		}
	})
}

func BenchmarkJieba(b *testing.B) {
	text := testkit.Read(b, testkit.Shared(b, "data/zh/corpus/train.zh.gz"))
	lines, jieba, out := bytes.Split(text, []byte("\n")), newJieba(b, segment.JiebaOptions{}), []byte(nil)
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		for _, line := range lines {
			out = jieba.Append(out[:0], line)
		}
	}
}
