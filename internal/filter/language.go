package filter

import (
	"fmt"
	"slices"
	"strings"

	"github.com/RadhiFadlillah/whatlanggo"
	"golang.org/x/text/language"
)

// Language judges whether text is in one language. It is safe for concurrent use.
type Language struct {
	scripts *Scripts
	kana    *Scripts // for Chinese and Japanese, which share Han
	base    string
	// profile is set where the script alone does not tell the language.
	profile map[whatlanggo.Lang]bool
}

// NewLanguage takes a code such as en, bo or zh-Hant.
func NewLanguage(code string) (*Language, error) {
	names := ScriptsOf(code)
	if names == nil {
		return nil, fmt.Errorf("%q is not the code of a language with a known script", code)
	}
	base, _ := language.Make(code).Base()
	l := &Language{base: base.String()}
	var err error
	if l.scripts, err = NewScripts(names); err != nil {
		return nil, err
	}
	if names[0] == "Han" {
		l.kana, err = NewScripts([]string{"Hiragana", "Katakana"})
		return l, err
	}
	if !slices.Contains([]string{"Latin", "Cyrillic", "Arabic", "Devanagari", "Ethiopic", "Hebrew"}, names[0]) {
		return l, nil
	}
	l.profile = map[whatlanggo.Lang]bool{}
	for known := range whatlanggo.Langs {
		if known.Iso6393() == base.ISO3() || known.Iso6391() == l.base || l.base == "no" && known == whatlanggo.Nob {
			l.profile[known] = true
		}
	}
	if len(l.profile) == 0 {
		return nil, fmt.Errorf("the identifier does not know %q; the script filter can still check its letters", code)
	}
	return l, nil
}

// Score returns 1 less the confidence that a text is in another language. Text that is too short to tell scores 1.
func (l *Language) Score(text []byte) float64 {
	const (
		enoughLetters = 20
		sampleBytes   = 1000
		// Chinese or Tibetan can quote long stretches of Latin, each letter of which counts as much as a character.
		leastOwnShare = 0.1
	)
	own, all := l.scripts.Count(text)
	if float64(own) < leastOwnShare*float64(all) {
		return 0
	}
	if l.kana != nil {
		kana, _ := l.kana.Count(text)
		if l.base == "ja" && kana == 0 && own >= enoughLetters || l.base != "ja" && kana*5 > own+kana {
			return 0
		}
	}
	if l.profile == nil || all < enoughLetters {
		return 1
	}
	sample := strings.ToValidUTF8(string(text[:min(len(text), sampleBytes)]), "")
	best := whatlanggo.Detect(sample)
	// A tie has no confidence, and its winner follows the order of a map.
	if l.profile[best.Lang] || best.Confidence == 0 {
		return 1
	}
	// The library's confidence is against the runner-up, which may be a close kin of the winner. Ours must be against this language.
	rivals := map[whatlanggo.Lang]bool{best.Lang: true}
	for known := range l.profile {
		rivals[known] = true
	}
	return 1 - whatlanggo.DetectWithOptions(sample, whatlanggo.Options{Whitelist: rivals}).Confidence
}
