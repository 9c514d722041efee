package terminology

import (
	"errors"
	"io"
	"strings"

	"github.com/corpus/corpus/internal/sheet"
	"github.com/corpus/corpus/tibetan"
)

// WriteCSV writes the table as it was understood: normalised, in Tibetan script,
// without repeated rows, and with every guess spelt out. [Load] reads it back.
func (t *Table) WriteCSV(w io.Writer) error {
	if len(t.Terms) == 0 {
		return errors.New("the table has no terms")
	}
	languages := t.Terms[0].spellings
	var header []string
	for _, s := range languages {
		header = append(header, s.lang)
	}
	header = append(header, "category", "number", "countable", "suffix", "related")
	for _, s := range languages {
		header = append(header, variantsOf(s.lang))
	}
	rows := [][]string{header}
	for _, term := range t.Terms {
		rows = append(rows, term.cells())
	}
	return sheet.WriteCSV(w, rows)
}

func (t *Term) cells() []string {
	var cells, related []string
	for _, s := range t.spellings {
		cells = append(cells, s.standard)
	}
	number, countable, suffix := "singular", "no", ""
	if t.Plural {
		number = "plural"
	}
	if t.Countable {
		countable = "yes"
	}
	if t.English == "" {
		number, countable = "", ""
	}
	if t.Ending != tibetan.EndingOf(t.Tibetan) {
		suffix = t.Ending.Suffix().String()
	}
	for _, other := range t.related {
		related = append(related, other.Tibetan)
	}
	cells = append(cells, t.Category, number, countable, suffix, strings.Join(related, "; "))
	for _, s := range t.spellings {
		cells = append(cells, strings.Join(s.variants, "; "))
	}
	return cells
}
