package tibetan

import (
	"bytes"
	"slices"
	"strings"
)

// ToWylie returns text as [AppendToWylie] writes it.
func ToWylie(text string) string { return string(AppendToWylie(nil, []byte(text))) }

// AppendToWylie appends src in Extended Wylie (EWTS). Other scripts go in square
// brackets, and what EWTS cannot spell becomes a \u escape, so that
// [AppendFromWylie] always gives back the normalised text.
func AppendToWylie(dst, src []byte) []byte {
	// The normalised text is kept in dst, below the Wylie, until that is complete.
	floor := len(dst)
	dst = AppendNormalized(dst, src)
	text := dst[floor:]
	a := ewts()
	for i := 0; i < len(text); {
		switch r := at(text, i); {
		case IsLetter(r):
			end := i
			for IsLetter(at(text, end)) {
				end += width
			}
			dst, i = a.appendSyllable(dst, text[i:end]), end
		case r == tsek && takesTsek(at(text, i-width)):
			dst, i = append(dst, ' '), i+width
		case r != 0 && a.wylieOf(r) != "":
			dst, i = append(dst, a.wylieOf(r)...), i+width
		case r != 0:
			dst, i = appendEscape(dst, r), i+width
		case text[i] == ' ':
			dst, i = append(dst, '_'), i+1
		case text[i] < ' ':
			dst, i = append(dst, text[i]), i+1
		default:
			dst, i = appendForeign(dst, text, i)
		}
	}
	return slices.Delete(dst, floor, floor+len(text))
}

func appendEscape(dst []byte, r rune) []byte {
	const hex = "0123456789abcdef"
	return append(dst, '\\', 'u', '0', 'f', hex[r>>4&15], hex[r&15])
}

// appendForeign brackets the text from byte i up to the next Tibetan, and returns where it stopped.
func appendForeign(dst, text []byte, i int) ([]byte, int) {
	end := i
	for end < len(text) && text[end] >= ' ' && at(text, end) == 0 {
		end++
	}
	foreign := bytes.TrimRight(text[i:end], " ")
	dst = append(dst, '[')
	for _, c := range foreign {
		if c == '[' || c == ']' || c == '\\' {
			dst = append(dst, '\\')
		}
		dst = append(dst, c)
	}
	return append(dst, ']'), i + len(foreign)
}

// appendSyllable writes the usual spelling if it reads back as the syllable, and escapes otherwise.
func (a *alphabet) appendSyllable(dst, syllable []byte) []byte {
	start := len(dst)
	dst = a.appendStacks(dst, syllable)
	var scratch [64]byte
	check := wylieReader{alphabet: a, src: dst[start:]}
	if bytes.Equal(check.read(scratch[:0]), syllable) && check.fault == "" {
		return dst
	}
	dst = dst[:start]
	for i := 0; i < len(syllable); i += width {
		dst = appendEscape(dst, at(syllable, i))
	}
	return dst
}

func (a *alphabet) appendStacks(dst, syllable []byte) []byte {
	root := 0
	if hasPrefix(syllable) {
		root = width
		dst = append(dst, a.wylieOf(at(syllable, 0))...)
		if at(syllable, root) == 'ཡ' {
			dst = append(dst, '.')
		}
	}
	suffixes := suffixStart(syllable, root)
	for i := root; i < suffixes; {
		end := stackEnd(syllable, i)
		if i > 0 && at(syllable, i) == 'ཨ' {
			dst = append(dst, '.')
		}
		dst, i = a.appendStack(dst, syllable[i:end]), end
	}
	for i := suffixes; i < len(syllable); i += width {
		dst = append(dst, a.wylieOf(at(syllable, i))...)
	}
	return dst
}

func stackEnd(syllable []byte, start int) int {
	end := start + width
	for isMark(at(syllable, end)) {
		end += width
	}
	return end
}

// hasPrefix reports whether the first letter of a syllable is a prefix, and so has no vowel.
func hasPrefix(syllable []byte) bool {
	first, second, third := at(syllable, 0), at(syllable, width), at(syllable, 2*width)
	switch {
	case first == 'བ' && (second == 'ར' || second == 'ལ'):
		return isSubjoined(third)
	case !takesPrefix(first, second) || third == 0:
		return false
	case third == 'ས' && len(syllable) == 3*width && strings.ContainsRune("གངབམ", second):
		// Both readings are legal. These are the words in use: dgas, 'gas, dmas and dbas, but mangs, bags and dangs.
		return first == 'འ' || first == 'ད' && second != 'ང'
	}
	return true
}

// suffixStart returns where the suffixes after the root at byte root begin.
func suffixStart(syllable []byte, root int) int {
	end := len(syllable)
	final, before := at(syllable, end-width), at(syllable, end-2*width)
	switch {
	case end-width <= root || !strings.ContainsRune("གངདནབམའརལས", final):
		return end
	case end-2*width > root && (final == 'ས' && strings.ContainsRune("གངབམ", before) || final == 'ད' && strings.ContainsRune("ནརལ", before)):
		return end - 2*width
	}
	return end - width
}

func (a *alphabet) appendStack(dst, stack []byte) []byte {
	end := width
	for markRank(at(stack, end)) == subjoinedRank {
		end += width
	}
	dst = a.appendLetters(dst, stack[:end])
	vowels := end
	for ; isVowel(at(stack, end)); end += width {
		if end > vowels {
			dst = append(dst, '+')
		}
		vowel := a.wylieOf(at(stack, end))
		if short := a.wylieOf(at(stack, end+width)); vowel == "A" && longVowelOf(short) != "" {
			vowel, end = longVowelOf(short), end+width
		}
		dst = append(dst, vowel...)
	}
	if end == vowels && at(stack, end) != halanta {
		dst = append(dst, 'a')
	}
	for ; end < len(stack); end += width {
		dst = append(dst, a.wylieOf(at(stack, end))...)
	}
	return dst
}

func longVowelOf(short string) string {
	switch short {
	case "i":
		return "I"
	case "u":
		return "U"
	case "-i":
		return "-I"
	}
	return ""
}

func (a *alphabet) appendLetters(dst, letters []byte) []byte {
	native := a.native[string(letters)]
	for i := 0; i < len(letters); i += width {
		r := at(letters, i)
		if i > 0 && !native {
			dst = append(dst, '+')
		}
		if r >= '\u0FBA' {
			dst = append(dst, "WYR"[(r-'\u0FBA')%3])
			continue
		}
		if isSubjoined(r) {
			r -= subjoin
		}
		switch marked := at(letters, i+width) == tsaPhru; {
		case marked && r == 'ཕ':
			dst, i = append(dst, 'f'), i+width
		case marked && r == 'བ':
			dst, i = append(dst, 'v'), i+width
		default:
			dst = append(dst, a.wylieOf(r)...)
		}
	}
	return dst
}
