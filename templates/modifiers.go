package templates

import (
	"maps"
	"slices"

	"gopkg.in/yaml.v3"

	"github.com/corpus/corpus/internal/realiser"
	"github.com/corpus/corpus/internal/yamlfile"
	"github.com/corpus/corpus/tibetan"
)

func (l *loader) readModifiers(table *yaml.Node) {
	const most = 63
	for key, list := range yamlfile.Pairs(l.mapping(table, "modifiers")) {
		modifiers := []realiser.Modifier{}
		for _, item := range l.list(list, "a category's modifiers") {
			keys := l.fields(item, "a modifier", "bo", "en")
			m := realiser.Modifier{Tibetan: tibetan.Trim(tidy(tibetan.Normalize(l.text(keys["bo"], "bo")))), English: l.text(keys["en"], "en")}
			if m.Ending = endingBefore(m.Tibetan); m.Tibetan == "" || m.English == "" {
				l.fail(item, "a modifier needs both bo and en")
			} else if !m.Ending.Known() {
				l.fail(item, "the suffix of %s cannot be judged, so no particle could follow it", m.Tibetan)
			}
			modifiers = append(modifiers, m)
		}
		if len(modifiers) > most {
			l.fail(list, "a category has at most %d modifiers", most)
		}
		category := l.categoryOf("_" + key.Value)
		realiser.ModifiersOf(l.Set)[category], l.modifierKeys[category] = modifiers, key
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

func sortedKeys[V any](m map[string]V) []string { return slices.Sorted(maps.Keys(m)) }
