package strokes_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/corpus/corpus/internal/testkit"
	"github.com/corpus/corpus/strokes"
)

func ExampleSimplifier() {
	simplifier, _ := strokes.NewSimplifier(strokes.Japanese)
	fmt.Printf("%s\n", simplifier.Append(nil, []byte("図書館の駅に並ぶ丁寧なカメラ")))
	// Output: 图书馆の驿に并ぶ丁宁なカメラ
}

func TestSimplifier(t *testing.T) {
	for script, want := range map[strokes.Script]string{strokes.Traditional: "干燥的乾隆看著\xff", strokes.Taiwan: "干燥的乾隆看着\xff"} {
		simplifier, text, out := must(strokes.NewSimplifier(script)), []byte("乾燥的乾隆看著\xff"), []byte(nil)
		if n := testing.AllocsPerRun(5, func() { out = simplifier.Append(out[:0], text) }); n != 0 || string(out) != want {
			t.Errorf("%s: got %q with %v allocations, want %q with none", script, out, n, want)
		}
	}
	if _, err := strokes.NewSimplifier("korean"); err == nil {
		t.Error("an unknown script was accepted")
	}
}

func TestSimplifierMatchesOpenCC(t *testing.T) {
	python := testkit.Python(t)
	lines := testkit.Lines(t, testkit.Shared(t, "data/zh/ntrex/newstest2019-ref.zho-TW.txt"))
	entries, random := testkit.Lines(t, "tables/simplify.txt"), rand.New(rand.NewPCG(1, 2))
	for _, entry := range entries {
		line := []rune(strings.Fields(entry)[1] + strings.Fields(entries[random.IntN(len(entries))])[1])
		lines = append(lines, string(line), string(line[1:])+string(line))
	}
	for script, config := range map[strokes.Script]string{strokes.Traditional: "t2s", strokes.Taiwan: "tw2s", strokes.HongKong: "hk2s"} {
		command := exec.Command(python, "-c", "import opencc, sys; print(opencc.OpenCC(sys.argv[1]).convert(sys.stdin.buffer.read().decode()))", config)
		command.Stdin, command.Env = strings.NewReader(strings.Join(lines, "\n")), append(os.Environ(), "PYTHONUTF8=1")
		want, simplifier := strings.Split(string(must(command.Output())), "\n"), must(strokes.NewSimplifier(script))
		for i, line := range lines {
			if got := string(simplifier.Append(nil, []byte(line))); got != want[i] {
				t.Fatalf("%s of %q:\n got %q\nwant %q", config, line, got, want[i])
			}
		}
	}
}

func TestSimplifiedKanjiHaveStrokes(t *testing.T) {
	text := must(strokes.NewSimplifier(strokes.Japanese)).Append(nil, testkit.Read(t, testkit.Shared(t, "data/zh/ntrex/newstest2019-ref.jpn.txt")))
	_, unknown := strokes.Encoder{Table: strokes.BuiltinTable()}.Append(nil, text)
	kanji := 0
	for _, r := range string(text) {
		if r >= 0x4E00 && r <= 0x9FA5 {
			kanji++
		}
	}
	t.Logf("%d of %d kanji have no strokes", unknown, kanji)
	if unknown*100 > kanji {
		t.Error("that is more than 1%")
	}
}

func FuzzSimplifier(f *testing.F) {
	f.Add("乾燥的乾隆看著\uF900 a")
	simplifier := must(strokes.NewSimplifier(strokes.Taiwan))
	f.Fuzz(func(t *testing.T, text string) {
		if got := simplifier.Append(nil, []byte(text)); utf8.RuneCount(got) != utf8.RuneCountInString(text) {
			t.Errorf("%q became %q", text, got)
		}
	})
}
