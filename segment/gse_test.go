package segment_test

import (
	"strings"
	"testing"

	"github.com/corpus/corpus/segment"
)

func TestGSE(t *testing.T) {
	chinese, err := segment.NewGSE("zh")
	if err != nil {
		t.Fatal(err)
	}
	for text, want := range map[string][2]string{
		"":                  {"", ""},
		"请把USB线插到MiniDock上": {"请 把 USB 线 插到 MiniDock 上", "v p x zg v x f"},
		"臺灣的 電腦":            {"臺灣 的   電腦", "ns uj n"},
	} {
		if tokens, tags := chinese.AppendTagged(nil, nil, []byte(text)); [2]string{string(tokens), string(tags)} != want {
			t.Errorf("%q: got %q and %q, want %q", text, tokens, tags, want)
		}
	}
	if _, err := segment.NewGSE("en"); err == nil {
		t.Error("English was accepted")
	}
}

// checkTagged checks that only white space is lost, and that each word has a tag.
func checkTagged(t *testing.T, segment func(dst, tags, text []byte) ([]byte, []byte), text string) {
	t.Helper()
	tokens, tags := segment(nil, nil, []byte(text))
	words := strings.Fields(string(tokens))
	if strings.Join(words, "") != strings.Join(strings.Fields(text), "") || len(words) != len(strings.Fields(string(tags))) {
		t.Errorf("%q became %q, tagged %q", text, tokens, tags)
	}
}

func FuzzGSE(f *testing.F) {
	f.Add("到了\U0001F6B2真好 T恤İ\u3000\x00\xff1號店")
	chinese, err := segment.NewGSE("zh")
	if err != nil {
		f.Fatal(err)
	}
	chinese.Append(nil, nil) // loads the dictionary outside the fuzzer's time limit
	f.Fuzz(func(t *testing.T, text string) { checkTagged(t, chinese.AppendTagged, text) })
}
