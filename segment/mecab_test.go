package segment_test

import (
	"fmt"
	"testing"

	"github.com/corpus/corpus/internal/testkit"
	"github.com/corpus/corpus/segment"
)

func ExampleMeCab() {
	words, tags := segment.MeCab{}.AppendTagged(nil, nil, []byte("東京の図書館で 本を読みました。"))
	fmt.Printf("%s\n%s\n", words, tags)
	// Output:
	// 東京 の 図書館 で 本 を 読み まし た 。
	// 名詞 助詞 名詞 助詞 名詞 助詞 動詞 助動詞 助動詞 記号
}

func TestMeCabLosesNothing(t *testing.T) {
	for _, line := range testkit.Lines(t, testkit.Shared(t, "data/zh/ntrex/newstest2019-ref.jpn.txt")) {
		checkTagged(t, segment.MeCab{}.AppendTagged, line)
	}
}

func FuzzMeCab(f *testing.F) {
	for _, seed := range []string{"", " ", "EOS\u3000カメラ!\u00A0!\x00🚲", "本\xff\xfeを\xe6\x9c"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) { checkTagged(t, segment.MeCab{}.AppendTagged, text) })
}
