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

	"github.com/corpus/corpus/internal/records"
)

// layout names the cells. Its errors begin with a line number.
func (s *sample) layout() (*layout, error) {
	t := &layout{options: s.options}
	header := s.findHeader()
	if header < 0 {
		t.names = positional(s.options.Columns)
		return t, s.fitWidth(t, s.rows)
	}
	row := &s.rows[header]
	t.headerLine, t.titles = row.line, header
	if err := s.checkHeader(row); err != nil {
		return nil, fmt.Errorf("%d: %w", row.line, err)
	}
	t.padded = s.options.CSV && row.padded()
	if t.names = s.pick(row); t.names == nil && len(s.options.Columns) > 0 {
		t.names = positional(s.options.Columns)
	} else if t.names == nil {
		t.names = records.Names(headerNames(row, max(row.extent(), min(len(row.cells), usualWidth(s.rows[header+1:]).extent))))
		s.dropBlankColumns(t, header)
	}
	return t, s.fitWidth(t, s.rows[header+1:])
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
	for i := range min(len(s.rows), maxTitles+1) {
		if s.pick(&s.rows[i]) != nil && (i == 0 || i == s.titles()) {
			return i
		}
	}
	if s.options.Header == nil {
		return -1
	}
	return s.titles()
}

// pick returns the names of the cells that the user asked for, or nil unless the row names them all.
func (s *sample) pick(row *record) []string {
	if len(s.options.Columns) == 0 {
		return nil
	}
	header, names := headerNames(row, len(row.cells)), make([]string, len(row.cells))
	for i, name := range positional(s.options.Columns) {
		at := slices.IndexFunc(header, func(cell string) bool {
			return strings.EqualFold(strings.Trim(cell, `"`), s.options.Columns[i]) || cell == records.ID && name == records.SourceID
		})
		if at >= 0 {
			names[at] = name
		} else if name != "" {
			return nil
		}
	}
	if at := slices.Index(header, records.Split); at >= 0 {
		names[at] = records.Split
	}
	return names[:row.extent()]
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

func (s *sample) checkHeader(row *record) error {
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
	case s.options.Header == nil && len(s.options.Columns) == 0 && !row.readsAsNames():
		return fmt.Errorf("%.60q looks like data and not a header; name the columns with `columns:`, or set `header: true`", row.raw)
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
		return "; the lines end in CR alone, so save the file with LF or CRLF"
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
