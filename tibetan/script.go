package tibetan

// Text is a string or a byte slice that holds UTF-8.
type Text interface{ ~string | ~[]byte }

// Tsek parts syllables, and Shad ends a clause.
const (
	Tsek = "་"
	Shad = "།"
)

// width is the length in UTF-8 of every character of the Tibetan block.
const width = 3

const (
	tsek        = '\u0F0B'
	noBreakTsek = '\u0F0C'
	tsaPhru     = '\u0F39'
	achung      = 'འ'
	longVowel   = '\u0F71'
	anusvara    = '\u0F7E'
	visarga     = '\u0F7F'
	halanta     = '\u0F84'
	// subjoin is the distance from a letter to its subjoined form.
	subjoin = 0x50
)

// at returns the Tibetan character that starts at byte i, or 0 if there is none.
func at[T Text](text T, i int) rune {
	if i < 0 || i+width > len(text) || text[i] != 0xE0 || text[i+1]&0xFC != 0xBC || text[i+2]&0xC0 != 0x80 {
		return 0
	}
	return 0x0F00 | rune(text[i+1]&3)<<6 | rune(text[i+2]&0x3F)
}

// last returns the Tibetan character that ends text, or 0 if there is none.
func last[T Text](text T) rune { return at(text, len(text)-width) }

func isBase(r rune) bool      { return r >= 0x0F40 && r <= 0x0F6C }
func isSubjoined(r rune) bool { return r >= 0x0F8D && r <= 0x0FBC }
func isTsek(r rune) bool      { return r == tsek || r == noBreakTsek }
func isVowel(r rune) bool     { return r >= 0x0F71 && r <= 0x0F7D || r == 0x0F80 || r == 0x0F81 }

// isEmphasis reports the two marks that underline a syllable without changing it.
func isEmphasis(r rune) bool { return r == 0x0F35 || r == 0x0F37 }

// isMark reports whether r attaches to the base letter before it.
func isMark(r rune) bool {
	return r >= 0x0F71 && r <= 0x0F87 && r != 0x0F85 || isSubjoined(r) || r == tsaPhru || isEmphasis(r)
}

// IsLetter reports whether r can be part of a Tibetan syllable: a letter, a
// vowel or another mark. Tsek, shad and digits are not.
func IsLetter(r rune) bool {
	return isBase(r) || isMark(r) || r == 'ༀ' || r >= 0x0F88 && r <= 0x0F8C
}

// takesPrefix reports whether the letter prefix may stand before an unstacked root.
func takesPrefix(prefix, root rune) bool {
	var roots string
	switch prefix {
	case 'ག':
		roots = "ཅཉཏདནཙཞཟཡཤས"
	case 'ད':
		roots = "ཀགངཔབམ"
	case 'བ':
		roots = "ཀགཅཏདཙཞཟཤས"
	case 'མ':
		roots = "ཁགངཆཇཉཐདནཚཛ"
	case 'འ':
		roots = "ཁགཆཇཐདཕབཚཛ"
	}
	for i := 0; i < len(roots); i += width {
		if at(roots, i) == root {
			return true
		}
	}
	return false
}
