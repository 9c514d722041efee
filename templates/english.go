package templates

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/corpus/corpus/internal/english"
	"github.com/corpus/corpus/terminology"
)

// A noun is a term's English as a slot writes it.
type noun struct {
	text              string
	plural, countable bool
}

// AppendEnglish appends the English side to dst.
func (s *Sentence) AppendEnglish(dst []byte) []byte {
	words := s.Shape.english
	// A word that comes out empty hands its space and its capital to the next.
	var dropped *word
	for i := range words {
		w := &words[i]
		text := s.textOf(i)
		lead, capital := w.lead, w.capital
		if dropped != nil && !w.isPunctuation() {
			lead, capital = dropped.lead, capital || dropped.capital
		}
		if text == "" {
			if dropped == nil {
				dropped = w
			}
			continue
		}
		dst, dropped = append(dst, lead...), nil
		if capital {
			dst = appendCapitalised(dst, text)
		} else {
			dst = append(dst, text...)
		}
		if w.role == termWord && s.modifier(w.place) != nil {
			dst = append(append(dst, ' '), s.noun(w.place).text...)
		}
	}
	return dst
}

// textOf returns what word i becomes; for a modified term, that is its modifier.
func (s *Sentence) textOf(i int) string {
	switch w := &s.Shape.english[i]; w.role {
	case termWord:
		if modifier := s.modifier(w.place); modifier != nil {
			return modifier.en
		}
		return s.noun(w.place).text
	case agreeing:
		if len(w.with) > 1 || s.noun(w.with[0]).plural {
			return w.plural
		}
	case articleIfOne:
		if n := s.noun(w.with[0]); n.plural || !n.countable {
			return ""
		} else if w.text == "" && namesKind(n.text) {
			return "the"
		}
		fallthrough
	case article:
		if i+1 < len(s.Shape.english) {
			return english.Article(s.textOf(i + 1))
		}
	}
	return s.Shape.english[i].text
}

// namesKind reports whether a countable noun stands for its whole kind where a frame gives it no article of its own.
func namesKind(noun string) bool {
	return strings.HasSuffix(noun, " tree") || strings.HasSuffix(noun, " plant") || noun == "common cold"
}

func (s *Sentence) noun(place int) noun {
	term, wanted := s.Terms[place], s.Shape.numbers[place]
	if wanted == singular && term.Plural || wanted == plural && !term.Plural {
		return s.Shape.Frame.otherNumber(term)
	}
	return noun{term.English, term.Plural, term.Countable}
}

// otherNumber returns a singular term in the plural or a plural one in the singular, unless it has no such form.
func (f *Frame) otherNumber(term *terminology.Term) noun {
	if known, ok := f.inflected.Load(term); ok {
		return known.(noun)
	}
	other := noun{text: english.Plural(term.English), plural: true, countable: true}
	if term.Plural {
		other.text = english.Singular(term.English)
		other.plural = other.text == term.English
	} else if _, known := english.Countable(term.English); !term.Countable && (known || !term.CountableGuessed) {
		other = noun{text: term.English}
	}
	f.inflected.Store(term, other)
	return other
}

// appendCapitalised leaves alone a word with a capital of its own, such as pH.
func appendCapitalised(dst []byte, text string) []byte {
	first, size := utf8.DecodeRuneInString(text)
	if second, _ := utf8.DecodeRuneInString(text[size:]); unicode.IsUpper(second) {
		return append(dst, text...)
	}
	return append(utf8.AppendRune(dst, unicode.ToTitle(first)), text[size:]...)
}
