package delimited

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/corpus/corpus/internal/row/records"
)

// ErrUnnamed ends the error for a table whose columns neither a header nor the options name.
var ErrUnnamed = errors.New("name the columns with `columns:`, or set `header: true`")

// layout names the cells. Its errors begin with a line number.
func (s *sample) layout() (*layout, error) {
	header := s.findHeader()
	t := s.newLayout(header)
	if header < 0 {
		t.names = positional(s.options.Columns)
		return t, cmp.Or(s.checkFirstRow(), s.fitWidth(t, s.rows))
	}
	row := &s.rows[header]
	err := s.checkHeader(header)
	if err == nil && len(s.options.Columns) > 0 {
		t.names, err = s.pick(header)
	} else if err == nil {
		s.nameByHeader(t, header)
	}
	if err != nil {
		return nil, fmt.Errorf("%d: %w", row.line, err)
	}
	return t, s.fitWidth(t, s.rows[header+1:])
}

// lenientLayout picks those of the wanted columns that a header has. Where there is no header, it takes all cells.
func (s *sample) lenientLayout() (t *layout, named bool, err error) {
	header := s.findHeader()
	for _, at := range s.headerPlaces() {
		if header < 0 && s.showsHeader(at) && newMatch(s.options.Columns, &s.rows[at]).found > 0 {
			header = at
		}
	}
	if header >= 0 && !s.options.CSV && len(s.rows[header].cells) == 1 && !slices.Contains(s.options.Columns, string(s.rows[header].raw)) {
		header = -1 // A text may begin with the line "English".
	}
	t = s.newLayout(header)
	if header < 0 {
		t.names = records.Names(make([]string, usualWidth(s.rows).cells))
		t.width = len(t.names)
		return t, false, nil
	}
	m := newMatch(s.options.Columns, &s.rows[header])
	if m.tie != nil {
		return nil, false, fmt.Errorf("%d: %w", t.headerLine, m.tie)
	}
	if m.placeRest(false) != nil && m.found == 0 {
		// A table of other columns: a CSV's are then looked for in vain, while a text file is still lines.
		s.nameByHeader(t, header)
		return t, s.options.CSV, nil
	}
	t.names = m.cellNames()
	return t, true, s.fitWidth(t, s.rows[header+1:])
}

func (s *sample) newLayout(header int) *layout {
	t := &layout{options: s.options, unguard: s.unguarder(header >= 0)}
	if s.declared != 0 {
		t.skipped = 1
	}
	t.padded = s.options.CSV && len(s.rows) > 1 && !slices.ContainsFunc(s.rows, func(row record) bool { return !row.padded() })
	if header >= 0 {
		row := &s.rows[header]
		t.header, t.headerLine, t.skipped, t.titles = row.raw, row.line, row.line, header
		t.padded = s.options.CSV && row.padded()
	}
	return t
}

func (s *sample) nameByHeader(t *layout, header int) {
	row := &s.rows[header]
	t.names = records.Names(headerNames(row, max(row.extent(), min(len(row.cells), usualWidth(s.rows[header+1:]).extent))))
	s.dropBlankColumns(t, header)
}

// dropBlankColumns leaves out the margins of a spreadsheet.
func (s *sample) dropBlankColumns(t *layout, header int) {
	for i := range t.names {
		if !slices.ContainsFunc(s.rows[header:], func(row record) bool { return i < len(row.cells) && len(row.cells[i]) > 0 }) {
			t.names[i], t.blank = "", append(t.blank, i)
		}
	}
}

// findHeader returns the header's place in the sample, or -1.
func (s *sample) findHeader() int {
	if len(s.rows) == 0 || s.options.Header != nil && !*s.options.Header {
		return -1
	}
	if len(s.options.Columns) == 0 {
		return s.titles()
	}
	for _, at := range s.headerPlaces() {
		row := &s.rows[at]
		m := newMatch(s.options.Columns, row)
		if m.showsHeader() && (m.isComplete() || row.readsAsNames() && repeatsBelow(row, s.rows[at+1:]) < 2) {
			return at
		}
	}
	if s.options.Header == nil {
		return -1
	}
	return s.titles()
}

// headerPlaces lists the row below any titles, and the first.
func (s *sample) headerPlaces() []int {
	if len(s.rows) == 0 {
		return nil
	}
	return slices.Compact([]int{s.titles(), 0})
}

// hasHeader reports whether the rows show one, whatever the user insists on.
func (s *sample) hasHeader() bool {
	return slices.ContainsFunc(s.headerPlaces(), func(at int) bool {
		return len(s.rows[at].cells) > 1 && (s.showsHeader(at) || newMatch(s.options.Columns, &s.rows[at]).showsHeader())
	})
}

// checkFirstRow refuses to guess that a row is data where it names one of the languages.
func (s *sample) checkFirstRow() error {
	for _, at := range s.headerPlaces() {
		if row := &s.rows[at]; s.options.Header == nil && row.readsAsNames() && repeatsBelow(row, s.rows[at+1:]) == 0 &&
			newMatch(s.options.Columns, row).mayBeHeader() {
			return fmt.Errorf("%d: %.60q could be a header or data; set `header: true` or `header: false`", row.line, row.raw)
		}
	}
	return nil
}

// pick returns the names of the cells that the user asked for.
func (s *sample) pick(header int) ([]string, error) {
	m, insisted := newMatch(s.options.Columns, &s.rows[header]), s.options.Header != nil
	err := m.placeRest(insisted)
	if err != nil && insisted && m.found == 0 {
		return positional(s.options.Columns), nil
	}
	return m.cellNames(), err
}

func positional(columns []string) []string {
	names := records.Names(columns)
	for i, column := range columns {
		if column == Skipped {
			names[i] = ""
		}
	}
	return names
}

// headerNames lowers a capitalised name, and keeps one such as zh-CN or eng_Latn.
func headerNames(row *record, count int) []string {
	names := make([]string, count)
	for i := range names {
		names[i] = strings.TrimSpace(string(row.cells[i]))
		if first, _ := utf8.DecodeRuneInString(names[i]); !unicode.IsLower(first) {
			names[i] = strings.ToLower(names[i])
		}
	}
	return names
}

func (s *sample) checkHeader(at int) error {
	row := &s.rows[at]
	quoted := func(cell []byte) bool { return len(cell) > 2 && cell[0] == '"' && cell[len(cell)-1] == '"' }
	switch hint := s.hint(row); {
	case len(row.cells) > maxColumns:
		return fmt.Errorf("the header has more than %d columns%s", maxColumns, hint)
	case !utf8.Valid(row.raw) || bytes.IndexByte(row.raw, 0) >= 0:
		return fmt.Errorf("the header is not UTF-8 text%s", cmp.Or(hint, "; name the file's encoding, as in `encoding: gb18030`"))
	case row.badQuotes:
		return errors.New("the header has text after a closing quote")
	case !s.options.CSV && quoted(row.cells[0]):
		return errors.New("the header is quoted, but in TSV a quote is text; use the csv reader, which also takes tabs")
	case hint != "":
		return fmt.Errorf("the header cannot be cut into names%s", hint)
	case s.options.Header == nil && len(s.options.Columns) == 0 && !s.showsHeader(at):
		return fmt.Errorf("%.60q looks like data and not a header; %w", row.raw, ErrUnnamed)
	}
	return nil
}

// hint names the likely cause of a row's having the wrong cells.
func (s *sample) hint(row *record) string {
	switch {
	case bytes.HasPrefix(row.raw, []byte("PK\x03\x04")):
		return "; this is a workbook or a zip file, so save the sheet as CSV"
	case bytes.IndexByte(row.raw, 0) >= 0:
		return "; it holds NUL bytes, so if it is UTF-16 with no BOM, set `encoding: utf-16le`"
	case len(s.rows) == 1 && bytes.IndexByte(row.raw, '\r') >= 0:
		return "; some line ends are CR alone and some are not, so save the file with one kind"
	case !s.options.CSV && len(row.cells) == 1 && bytes.ContainsAny(row.raw, separators) && (len(s.options.Columns) > 1 || row.readsAsNames()):
		return "; it has no tab, so for commas or semicolons use the csv reader"
	}
	return ""
}

// fitWidth refuses a layout that would reject every row.
func (s *sample) fitWidth(t *layout, rows []record) error {
	t.width = len(t.names)
	if usual := usualWidth(rows); usual.cells > t.width && usual.extent <= t.width {
		t.width = usual.cells
	}
	if len(rows) == 0 || slices.ContainsFunc(rows, func(row record) bool { return !row.sound() || t.fits(&row) }) {
		return nil
	}
	return fmt.Errorf("%d: none of the first rows fits the columns: %d cells are expected, and this row has %d%s",
		rows[0].line, len(t.names), len(rows[0].cells), s.hint(&rows[0]))
}
