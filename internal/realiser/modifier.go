package realiser

import (
	"strings"
	"unicode"

	"github.com/corpus/corpus/internal/english"
	"github.com/corpus/corpus/terminology"
	"github.com/corpus/corpus/tibetan"
)

// A Modifier is an adjective in both languages. It follows its term in Tibetan and precedes it in English.
type Modifier struct {
	Tibetan, English string
	Ending           tibetan.Ending
}

// A ModifierTable holds the modifiers that a frames file states, by category.
type ModifierTable map[string][]Modifier

// builtInModifiers returns a category's default modifiers as Tibetan=English.
// They are model-written, and no Tibetan speaker has checked them.
func builtInModifiers(category string) string {
	switch category {
	case "disease", "diseases", "illness", "dis":
		return "ཚབས་ཆེན=severe ཡུན་རིང=chronic གློ་བུར་བ=sudden མི་བཟད་པ=unbearable"
	case "symptom", "symptoms", "sym":
		return "དྲག་པོ=intense ཆུང་ངུ=slight གློ་བུར་བ=sudden མི་བཟད་པ=unbearable"
	case "medicinal", "medicine", "medicines", "drug", "herb", "med":
		return "བཟང་པོ=excellent གཙང་མ=pure གསར་པ=fresh རིན་པོ་ཆེ=precious"
	case "food", "foods":
		return "གསར་པ=fresh དྲོན་མོ=warm གྲང་མོ=cold"
	case "body", "organ":
		return "ཞན་པ=weak ཉམས་པ=impaired"
	case "therapy", "treatment":
		return "འཇམ་པོ=gentle དྲག་པོ=strong"
	}
	return ""
}

// Of returns the modifiers that a category's terms may take: the file's own or, if it names none for the category, the built-in ones.
func (t ModifierTable) Of(category string) []Modifier {
	category = strings.ToLower(category)
	modifiers, stated := t[category]
	if stated {
		return modifiers
	}
	for pair := range strings.FieldsSeq(builtInModifiers(category)) {
		bo, en, _ := strings.Cut(pair, "=")
		modifiers = append(modifiers, Modifier{Tibetan: bo, English: en, Ending: tibetan.EndingOf(bo)})
	}
	return modifiers
}

// TakesModifier reports whether a term reads well with one more of the modifiers. It does not if it has
// one already ("chronic fevers") or starts with a number ("three myrobalan fruits").
func TakesModifier(term *terminology.Term, modifiers []Modifier) bool {
	first, _, _ := strings.Cut(strings.ToLower(term.English), " ")
	if first == "" || english.IsDeterminer(first) || unicode.IsDigit(rune(first[0])) {
		return false
	}
	for _, m := range modifiers {
		if strings.EqualFold(first, m.English) || strings.HasSuffix(term.Tibetan, tibetan.Tsek+m.Tibetan) {
			return false
		}
	}
	return len(modifiers) > 0
}
