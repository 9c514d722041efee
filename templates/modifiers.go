package templates

import (
	"strings"
	"unicode"

	"gopkg.in/yaml.v3"

	"github.com/corpus/corpus/internal/yamlfile"
	"github.com/corpus/corpus/terminology"
	"github.com/corpus/corpus/tibetan"
)

// A Modifier is an adjective in both languages. It follows its term in Tibetan and precedes it in English.
type Modifier struct {
	bo, en string
	ending tibetan.Ending
}

// Text returns the modifier in both languages.
func (m *Modifier) Text() (bo, en string) { return m.bo, m.en }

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

// Modifiers returns those that a category's terms may take: the file's own or, if it names none for the category, the built-in ones.
func (s *Set) Modifiers(category string) []Modifier {
	category = strings.ToLower(category)
	modifiers, stated := s.modifiers[category]
	if stated {
		return modifiers
	}
	for pair := range strings.FieldsSeq(builtInModifiers(category)) {
		bo, en, _ := strings.Cut(pair, "=")
		modifiers = append(modifiers, Modifier{bo: bo, en: en, ending: tibetan.EndingOf(bo)})
	}
	return modifiers
}

// TakesModifier reports whether a term reads well with one more of the modifiers. It does not if it has
// one already ("chronic fevers") or starts with a number ("three myrobalan fruits").
func TakesModifier(term *terminology.Term, modifiers []Modifier) bool {
	first, _, _ := strings.Cut(strings.ToLower(term.English), " ")
	if first == "" || isDeterminer(first) || unicode.IsDigit(rune(first[0])) {
		return false
	}
	for _, m := range modifiers {
		if strings.EqualFold(first, m.en) || strings.HasSuffix(term.Tibetan, tibetan.Tsek+m.bo) {
			return false
		}
	}
	return len(modifiers) > 0
}

func (l *loader) readModifiers(table *yaml.Node) {
	const most = 63
	for key, list := range yamlfile.Pairs(l.mapping(table, "modifiers")) {
		modifiers := []Modifier{}
		for _, item := range l.list(list, "a category's modifiers") {
			keys := l.fields(item, "a modifier", "bo", "en")
			m := Modifier{bo: tibetan.Trim(tidy(tibetan.Normalize(l.text(keys["bo"], "bo")))), en: l.text(keys["en"], "en")}
			if m.ending = endingBefore(m.bo); m.bo == "" || m.en == "" {
				l.fail(item, "a modifier needs both bo and en")
			} else if !m.ending.Known() {
				l.fail(item, "the suffix of %s cannot be judged, so no particle could follow it", m.bo)
			}
			modifiers = append(modifiers, m)
		}
		if len(modifiers) > most {
			l.fail(list, "a category has at most %d modifiers", most)
		}
		category := l.categoryOf("_" + key.Value)
		l.modifiers[category], l.modifierKeys[category] = modifiers, key
	}
}

// checkModifiers warns of a table that no slot draws on, which is often a misspelt name.
func (l *loader) checkModifiers() {
	used := l.usedCategories()
	for _, category := range sortedKeys(l.modifierKeys) {
		if key := l.modifierKeys[category]; !used[category] {
			l.warn(key, "no slot has the category %q%s", key.Value, yamlfile.Suggest(category, sortedKeys(used)))
		}
	}
}
