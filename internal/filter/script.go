package filter

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/language"

	"github.com/corpus/corpus/internal/yamlfile"
)

// Scripts tells the letters of some writing systems from all others. It is safe for concurrent use.
type Scripts struct {
	tables []*unicode.RangeTable
	kinds  [1 << 16]letterKind
}

type letterKind uint8

const (
	notLetter letterKind = iota
	foreignLetter
	ownLetter
)

// NewScripts takes Unicode's names of scripts, such as Han, in any letter case.
func NewScripts(names []string) (*Scripts, error) {
	scripts := &Scripts{}
	known := slices.Sorted(maps.Keys(unicode.Scripts))
	for _, name := range names {
		i := slices.IndexFunc(known, func(script string) bool { return strings.EqualFold(script, name) })
		if i < 0 {
			return nil, fmt.Errorf("there is no script %q%s", name, yamlfile.Suggest(name, known))
		}
		scripts.tables = append(scripts.tables, unicode.Scripts[known[i]])
	}
	for r := range scripts.kinds {
		scripts.kinds[r] = scripts.kindOf(rune(r))
	}
	return scripts, nil
}

func (s *Scripts) kindOf(r rune) letterKind {
	switch {
	case !unicode.In(r, unicode.L, unicode.M):
		return notLetter
	case unicode.In(r, s.tables...):
		return ownLetter
	case unicode.In(r, unicode.Common, unicode.Inherited):
		return notLetter
	}
	return foreignLetter
}

// Count returns the number of letters in these scripts, and of all letters.
func (s *Scripts) Count(text []byte) (own, all int) {
	var counts [3]int
	for len(text) > 0 {
		r, width := utf8.DecodeRune(text)
		if text = text[width:]; int(r) < len(s.kinds) {
			counts[s.kinds[r]]++
		} else {
			counts[s.kindOf(r)]++
		}
	}
	return counts[ownLetter], counts[ownLetter] + counts[foreignLetter]
}

// Share returns the share of a text's letters that are in these scripts, or 1 if it has none.
func (s *Scripts) Share(text []byte) float64 {
	if own, all := s.Count(text); all > 0 {
		return float64(own) / float64(all)
	}
	return 1
}

// scriptNames gives Unicode's names for ISO 15924's codes.
const scriptNames = "Latn:Latin Cyrl:Cyrillic Arab:Arabic Hans:Han Hant:Han Jpan:Han,Hiragana,Katakana Kore:Hangul,Han Tibt:Tibetan " +
	"Deva:Devanagari Beng:Bengali Guru:Gurmukhi Gujr:Gujarati Orya:Oriya Taml:Tamil Telu:Telugu Knda:Kannada Mlym:Malayalam Sinh:Sinhala " +
	"Thai:Thai Laoo:Lao Khmr:Khmer Mymr:Myanmar Grek:Greek Hebr:Hebrew Armn:Armenian Geor:Georgian Ethi:Ethiopic Mong:Mongolian Thaa:Thaana"

// ScriptsOf returns the scripts in which a language, such as zh or sr-Latn, is usually written. It is nil for an unknown one.
func ScriptsOf(code string) []string {
	tag, err := language.Parse(code)
	script, confidence := tag.Script()
	if err != nil || confidence == language.No {
		return nil
	}
	for entry := range strings.FieldsSeq(scriptNames) {
		if names, found := strings.CutPrefix(entry, script.String()+":"); found {
			return strings.Split(names, ",")
		}
	}
	return nil
}
