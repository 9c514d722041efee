package tibetan

// NextSyllable returns the bounds of the first syllable of text that starts at
// or after byte from. The bounds leave out the tsek. When there is none, both
// are len(text). A visarga (ཿ) ends its syllable even with no tsek after it.
func NextSyllable[T Text](text T, from int) (start, end int) {
	start = from
	for start < len(text) && !IsLetter(at(text, start)) {
		start++
	}
	if start >= len(text) {
		return len(text), len(text)
	}
	for end = start; ; {
		r := at(text, end)
		if !IsLetter(r) {
			return start, end
		}
		end += width
		if r == visarga {
			return start, end
		}
	}
}

// Trim returns word without the tseks, shads and spaces at either end.
func Trim[T Text](word T) T {
	word = trimEnd(word)
	for {
		switch {
		case len(word) > 0 && word[0] == ' ':
			word = word[1:]
		case isDelimiter(at(word, 0)):
			word = word[width:]
		default:
			return word
		}
	}
}

func trimEnd[T Text](word T) T {
	for {
		switch {
		case len(word) > 0 && word[len(word)-1] == ' ':
			word = word[:len(word)-1]
		case isDelimiter(last(word)):
			word = word[:len(word)-width]
		default:
			return word
		}
	}
}

// isDelimiter reports the tseks and the shads.
func isDelimiter(r rune) bool { return r >= tsek && r <= 0x0F12 || r == 0x0F14 }

// lastSyllable returns the syllable that text ends in, which is empty if text
// ends in anything but a letter.
func lastSyllable[T Text](text T) T {
	start := len(text)
	for {
		r := at(text, start-width)
		if !IsLetter(r) || r == visarga && start < len(text) {
			return text[start:]
		}
		start -= width
	}
}

// isPrefixedRoot reports whether syllable is just a prefix and a bare root,
// such as མཁ. Spelling adds འ to these, lest the root be read as a suffix.
func isPrefixedRoot[T Text](syllable T) bool {
	return len(syllable) == 2*width && takesPrefix(at(syllable, 0), at(syllable, width))
}
