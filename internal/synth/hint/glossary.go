package hint

import (
	"bytes"
	"cmp"
	"slices"
	"sort"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/corpus/corpus/align"
	"github.com/corpus/corpus/internal/lang/grammar"
	"github.com/corpus/corpus/internal/lang/inflect"
	"github.com/corpus/corpus/internal/synth/phrases"
	"github.com/corpus/corpus/terminology"
)

// A Glossary gives hints for new text. It is not safe for concurrent use: give each goroutine a [Glossary.Clone].
type Glossary struct {
	source       grammar.Language
	target       grammar.Language
	endings      *inflect.Rules // the source's
	matcher      *terminology.Matcher
	inTarget     func() *terminology.Matcher
	translations []grammar.Noun // by term ID
	// byStem holds the terms by how they begin, in a language whose endings the matcher does not know.
	byStem map[string][]stemmed

	cutter *phrases.Cutter
	hints  []Hint
}

type stemmed struct {
	id, words int
	text      string
}

// stemLetters is how much of a word's start no ending changes.
const stemLetters = 3

// NewGlossary takes a table that was loaded with two languages, the source first.
func NewGlossary(table *terminology.Table) *Glossary {
	code := table.Languages[0]
	g := &Glossary{source: grammar.For(code), matcher: table.Matcher(code), byStem: map[string][]stemmed{}}
	g.target, g.endings = grammar.For(table.Languages[1]), inflect.For(g.source.Traits().Base)
	g.translations = phrases.Nouns(table, table.Languages[1])
	g.inTarget = sync.OnceValue(func() *terminology.Matcher { return table.Matcher(table.Languages[1]) })
	for _, term := range table.Terms {
		text := term.Text(code)
		first, _ := utf8.DecodeRuneInString(text)
		if words := align.Words(nil, []byte(text)); g.source.Traits().Kind == grammar.Plain && grammar.IsWordRune(first) && len(words) > 0 {
			stem := stemOf([]byte(text[words[0].Start:words[0].End]))
			g.byStem[stem] = append(g.byStem[stem], stemmed{term.ID, len(words), text})
		}
	}
	for _, terms := range g.byStem {
		slices.SortStableFunc(terms, func(a, b stemmed) int { return cmp.Or(b.words-a.words, len(b.text)-len(a.text)) })
	}
	return g
}

func stemOf(word []byte) string { return string(align.Stem(align.Fold(nil, word), stemLetters)) }

// Clone returns a glossary that shares g's terms.
func (g *Glossary) Clone() *Glossary {
	clone := *g
	clone.cutter, clone.hints = nil, nil
	return &clone
}

// Find returns a hint for each term of a text, in order. They are valid until the next call.
// A term with several translations gets its first.
func (g *Glossary) Find(text []byte) []Hint {
	g.hints = g.hints[:0]
	var words []phrases.Word
	for _, match := range g.matcher.Find(nil, text) {
		span := align.Span{Start: match.Start, End: match.End}
		if parts := g.shortLength(text[span.Start:span.End]); parts > 0 {
			if words == nil {
				words = g.cut(text)
			}
			if !isWord(words, span, parts) {
				continue
			}
		}
		if !g.matcher.IsName(text, match) {
			g.hints = append(g.hints, Hint{span, g.translations[match.Terms[0].ID].Text})
		}
	}
	if len(g.byStem) > 0 {
		g.addInflected(text)
	}
	return g.hints
}

// Join returns the hints of a training pair's terms whose translation its target has, and those of others that overlap none of them.
// They are in order, and valid until the next call.
func (g *Glossary) Join(texts [2][]byte, others []Hint) []Hint {
	if len(g.Find(texts[0])) == 0 {
		return others
	}
	translated := map[string]bool{}
	for _, match := range g.inTarget().Find(nil, texts[1]) {
		for _, term := range match.Terms {
			translated[g.translations[term.ID].Text] = true
		}
	}
	g.hints = Keep(g.hints, func(translation string) bool {
		return translated[translation] || g.hasInflected(texts[1], translation)
	})
	for _, other := range others {
		if !slices.ContainsFunc(g.hints, func(h Hint) bool { return h.Start < other.End && h.End > other.Start }) {
			g.hints = append(g.hints, other)
		}
	}
	slices.SortFunc(g.hints, func(a, b Hint) int { return a.Start - b.Start })
	return g.hints
}

// Keep drops the hints whose translation is not wanted. It asks once for each translation, since a long text repeats its terms.
func Keep(hints []Hint, wanted func(translation string) bool) []Hint {
	answers := map[string]bool{}
	return slices.DeleteFunc(hints, func(h Hint) bool {
		if _, known := answers[h.Translation]; !known {
			answers[h.Translation] = wanted(h.Translation)
		}
		return !answers[h.Translation]
	})
}

// hasInflected finds a translation in another case or number, in a language whose endings the matcher does not know.
// Without such rows a model would learn to copy a hint as it is.
func (g *Glossary) hasInflected(target []byte, translation string) bool {
	first, _ := utf8.DecodeRuneInString(translation)
	traits := g.target.Traits()
	return traits.Kind == grammar.Plain && grammar.IsWordRune(first) &&
		inflect.Occurrences(traits.Base, string(target), []string{translation}) > 0
}

func (g *Glossary) cut(text []byte) []phrases.Word {
	if g.cutter == nil {
		g.cutter = phrases.NewCutter(g.source)
	}
	return g.cutter.Cut(text)
}

// shortLength returns the characters or syllables of a term that is short enough to turn up inside other words, or else 0.
func (g *Glossary) shortLength(term []byte) int {
	first, _ := utf8.DecodeRune(term)
	switch traits, n := g.source.Traits(), utf8.RuneCount(term); {
	case traits.Kind == grammar.Tibetan && !bytes.ContainsRune(term, '་'):
		return 1
	case (traits.Base == "zh" || traits.Base == "ja") && n <= 2 && !grammar.IsWordRune(first):
		return n
	}
	return 0
}

// isWord wants a term of one part to be a whole word, and a longer one to begin or end where a word does.
func isWord(words []phrases.Word, span align.Span, parts int) bool {
	first := sort.Search(len(words), func(i int) bool { return words[i].End >= span.Start })
	end := sort.Search(len(words), func(i int) bool { return words[i].Start > span.End })
	return slices.ContainsFunc(words[first:end], func(w phrases.Word) bool {
		return w.Span == span && w.Class >= phrases.Content || parts > 1 && (w.Start == span.Start || w.End == span.End)
	})
}

// addInflected adds the terms that stand in another case or number, such as Rechnungen. A longer one displaces those within it.
func (g *Glossary) addInflected(text []byte) {
	const longestEnding = 6 // bytes for each word; anything longer is a compound
	words := align.Words(nil, text)
	// ahead holds the hints that the words have not passed, with the nearest last.
	ahead := slices.Clone(g.hints)
	slices.Reverse(ahead)
	g.hints = g.hints[:0]
	for i, word := range words {
		for len(ahead) > 0 && ahead[len(ahead)-1].End <= word.Start {
			g.hints, ahead = append(g.hints, ahead[len(ahead)-1]), ahead[:len(ahead)-1]
		}
		for _, term := range g.byStem[stemOf(text[word.Start:word.End])] {
			if i+term.words > len(words) {
				continue
			}
			span := align.Span{Start: word.Start, End: words[i+term.words-1].End}
			found := text[span.Start:span.End]
			beyond := sort.Search(len(ahead), func(k int) bool { return ahead[k].Start < span.End })
			stays := func(h Hint) bool { return h.Start < span.Start || h.End > span.End || h.Span == span }
			blocked := slices.ContainsFunc(ahead[beyond:], stays)
			if blocked || len(found) > len(term.text)+longestEnding*term.words || strings.EqualFold(string(found), term.text) ||
				!g.endings.IsPhrase(string(found), term.text) ||
				grammar.IsName(g.source, text, grammar.Site{Start: span.Start, End: span.End, Spelling: term.text}) {
				continue
			}
			ahead = append(ahead[:beyond], Hint{span, g.translations[term.id].Text})
		}
	}
	slices.Reverse(ahead)
	g.hints = append(g.hints, ahead...)
}
