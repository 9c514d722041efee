package terminology

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/corpus/corpus/internal/sheet"
	"github.com/corpus/corpus/tibetan"
)

// headerDepth is how many rows may stand above the header.
const headerDepth = 50

// usualNames returns the headings, besides its own name, that a role answers to.
func usualNames(role string) []string {
	switch role {
	case "bo":
		return []string{"tibetan", "tib", "bod", "tibetan term", "བོད་ཡིག", "བོད་སྐད", "藏文"}
	case "en":
		return []string{"english", "eng", "english term", "དབྱིན་ཡིག", "英文"}
	case "zh":
		return []string{"chinese", "中文"}
	case "wylie":
		return []string{"ewts"}
	case "category":
		return []string{"categories"}
	case "countable":
		return []string{"countability"}
	case "related":
		return []string{"relations"}
	}
	if lang, ok := strings.CutSuffix(role, "_variants"); ok {
		return []string{"variants " + lang}
	}
	return nil
}

func variantsOf(lang string) string { return lang + "_variants" }

// headingKey makes headings equal that differ in case, spacing or punctuation.
func headingKey(heading string) string {
	return strings.Map(func(r rune) rune {
		if unicode.In(r, unicode.L, unicode.M, unicode.N) {
			return unicode.ToLower(r)
		}
		return -1
	}, tidy(heading))
}

// A schema says which columns to look for. A role is what a column holds: a
// language, its variants, or a property of the term.
type schema struct {
	languages []string
	// roles maps the key of a heading to its role.
	roles map[string]string
	// named holds the user's own headings, by role. Each must be present.
	named map[string]string
}

func newSchema(options Options) (*schema, error) {
	roles := []string{"wylie", "category", "variants", "number", "countable", "suffix", "related"}
	for _, lang := range options.Languages {
		roles = append(roles, lang, variantsOf(lang))
	}
	s := &schema{languages: options.Languages, roles: map[string]string{}, named: map[string]string{}}
	for _, role := range roles {
		if options.Columns[role] == "" {
			for _, name := range append(usualNames(role), role) {
				s.roles[headingKey(name)] = role
			}
		}
	}
	taken := map[string]string{}
	for _, role := range slices.Sorted(maps.Keys(options.Columns)) {
		name := options.Columns[role]
		if !slices.Contains(roles, role) {
			if lang, _, _ := strings.Cut(role, "_"); len(lang) == 2 {
				continue // A language that this reading does not need.
			}
			return nil, fmt.Errorf("no column can be mapped to %q; the choices are %s", role, strings.Join(roles, ", "))
		}
		if other := taken[headingKey(name)]; other != "" {
			return nil, fmt.Errorf("the column %q is mapped to both %s and %s", name, other, role)
		}
		if name != "" {
			s.roles[headingKey(name)], s.named[role], taken[headingKey(name)] = role, name, role
		}
	}
	return s, nil
}

// find returns the layout and the rows below the header, from the one sheet that has the columns.
func (s *schema) find(sheets []sheet.Sheet, name string) (*layout, []sheet.Row, error) {
	sheets, err := sheet.Select(sheets, name)
	if err != nil {
		return nil, nil, err
	}
	var best *layout
	var from sheet.Sheet
	for _, candidate := range sheets {
		l := s.layoutOf(candidate)
		if best != nil && len(best.missing) == 0 && len(l.missing) == 0 && candidate.Name != "" {
			return nil, nil, fmt.Errorf("the sheets %q and %q both hold terms; name the one to read", from.Name, candidate.Name)
		}
		if best == nil || l.beats(best) {
			best, from = l, candidate
		}
	}
	if from.Err != nil {
		return nil, nil, from.Err
	}
	if err := best.check(); err != nil {
		return nil, nil, err
	}
	return best, from.Rows[best.first:], nil
}

// layoutOf returns the layout under the row that is most like a header.
func (s *schema) layoutOf(from sheet.Sheet) *layout {
	if l := s.numbered(from); l != nil {
		return l
	}
	best := s.layoutUnder(sheet.Row{})
	for i, row := range from.Rows[:min(len(from.Rows), headerDepth)] {
		if l := s.layoutUnder(row); i == 0 || l.beats(best) {
			best, l.first = l, i+1
		}
		if len(best.missing) == 0 {
			break
		}
	}
	best.delimited = from.Name == ""
	return best
}

// numbered returns the layout of a table with no header, if the user gave every column as a number.
func (s *schema) numbered(from sheet.Sheet) *layout {
	l := &layout{schema: s, columns: map[string][]int{}}
	for role, name := range s.named {
		n, err := strconv.Atoi(name)
		if err != nil || n < 1 {
			return nil
		}
		if slices.ContainsFunc(from.Rows, func(row sheet.Row) bool { return len(row.Cells) >= n }) {
			l.columns[s.resolve(role)] = []int{n - 1}
		}
	}
	if len(s.named) == 0 {
		return nil
	}
	l.findMissing()
	return l
}

// resolve gives a plain "variants" column to Tibetan or, failing that, to the first language.
func (s *schema) resolve(role string) string {
	switch {
	case role != "variants":
		return role
	case slices.Contains(s.languages, "bo"):
		return variantsOf("bo")
	}
	return variantsOf(s.languages[0])
}

func (s *schema) layoutUnder(header sheet.Row) *layout {
	l := &layout{schema: s, header: header, columns: map[string][]int{}}
	for i, heading := range header.Cells {
		key := headingKey(heading)
		role, ok := s.roles[key]
		if !ok && strings.TrimSuffix(strings.TrimRight(key, "0123456789"), "s") == "variant" {
			role, ok = s.roles["variants"]
		}
		if ok {
			l.columns[s.resolve(role)] = append(l.columns[s.resolve(role)], i)
		}
	}
	l.findMissing()
	return l
}

// A layout says where one table keeps each role.
type layout struct {
	*schema
	header  sheet.Row
	columns map[string][]int
	missing []string
	// first is the index of the first row below the header.
	first int
	// delimited says that a separator inside a cell could have shifted the row.
	delimited bool
}

func (l *layout) findMissing() {
	for _, lang := range l.languages {
		if l.columns[lang] == nil && l.named[lang] == "" && (lang != "bo" || l.columns["wylie"] == nil) {
			l.missing = append(l.missing, lang)
		}
	}
	for _, role := range slices.Sorted(maps.Keys(l.named)) {
		if l.columns[l.resolve(role)] == nil {
			l.missing = append(l.missing, l.named[role])
		}
	}
}

func (l *layout) beats(other *layout) bool {
	return cmp.Or(
		cmp.Compare(len(other.missing), len(l.missing)),
		cmp.Compare(len(l.columns), len(other.columns)),
		cmp.Compare(len(l.header.Cells), len(other.header.Cells)),
	) > 0
}

func (l *layout) check() error {
	if len(l.missing) > 0 {
		return sheet.Errorf(l.header.Line, "no column is named %q among %.200q; add a header row, or map the table's own column names",
			l.missing[0], strings.Join(l.header.Cells, ", "))
	}
	for _, role := range slices.Sorted(maps.Keys(l.columns)) {
		if at := l.columns[role]; len(at) > 1 && role != "related" && !strings.HasSuffix(role, "variants") {
			return sheet.Errorf(l.header.Line, "columns %d and %d both hold %s; rename one, or map the one to read", at[0]+1, at[1]+1, role)
		}
	}
	return nil
}

func cellAt(row sheet.Row, i int) string {
	if i >= len(row.Cells) {
		return ""
	}
	return row.Cells[i]
}

func (l *layout) cell(row sheet.Row, role string) string {
	if at := l.columns[role]; at != nil {
		return tidy(cellAt(row, at[0]))
	}
	return ""
}

// list returns the items of the cells that hold several terms.
func (l *layout) list(row sheet.Row, role string) []string {
	var items []string
	for _, i := range l.columns[role] {
		cell, separators := cellAt(row, i), ";|\n；、"
		if hasTibetan(cell) || role == variantsOf("bo") {
			separators += ",/，" + tibetan.Shad
		}
		for item := range strings.FieldsFuncSeq(cell, func(r rune) bool { return strings.ContainsRune(separators, r) }) {
			if item = tidy(item); item != "" {
				items = append(items, item)
			}
		}
	}
	return items
}

// name returns a cell by which a message can call the row.
func (l *layout) name(row sheet.Row) string {
	for _, role := range append(slices.Clone(l.languages), "wylie", "category") {
		if text := l.cell(row, role); text != "" {
			return text
		}
	}
	return ""
}

// skips reports a row that is no term: a comment, the header again, or one with nothing in the columns read.
func (l *layout) skips(row sheet.Row) bool {
	first := strings.TrimSpace(row.Cells[0])
	return first == "#" || strings.HasPrefix(first, "# ") || slices.Equal(row.Cells, l.header.Cells) || l.name(row) == ""
}

// overflow returns the first filled cell beyond the header.
func (l *layout) overflow(row sheet.Row) string {
	for i := len(l.header.Cells); l.delimited && i < len(row.Cells); i++ {
		if cell := tidy(row.Cells[i]); cell != "" {
			return cell
		}
	}
	return ""
}
