package tibetan

import (
	"strings"
	"sync"
	"unicode/utf8"
)

// The alphabet of THL's Extended Wylie Transliteration Scheme (EWTS), as pairs
// of a spelling and its Tibetan. Where two spellings share their Tibetan, the
// first is the one written.
const (
	ewtsLetters = `k ཀ kh ཁ g ག ng ང c ཅ ch ཆ j ཇ ny ཉ t ཏ th ཐ d ད n ན p པ ph ཕ b བ m མ ts ཙ tsh ཚ dz ཛ w ཝ
		zh ཞ z ཟ ' འ y ཡ r ར l ལ sh ཤ s ས h ཧ T ཊ Th ཋ D ཌ N ཎ Sh ཥ R ཪ W ཝ Y ཡ ’ འ ‘ འ ʼ འ` +
		" f ཕ\u0F39 v བ\u0F39 gh ག\u0FB7 dh ད\u0FB7 Dh ཌ\u0FB7 bh བ\u0FB7 dzh ཛ\u0FB7"
	ewtsVowels = "i \u0F72 u \u0F74 e \u0F7A o \u0F7C ai \u0F7B au \u0F7D -i \u0F80 " +
		"A \u0F71 I \u0F71\u0F72 U \u0F71\u0F74 -I \u0F71\u0F80"
	ewtsSigns       = "M \u0F7E ~M \u0F83 ~M` \u0F82 H \u0F7F ? \u0F84 ^ \u0F39 X \u0F37 ~X \u0F35"
	ewtsPunctuation = "* ༌ / ། ; ༏ | ༑ ! ༈ : ༔ = ༴ < ༺ > ༻ ( ༼ ) ༽ @ ༄ # ༅ $ ༆ % ༇ & ྅ " +
		"0 ༠ 1 ༡ 2 ༢ 3 ༣ 4 ༤ 5 ༥ 6 ༦ 7 ༧ 8 ༨ 9 ༩"

	// nativeStacks are the stacks of Tibetan words, which EWTS writes without "+".
	nativeStacks = `
		རྐ རྒ རྔ རྗ རྙ རྟ རྡ རྣ རྦ རྨ རྩ རྫ ལྐ ལྒ ལྔ ལྕ ལྗ ལྟ ལྡ ལྤ ལྦ ལྷ སྐ སྒ སྔ སྙ སྟ སྡ སྣ སྤ སྦ སྨ སྩ
		ཀྱ ཁྱ གྱ པྱ ཕྱ བྱ མྱ ཀྲ ཁྲ གྲ ཏྲ ཐྲ དྲ ནྲ པྲ ཕྲ བྲ མྲ ཛྲ ཤྲ སྲ ཧྲ ཀླ གླ བླ ཟླ རླ སླ
		རྐྱ རྒྱ རྨྱ སྐྱ སྒྱ སྤྱ སྦྱ སྨྱ སྐྲ སྒྲ སྣྲ སྤྲ སྦྲ སྨྲ
		ཀྭ ཁྭ གྭ ཅྭ ཉྭ ཏྭ དྭ ཙྭ ཚྭ ཞྭ ཟྭ རྭ ལྭ ཤྭ སྭ ཧྭ གྲྭ དྲྭ ཕྱྭ རྒྭ རྩྭ`
	longestNativeStack = 3
)

type glyphKind uint8

const (
	noGlyph glyphKind = iota
	letterGlyph
	vowelGlyph
	signGlyph
	punctuationGlyph
)

// A glyph is one symbol of EWTS.
type glyph struct {
	wylie, script string
	kind          glyphKind
}

type alphabet struct {
	// byInitial holds the glyphs that start with each byte.
	byInitial [256][]glyph
	// spelling holds the Wylie of each single character of the Tibetan block.
	spelling [256]string
	native   map[string]bool
}

var (
	alphabetOnce sync.Once
	theAlphabet  alphabet
)

func ewts() *alphabet {
	alphabetOnce.Do(func() {
		a := &theAlphabet
		a.add(letterGlyph, ewtsLetters)
		a.add(vowelGlyph, ewtsVowels)
		a.add(signGlyph, ewtsSigns)
		a.add(punctuationGlyph, ewtsPunctuation)
		a.byInitial['a'] = append(a.byInitial['a'], glyph{"a", "", vowelGlyph})
		a.native = map[string]bool{}
		for stack := range strings.FieldsSeq(nativeStacks) {
			a.native[stack] = true
		}
	})
	return &theAlphabet
}

func (a *alphabet) add(kind glyphKind, pairs string) {
	fields := strings.Fields(pairs)
	for i := 0; i < len(fields); i += 2 {
		g := glyph{fields[i], fields[i+1], kind}
		a.byInitial[g.wylie[0]] = append(a.byInitial[g.wylie[0]], g)
		if r := at(g.script, 0); len(g.script) == width && a.wylieOf(r) == "" {
			a.spelling[r&0xFF] = g.wylie
		}
	}
}

func (a *alphabet) wylieOf(r rune) string { return a.spelling[r&0xFF] }

// glyphAt returns the longest glyph that starts text. A capital that EWTS
// does not use is read as the small letter.
func (a *alphabet) glyphAt(text []byte, lower bool) (longest glyph) {
	if len(text) == 0 {
		return longest
	}
	initial := text[0]
	if lower {
		initial |= 0x20
	}
	for _, g := range a.byInitial[initial] {
		if n := len(g.wylie); n > len(longest.wylie) && n <= len(text) && string(text[1:n]) == g.wylie[1:] {
			longest = g
		}
	}
	if longest.kind == noGlyph && !lower && isCapital(initial) {
		return a.glyphAt(text, true)
	}
	return longest
}

func isCapital(c byte) bool { return c >= 'A' && c <= 'Z' }

// appendSubjoined appends a letter in the form that it takes below another.
func appendSubjoined(dst []byte, letter glyph) []byte {
	switch letter.wylie {
	case "W":
		return append(dst, "\u0FBA"...)
	case "Y":
		return append(dst, "\u0FBB"...)
	case "R":
		return append(dst, "\u0FBC"...)
	}
	return append(utf8.AppendRune(dst, at(letter.script, 0)+subjoin), letter.script[width:]...)
}
