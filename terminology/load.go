package terminology

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/corpus/corpus/internal/sheet"
)

// Options say how to read a table. The zero value reads Tibetan and English
// from columns with the usual names.
type Options struct {
	// Languages are the codes of the languages that every term must have.
	// The default is bo and en. Other languages' columns are ignored. With a
	// single language, a row that lacks it is left out with a warning.
	Languages []string
	// Columns maps a language code or one of wylie, category, variants, number,
	// countable, suffix and related to the table's own name for that column.
	// A table with no header row is read by giving numbers, from 1, as the names.
	Columns map[string]string
	// Sheet names the sheet of a workbook. The default is the one that has the columns.
	Sheet string
	// Encoding names the encoding of a text file that is not UTF-8 and has no byte order mark.
	Encoding string
}

// Load reads the table in a file. Faults in its content are returned as [Problems].
func Load(path string, options Options) (*Table, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	return Read(file, path, options)
}

// Read is like [Load] for a table that is not in a file. Messages call it name.
// The format is told from the content.
func Read(r io.Reader, name string, options Options) (*Table, error) {
	if len(options.Languages) == 0 {
		options.Languages = []string{"bo", "en"}
	}
	b := newBuilder(name, options.Languages)
	want, err := newSchema(options)
	if err != nil {
		return nil, b.failure(err)
	}
	sheets, err := sheet.Read(r, options.Encoding)
	if err != nil {
		return nil, b.failure(err)
	}
	layout, rows, err := want.find(sheets, options.Sheet)
	if err != nil {
		return nil, b.failure(err)
	}
	for _, row := range rows {
		b.addRow(layout, row)
	}
	return b.finish()
}

// builder collects a table's terms and all its problems.
type builder struct {
	table  *Table
	faults Problems
	// senses holds the first term for each category and spelling in the first language.
	senses map[string]*Term
	// rows finds the term that a row repeats.
	rows      map[string]*Term
	relations []relation
}

// relation is a row's mention of another term, resolved once all rows are read.
type relation struct {
	from *Term
	line int
	name string
}

func newBuilder(name string, languages []string) *builder {
	return &builder{
		table:  &Table{File: name, languages: languages, byCategory: map[string][]*Term{}, byText: map[string][]*Term{}},
		senses: map[string]*Term{},
		rows:   map[string]*Term{},
	}
}

func (b *builder) fail(line int, format string, args ...any) {
	b.faults = append(b.faults, Problem{b.table.File, line, fmt.Sprintf(format, args...)})
}

func (b *builder) warn(line int, format string, args ...any) {
	b.table.Warnings = append(b.table.Warnings, Problem{b.table.File, line, fmt.Sprintf(format, args...)})
}

func (b *builder) failure(err error) Problems {
	return Problems{{b.table.File, sheet.LineOf(err), err.Error()}}
}

func (b *builder) finish() (*Table, error) {
	for _, lang := range b.table.languages {
		b.settleVariants(lang)
	}
	b.index()
	if len(b.faults) == 0 {
		b.resolveRelations()
	}
	if len(b.faults) == 0 && len(b.table.Terms) == 0 {
		b.fail(0, "the table has no terms below its header")
	}
	if len(b.faults) > 0 {
		return nil, b.faults
	}
	slices.SortStableFunc(b.table.Warnings, func(x, y Problem) int { return cmp.Compare(x.Line, y.Line) })
	return b.table, nil
}

func (b *builder) index() {
	for _, term := range b.table.Terms {
		for _, s := range term.spellings {
			for _, text := range append([]string{s.standard}, s.variants...) {
				key := keyOf(text)
				b.table.byText[key] = appendOnce(b.table.byText[key], term)
			}
		}
	}
}

// appendOnce appends term unless it is the last of terms already.
func appendOnce(terms []*Term, term *Term) []*Term {
	if len(terms) > 0 && terms[len(terms)-1] == term {
		return terms
	}
	return append(terms, term)
}

func (b *builder) resolveRelations() {
	for _, r := range b.relations {
		others := b.table.Lookup(r.name)
		if len(others) == 0 {
			b.fail(r.line, "the related term %q is not in the table", r.name)
		}
		for _, other := range others {
			if other != r.from && !slices.Contains(r.from.related, other) {
				r.from.related = append(r.from.related, other)
			}
		}
	}
}
