package segment_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/corpus/corpus/internal/testkit"
	"github.com/corpus/corpus/segment"
)

const wordPieceFixture = "\uFEFF[UNK]\r\n[MASK]\r\nun\nUn\n##aff\n##able\n##a\ncafe\n,\n=\n好\n[\n"

func newWordPiece(t testing.TB, vocab string, lowercase bool) *segment.WordPiece {
	t.Helper()
	pieces, err := segment.NewWordPiece(strings.NewReader(vocab), segment.WordPieceOptions{Lowercase: lowercase})
	if err != nil {
		t.Fatal(err)
	}
	return pieces
}

func ExampleWordPiece() {
	pieces, _ := segment.NewWordPiece(strings.NewReader("[UNK]\nun\n##aff\n##able\n,\n"), segment.WordPieceOptions{})
	fmt.Printf("%s\n", pieces.Append(nil, []byte("unaffable, sir")))
	fmt.Println(pieces.WordIDs())
	// Output:
	// un ##aff ##able , [UNK]
	// [0 0 0 0 1]
}

func TestWordPiece(t *testing.T) {
	for _, c := range []struct {
		text, want string
		lowercase  bool
		alignment  []int
	}{
		{"", "", false, nil},
		{"  Unaff  \u200B un\u00ADable\tun ", "Un ##aff un ##able un", false, []int{0, 0, 2, 2, 2}},
		{"unaffx un好un", "[UNK] un 好 un", false, []int{0, 1, 1, 1}},
		{"un[MASK][CLS", "un [MASK] [ [UNK]", false, []int{0, 0, 0, 0}},
		{"CAFÉ≠ [MASK]", "cafe = [MASK]", true, []int{0, 0, 1}},
		{"un" + strings.Repeat("a", 99), "[UNK]", false, []int{0}},
	} {
		pieces := newWordPiece(t, wordPieceFixture, c.lowercase).Clone()
		text, out := []byte(c.text), []byte(nil)
		if n := testing.AllocsPerRun(5, func() { out = pieces.Append(out[:0], text) }); n != 0 {
			t.Errorf("%q: %v allocations", c.text, n)
		}
		if string(out) != c.want || !slices.Equal(pieces.WordIDs(), c.alignment) {
			t.Errorf("%q: got %q %v, want %q %v", c.text, out, pieces.WordIDs(), c.want, c.alignment)
		}
	}
	if _, err := segment.NewWordPiece(strings.NewReader(`{"vocab": {"[UNK]": 0}}`), segment.WordPieceOptions{}); err == nil {
		t.Error("a vocabulary without [UNK] was accepted")
	}
	if got := segment.AppendJoinedWordPieces(nil, []byte("##un ##aff , # # un ##a")); string(got) != "unaff , # # una" {
		t.Errorf("joined to %q", got)
	}
}

// wordPieceReference copies a model's vocab.txt to a path, and prints the pieces of each line of standard input.
const wordPieceReference = `
import shutil, sys
from huggingface_hub import hf_hub_download
from tokenizers import Tokenizer
model, vocab = sys.argv[1:]
shutil.copy(hf_hub_download(model, "vocab.txt"), vocab)
tokenizer = Tokenizer.from_file(hf_hub_download(model, "tokenizer.json"))
if hasattr(tokenizer, "compile"):
    tokenizer = tokenizer.compile()
for line in sys.stdin.buffer:
    print(*map(tokenizer.id_to_token, tokenizer.encode(line.decode(), add_special_tokens=False).ids))
`

func TestWordPieceMatchesHuggingFace(t *testing.T) {
	python := testkit.Python(t)
	var lines []string
	for _, name := range []string{"src.eng", "ref.zho-CN", "ref.zho-TW", "ref.jpn"} {
		lines = append(lines, testkit.Lines(t, testkit.Shared(t, "data/zh/ntrex/newstest2019-"+name+".txt"))...)
	}
	parts := strings.Split("the| |ing|İ|Σ|É|e\u0301|한|が|豈|≠|$|’|\u00A0|\u0085|\v|\u200D|\uFFFD|\uE000|\U0002B820|[SEP]|[sep]|##|😀|"+strings.Repeat("é", 50), "|")
	random := rand.New(rand.NewPCG(1, 2))
	for range 3000 {
		line := string(rune(' ' + random.IntN(0x500)))
		for range random.IntN(8) {
			line += parts[random.IntN(len(parts))]
		}
		lines = append(lines, line)
	}
	for _, model := range []string{"google-bert/bert-base-multilingual-cased", "google-bert/bert-base-uncased"} {
		vocab := filepath.Join(t.TempDir(), "vocab.txt")
		command := exec.Command(python, "-c", wordPieceReference, model, vocab)
		command.Stdin, command.Stderr = strings.NewReader(strings.Join(lines, "\n")), os.Stderr
		command.Env = append(os.Environ(), "PYTHONUTF8=1")
		want, err := command.Output()
		if err != nil {
			t.Fatal(err)
		}
		pieces := newWordPiece(t, string(testkit.Read(t, vocab)), strings.HasSuffix(model, "uncased"))
		compareSegmented(t, segmentLines(pieces.Append, lines), want)
	}
}

func FuzzWordPiece(f *testing.F) {
	f.Add(" Unaffable,好 [MASK] É\xff", true)
	f.Fuzz(func(t *testing.T, text string, lowercase bool) {
		pieces := newWordPiece(t, wordPieceFixture, lowercase)
		count := len(bytes.Fields(pieces.Append(nil, []byte(text))))
		words, alignment := len(strings.FieldsFunc(text, func(r rune) bool { return r == ' ' })), pieces.WordIDs()
		if len(alignment) != count || !slices.IsSorted(alignment) || count > 0 && alignment[count-1] >= words {
			t.Errorf("%q: %d words and %d pieces are aligned as %v", text, words, count, alignment)
		}
	})
}
