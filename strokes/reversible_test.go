package strokes_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/corpus/corpus/internal/testkit"
	"github.com/corpus/corpus/strokes"
)

func ExampleReversible() {
	reversible, _ := strokes.NewReversible(strokes.BuiltinTable())
	latin, _ := reversible.Append(nil, []byte("千 tea了@@"))
	fmt.Printf("%s\n%s\n", latin, reversible.AppendDecoded(nil, latin))
	// Output:
	// tea ▁␂tea hr @␛0040
	// 千 tea了@@
}

// checkRoundTrip also checks that the form holds nothing that BPE, its undoing or a reader of lines would change.
func checkRoundTrip(t *testing.T, reversible *strokes.Reversible, text string) {
	t.Helper()
	latin, _ := reversible.Append(nil, []byte(text))
	if bytes.Contains(latin, []byte("@@")) || !bytes.Equal(latin, bytes.Join(bytes.Fields(latin), []byte(" "))) {
		t.Fatalf("%q became the fragile %q", text, latin)
	}
	if got := string(reversible.AppendDecoded(nil, latin)); got != text {
		t.Fatalf("%q became %q and then %q", text, latin, got)
	}
}

func TestReversibleOnRandomText(t *testing.T) {
	reversible, random := must(strokes.NewReversible(strokes.BuiltinTable())), rand.New(rand.NewPCG(1, 2))
	parts := strings.Split(" | |@|▁|␂|␛|0040|a|tea|tn|1|7|人|千|龥|，|\t|\n|\r|\u3000|\uFEFF|\xe2|\x96|\x81|\x00|😀", "|")
	for range 50000 {
		var text string
		for range random.IntN(8) {
			text += parts[random.IntN(len(parts))]
		}
		checkRoundTrip(t, reversible, text)
	}
}

func TestReversibleOnTheCorpus(t *testing.T) {
	reversible := must(strokes.NewReversible(strokes.BuiltinTable().Shuffled(1)))
	for _, line := range testkit.Lines(t, testkit.Shared(t, "data/zh/corpus/train.zh.gz")) {
		checkRoundTrip(t, reversible, line)
	}
}

func TestDecodeToleratesFlaws(t *testing.T) {
	reversible := must(strokes.NewReversible(strokes.BuiltinTable()))
	for text, want := range map[string]string{
		"  hr   hr ":     "了了",
		"hr7 eeta":       "了亓",
		"hr▁hr ▁ hr":     "了 了 了",
		"␂ ␂␂tea hr␂a ␂": "tea了a",
		"␛ ␛00 ␛00zz":    "0000zz",
		"zzz <unk> hr":   "zzz<unk>了",
	} {
		if got := string(reversible.AppendDecoded(nil, []byte(text))); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestIrreversibleTablesAreRefused(t *testing.T) {
	for content, want := range map[string]string{"人 tn\n入 tn": "人 and 入 share the code tn", "人 t@@": "more than ASCII letters"} {
		_, err := strokes.NewReversible(must(strokes.ReadTable(strings.NewReader(content))))
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", content, err, want)
		}
	}
}

func TestDecoder(t *testing.T) {
	got := strokes.NewDecoder(strokes.BuiltinTable()).Append(nil, []byte("eeta2 tneelo New  York 龥 hr 。"))
	if want := "开会New York龥了。"; string(got) != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func FuzzReversible(f *testing.F) {
	f.Add(" 他说  a tea@@@ ␛0040▁␂\t")
	reversible := must(strokes.NewReversible(strokes.BuiltinTable()))
	f.Fuzz(func(t *testing.T, text string) {
		checkRoundTrip(t, reversible, text)
		reversible.AppendDecoded(nil, []byte(text))
	})
}
