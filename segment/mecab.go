package segment

import (
	"strings"
	"sync"

	"github.com/ikawaha/kagome-dict/ipa"
	"github.com/ikawaha/kagome/v2/tokenizer"
)

// MeCab segments Japanese by MeCab's method with the IPA dictionary, through github.com/ikawaha/kagome.
// The zero value is ready, and safe for concurrent use.
type MeCab struct{}

var mecabTokenizer = sync.OnceValue(func() *tokenizer.Tokenizer {
	// The shrunk dictionary lacks only readings and base forms.
	t, err := tokenizer.New(ipa.DictShrink(), tokenizer.OmitBosEos())
	if err != nil {
		panic("segment: kagome's own dictionary: " + err.Error())
	}
	return t
})

// Append appends the words of text to dst with a space between each two. White space is dropped and nothing else.
func (MeCab) Append(dst, text []byte) []byte {
	dst, _ = mecabAnalyse(dst, nil, text, false)
	return dst
}

// AppendTagged is like [MeCab.Append], and also appends each word's part of speech to tags, with a space between each two.
func (MeCab) AppendTagged(dst, tags, text []byte) (outDst, outTags []byte) {
	return mecabAnalyse(dst, tags, text, true)
}

func mecabAnalyse(dst, tags, text []byte, tagged bool) (outDst, outTags []byte) {
	separator := ""
	for _, token := range mecabTokenizer().Tokenize(string(text)) {
		// A run of unknown signs can hold white space.
		for word := range strings.FieldsSeq(token.Surface) {
			dst = append(append(dst, separator...), word...)
			if tagged {
				tags = append(append(tags, separator...), token.POS()[0]...)
			}
			separator = " "
		}
	}
	return dst, tags
}
