package realiser

import (
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/corpus/corpus/internal/english"
	"github.com/corpus/corpus/terminology"
)

// A Role says what a [Word] becomes.
type Role uint8

// The roles.
const (
	PlainWord    Role = iota
	TermWord          // the term of Place, after its modifier
	AgreeingWord      // Text, or Plural if the places in With are plural
	Article           // a or an, by the word after it
	ArticleIfOne      // an article that only a countable singular in With takes
)

// A Word is one token of a shape's English side.
type Word struct {
	Role         Role
	Lead         string // the space before it
	Text, Plural string
	With         []int
	Place        int

	Capital, Punctuation bool
}

// A Number says how a term's English is inflected.
type Number uint8

// The numbers.
const (
	OwnNumber Number = iota
	Singular
	Plural
	AsIs // no inflection and no article
)

// Inflections remembers each term that a place has needed in its other number. It is safe for concurrent use.
type Inflections struct{ nouns sync.Map }

// A noun is a term's English as a slot writes it.
type noun struct {
	text              string
	plural, countable bool
}

// AppendEnglish appends the English side to dst.
func (s *Sentence) AppendEnglish(dst []byte) []byte {
	words := s.Shape.English
	// A word that comes out empty hands its space and its capital to the next.
	var dropped *Word
	for i := range words {
		w := &words[i]
		text := s.textOf(i)
		lead, capital := w.Lead, w.Capital
		if dropped != nil && !w.Punctuation {
			lead, capital = dropped.Lead, capital || dropped.Capital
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
		if w.Role == TermWord && s.modifier(w.Place) != nil {
			dst = append(append(dst, ' '), s.noun(w.Place).text...)
		}
	}
	return dst
}

// textOf returns what word i becomes; for a modified term, that is its modifier.
func (s *Sentence) textOf(i int) string {
	switch w := &s.Shape.English[i]; w.Role {
	case TermWord:
		if modifier := s.modifier(w.Place); modifier != nil {
			return modifier.English
		}
		return s.noun(w.Place).text
	case AgreeingWord:
		if len(w.With) > 1 || s.noun(w.With[0]).plural {
			return w.Plural
		}
	case ArticleIfOne:
		if n := s.noun(w.With[0]); n.plural || !n.countable {
			return ""
		} else if w.Text == "" && namesKind(n.text) {
			return "the"
		}
		fallthrough
	case Article:
		if i+1 < len(s.Shape.English) {
			return english.Article(s.textOf(i + 1))
		}
	}
	return s.Shape.English[i].Text
}

// namesKind reports whether a countable noun stands for its whole kind where a frame gives it no article of its own.
func namesKind(noun string) bool {
	return strings.HasSuffix(noun, " tree") || strings.HasSuffix(noun, " plant") || noun == "common cold"
}

func (s *Sentence) noun(place int) noun {
	term, wanted := s.Terms[place], s.Shape.Places[place].Number
	if wanted == Singular && term.Plural || wanted == Plural && !term.Plural {
		return s.Shape.Inflections.otherNumber(term)
	}
	return noun{term.English, term.Plural, term.Countable}
}

// otherNumber returns a singular term in the plural or a plural one in the singular, unless it has no such form.
func (in *Inflections) otherNumber(term *terminology.Term) noun {
	if known, ok := in.nouns.Load(term); ok {
		return known.(noun)
	}
	other := noun{text: english.Plural(term.English), plural: true, countable: true}
	if term.Plural {
		other.text = english.Singular(term.English)
		other.plural = other.text == term.English
	} else if _, known := english.Countable(term.English); !term.Countable && (known || !term.CountableGuessed) {
		other = noun{text: term.English}
	}
	in.nouns.Store(term, other)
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
