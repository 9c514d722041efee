package delimited

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/corpus/corpus/internal/lines"
	"github.com/corpus/corpus/internal/records"
)

const (
	sampleRows  = 200
	sampleBytes = 1 << 20
	maxTitles   = 10
	maxColumns  = 4096
	separators  = "\t,;|" // the earlier wins a tie
)

// Open finds a file's separator and header from its first rows.
func Open(file lines.File, options Options) (records.Source, error) {
	candidates := []byte{options.Separator}
	if options.CSV && options.Separator == 0 {
		candidates = []byte(separators)
	}
	var best *sample
	for _, separator := range candidates {
		options.Separator = separator
		s, err := takeSample(file, options)
		if err != nil {
			return records.Source{}, err
		}
		if best == nil || s.score() > best.score() || s.score() == 0 && best.score() == 0 && separator == ',' {
			best = s
		}
	}
	if len(best.rows) == 0 && best.fault != nil {
		return records.Source{}, best.fault
	}
	t, err := best.layout()
	if err != nil {
		return records.Source{}, records.AsMismatch(fmt.Errorf("%s:%w", file.Path, err))
	}
	return t.source(file), nil
}

// sample is the first sound rows that hold anything, as one separator cuts them.
type sample struct {
	options Options
	rows    []record
	fault   error // that ended the sample, which reading will meet again
}

func takeSample(file lines.File, options Options) (*sample, error) {
	source, err := open(file, lines.Whole, options, lines.DefaultLimit)
	if err != nil {
		return nil, err
	}
	defer source.Close()
	s := &sample{options: options}
	var row record
	for size, more := 0, true; more && len(s.rows) < sampleRows && size < sampleBytes; size += len(row.raw) + 1 {
		if more, s.fault = source.scan(&row); more && (row.badQuotes || !row.tooLarge && row.extent() > 0) {
			s.rows = append(s.rows, row.clone())
		}
	}
	return s, nil
}

// score counts the rows that agree with the table's first in having several cells, if most do.
// Having as many cells as the user names breaks a tie.
func (s *sample) score() int {
	if len(s.rows) == 0 {
		return 0
	}
	start, agreeing := s.titles(), 0
	for _, row := range s.rows[start:] {
		if row.sound() && len(row.cells) > 1 && (len(row.cells) == len(s.rows[start].cells) || row.extent() == s.rows[start].extent()) {
			agreeing++
		}
	}
	if 2*agreeing <= len(s.rows)-start {
		return 0
	}
	if len(s.rows[start].cells) == len(s.options.Columns) {
		return 2*agreeing + 1
	}
	return 2 * agreeing
}

// titles counts the lines above the header. Such a line fills one cell, or is a phrase that a separator happens to cut.
func (s *sample) titles() int {
	for i := range min(len(s.rows)-1, maxTitles+1) {
		row, next, below := &s.rows[i], &s.rows[i+1], usualWidth(s.rows[i+1:])
		isTitle := row.extent() == 1 && below.extent > 1 || len(row.cells) < below.extent && !row.readsAsNames() ||
			row.padded() && !next.padded() && next.line > row.line+1
		if !isTitle && (i == 0 || row.readsAsNames()) {
			return i
		} else if !isTitle {
			break
		}
	}
	return 0
}

type rowWidth struct{ cells, extent int }

// usualWidth returns the commonest number of cells, and how far rows with that many are filled.
func usualWidth(rows []record) rowWidth {
	var usual rowWidth
	counts := map[int]int{}
	for _, row := range rows {
		if counts[len(row.cells)]++; counts[len(row.cells)] >= counts[usual.cells] {
			usual.cells = len(row.cells)
		}
	}
	for _, row := range rows {
		if len(row.cells) == usual.cells {
			usual.extent = max(usual.extent, row.extent())
		}
	}
	return usual
}

// padded reports whether a space follows each separator, as people type them.
func (r *record) padded() bool {
	return len(r.cells) > 1 && !slices.ContainsFunc(r.cells[1:], func(cell []byte) bool { return !bytes.HasPrefix(cell, []byte(" ")) })
}

// readsAsNames reports whether a row's cells read as names and not as sentences.
func (r *record) readsAsNames() bool {
	const longestName, mostWords = 40, 5
	return !slices.ContainsFunc(r.cells, func(cell []byte) bool {
		last, _ := utf8.DecodeLastRune(bytes.TrimSpace(cell))
		words := len(bytes.Fields(cell))
		return utf8.RuneCount(cell) > longestName || words > mostWords || strings.ContainsRune("!。！？།।", last) ||
			words > 2 && strings.ContainsRune(".?", last)
	})
}

// Separator reads an option that names a CSV file's separator. "" gives 0.
func Separator(option string) (byte, error) {
	switch {
	case option == "":
		return 0, nil
	case option == "tab", option == `\t`:
		return '\t', nil
	case len(option) == 1 && strings.Contains(separators+":^~ ", option):
		return option[0], nil
	}
	return 0, fmt.Errorf("%q cannot separate cells; use tab, a space or one of , ; | : ^ ~", option)
}
