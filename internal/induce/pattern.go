package induce

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/corpus/corpus/templates"
	"github.com/corpus/corpus/terminology"
	"github.com/corpus/corpus/tibetan"
)

// mostSlots leaves out the long lists of terms, which are no sentence patterns.
const mostSlots = 12

// A pattern is one pair with its terms turned into slots.
type pattern struct {
	Pair
	bo string
	// en is the English side cut at its slots: the text before each of slots, and then the rest.
	en    []string
	slots []englishSlot
}

type englishSlot struct {
	label string
	// plural is the number in the text, and inflected says that the table has the other.
	plural, inflected bool
}

// A style is a way of stating how slots inflect their terms.
type style uint8

const (
	plain     style = iota // every term keeps its own number
	inflected              // a slot states its number where the text differs from the table
	numbered               // every slot states its number
	asIs                   // no article is added or dropped
)

func (p *pattern) english(s style) string {
	var text strings.Builder
	for i, slot := range p.slots {
		option := ""
		switch stated := s == numbered || slot.inflected && s != plain; {
		case stated && slot.plural:
			option = " plural"
		case stated:
			option = " singular"
		case s == asIs:
			option = " as-is"
		}
		fmt.Fprintf(&text, "%s[%s%s]", p.en[i], slot.label, option)
	}
	return text.String() + p.en[len(p.slots)]
}

// patternOf returns nil for a pair that shares no term, or that is nothing but terms.
func (in *Inducer) patternOf(s *source) *pattern {
	bo := []byte(s.bo)
	inTibetan := slices.DeleteFunc(in.bo.Find(nil, bo), func(m terminology.Match) bool {
		form, _ := m.Particle(bo)
		return m.Variant || form != tibetan.NoForm && !m.Terms[0].Ending.Known()
	})
	if len(inTibetan) == 0 {
		return nil
	}
	inEnglish := slices.DeleteFunc(in.en.Find(nil, []byte(s.en)), func(m terminology.Match) bool {
		// Filling writes a term as the table has it, so it could not give back "wisdom" from "Wisdom".
		return m.Variant || !startsWithCapital(s.en[m.Start:]) && !slices.ContainsFunc(m.Terms, func(t *terminology.Term) bool {
			return !startsWithCapital(t.English)
		})
	})
	inTibetan = settle(inTibetan, inEnglish)
	inEnglish = settle(inEnglish, inTibetan)
	inTibetan = settle(inTibetan, inEnglish)
	if len(inTibetan) == 0 || len(inTibetan) > mostSlots || len(inEnglish) > mostSlots {
		return nil
	}
	p := &pattern{Pair: Pair{s.bo, s.en, map[string]*terminology.Term{}}}
	labelOf := map[*terminology.Term]string{}
	for _, m := range inTibetan {
		if term := m.Terms[0]; labelOf[term] == "" {
			labelOf[term] = in.labels.of(len(labelOf)+1, term.Category)
			p.Terms[labelOf[term]] = term
		}
	}
	p.bo = tibetanSide(bo, inTibetan, labelOf)
	p.cutEnglish(inEnglish, labelOf)
	if !slices.ContainsFunc(p.en, func(text string) bool { return strings.ContainsFunc(text, unicode.IsLetter) }) {
		return nil
	}
	return p
}

func startsWithCapital(text string) bool {
	first, _ := utf8.DecodeRuneInString(text)
	return unicode.IsUpper(first)
}

// settle keeps the matches that name a term of the other side, each narrowed to the first such term.
func settle(matches, others []terminology.Match) []terminology.Match {
	var kept []terminology.Match
	for _, m := range matches {
		i := slices.IndexFunc(m.Terms, func(term *terminology.Term) bool {
			return slices.ContainsFunc(others, func(other terminology.Match) bool { return slices.Contains(other.Terms, term) })
		})
		if i >= 0 {
			m.Terms = m.Terms[i : i+1]
			kept = append(kept, m)
		}
	}
	return kept
}

func tibetanSide(text []byte, matches []terminology.Match, labelOf map[*terminology.Term]string) string {
	var side []byte
	done := 0
	for _, m := range matches {
		if m.Start < done {
			continue // The term was taken for a particle, so the frame will not load.
		}
		side = appendFixed(side, string(text[done:m.Start]), true)
		side = fmt.Appendf(spaced(side), "[%s]", labelOf[m.Terms[0]])
		// A second particle agrees with the first, so it varies with the term too.
		for form, end := m.Particle(text); form != tibetan.NoForm; form, end = m.Particle(text) {
			side = fmt.Appendf(side, " <%s>", form.Family())
			m.End, m.Joined = end, tibetan.NoForm
		}
		done = m.End
	}
	return string(appendFixed(side, string(text[done:]), false))
}

func spaced(side []byte) []byte {
	if len(side) == 0 || side[len(side)-1] == ' ' || bytes.HasSuffix(side, []byte(tibetan.Shad)) {
		return side
	}
	return append(side, ' ')
}

// appendFixed appends the text that follows a slot or starts the side. The tsek, and a
// shad that a final ག swallowed, depend on the term and so are left to the realiser.
func appendFixed(side []byte, text string, beforeSlot bool) []byte {
	if len(side) == 0 {
		return append(side, templates.Escape(text)...)
	}
	if strings.HasPrefix(text, " ") {
		text = tibetan.Shad + text
	}
	rest, parted := strings.CutPrefix(text, tibetan.Tsek)
	if parted && !strings.HasPrefix(rest, tibetan.Shad) && (rest != "" || beforeSlot) {
		side = append(side, ' ')
		if start, end := tibetan.NextSyllable(rest, 0); start == 0 && spellsParticle(rest[:end]) {
			side = append(side, '\\')
		}
	}
	return append(side, templates.Escape(rest)...)
}

// spellsParticle reports a syllable that a frame would take for a particle, or ask about.
func spellsParticle(syllable string) bool {
	_, unjoined := tibetan.ParseForm(syllable)
	_, joined, _ := tibetan.SplitJoined("པ" + syllable)
	return unjoined || syllable != "" && joined.String() == syllable
}

func (p *pattern) cutEnglish(matches []terminology.Match, labelOf map[*terminology.Term]string) {
	done := 0
	for _, m := range matches {
		term, before := m.Terms[0], templates.Escape(p.En[done:m.Start])
		// The realiser chooses between "a" and "an".
		if padded := " " + before; strings.HasSuffix(padded, " an ") || strings.HasSuffix(padded, " An ") {
			before = strings.TrimSuffix(before, "n ") + " "
		}
		p.en = append(p.en, before)
		p.slots = append(p.slots, englishSlot{labelOf[term], m.Plural, m.Plural != term.Plural})
		done = m.End
	}
	p.en = append(p.en, templates.Escape(p.En[done:]))
}

// labels names slots. A category's short name is its letters and digits, with a first capital.
type labels struct {
	short      map[string]string
	categories map[string]string
}

func newLabels(categories []string) *labels {
	l := &labels{short: map[string]string{}, categories: map[string]string{}}
	for _, category := range categories {
		stem := strings.Map(func(r rune) rune {
			if unicode.In(r, unicode.L, unicode.M, unicode.N) {
				return r
			}
			return -1
		}, category)
		if stem == "" {
			stem = "c"
		}
		if stem[0] >= 'a' && stem[0] <= 'z' {
			stem = strings.ToUpper(stem[:1]) + stem[1:]
		}
		short := stem
		for n := 2; l.categories[short] != ""; n++ {
			short = fmt.Sprint(stem, n)
		}
		l.short[category], l.categories[short] = short, category
	}
	return l
}

func (l *labels) of(n int, category string) string {
	if category == "" {
		return fmt.Sprintf("T%d", n)
	}
	return fmt.Sprintf("T%d_%s", n, l.short[category])
}
