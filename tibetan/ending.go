package tibetan

import "strings"

// A Suffix is the class of a syllable's last letter, which decides the form of
// the particle after it. A second suffix ས counts as [Sa].
type Suffix uint8

// The suffix classes. Open covers a syllable with no suffix and one that ends
// in འ. UnknownSuffix covers what spelling cannot settle, such as ཧཱུྃ, ཕཊ or a digit.
const (
	UnknownSuffix Suffix = iota
	Ga
	Nga
	Da
	Na
	Ba
	Ma
	Ra
	La
	Sa
	Open
	suffixCount
)

var (
	suffixLetters = [suffixCount]string{"unknown", "ག", "ང", "ད", "ན", "བ", "མ", "ར", "ལ", "ས", "open"}
	suffixWylie   = [suffixCount]string{"", "g", "ng", "d", "n", "b", "m", "r", "l", "s", "'"}
)

// String returns the suffix's letter, "open" or "unknown".
func (s Suffix) String() string {
	if s >= suffixCount {
		s = UnknownSuffix
	}
	return suffixLetters[s]
}

// ParseSuffix reads a suffix written as a Tibetan letter (ང), in Wylie (ng or
// nga), or as one of འ, "open", "none" and "vowel".
func ParseSuffix(name string) (Suffix, bool) {
	name = strings.ToLower(Trim(strings.TrimSpace(name)))
	if name == "འ" || name == "none" || name == "vowel" {
		return Open, true
	}
	for s := Ga; s < suffixCount; s++ {
		if name == suffixLetters[s] || strings.TrimSuffix(name, "a") == suffixWylie[s] {
			return s, true
		}
	}
	return UnknownSuffix, false
}

// Ending returns the ending of a regular word with this suffix. Use it for a
// word whose suffix is stated because [EndingOf] cannot judge it.
func (s Suffix) Ending() Ending {
	if s >= suffixCount {
		s = UnknownSuffix
	}
	return Ending{suffix: s}
}

// An Ending is all that the choice of a particle needs to know of the word
// before it. It is small and comparable. The zero Ending is unknown.
type Ending struct {
	suffix Suffix
	daDrag daDrag
}

// Suffix returns the class of the word's last letter.
func (e Ending) Suffix() Suffix { return e.suffix }

// Known reports whether spelling settles which particles may follow.
func (e Ending) Known() bool { return e.suffix != UnknownSuffix }

// EndingOf returns the ending of the last syllable of text. A final tsek, shad
// or space is ignored.
func EndingOf[T Text](text T) Ending {
	syllable := lastSyllable(trimEnd(text))
	for isEmphasis(last(syllable)) {
		syllable = syllable[:len(syllable)-width]
	}
	switch suffix := suffixOf(syllable); suffix {
	case Na, Ra, La:
		return Ending{suffix, daDragWords()[string(syllable)]}
	case Da:
		stem := syllable[:len(syllable)-width]
		if s := suffixOf(stem); (s == Na || s == Ra || s == La) && !isPrefixedRoot(stem) {
			return Ending{s, writtenDaDrag}
		}
		return Ending{suffix: Da}
	default:
		return Ending{suffix: suffix}
	}
}

func suffixOf[T Text](syllable T) Suffix {
	final := last(syllable)
	switch {
	case !isBase(at(syllable, 0)):
		return UnknownSuffix
	case isVowel(final) || isSubjoined(final) || final == tsaPhru:
		return Open
	case len(syllable) == width || final == achung:
		return Open
	}
	for s := Ga; s <= Sa; s++ {
		if at(suffixLetters[s], 0) == final {
			return s
		}
	}
	return UnknownSuffix
}
