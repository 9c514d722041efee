package sheet

import (
	"bytes"
	"cmp"
	"errors"
	"strings"
	"unicode/utf8"

	"github.com/corpus/corpus/internal/lines"
)

func readText(data []byte, encoding string) ([]Sheet, error) {
	decoded, err := lines.Decode(bytes.NewReader(data), "the table", encoding)
	if err != nil {
		return nil, err
	}
	if data, err = readAll(decoded); err != nil {
		return nil, err
	}
	text := strings.ReplaceAll(string(data), "\r\n", "\n")
	if !strings.Contains(strings.TrimSuffix(text, "\n"), "\n") {
		text = strings.ReplaceAll(text, "\r", "\n")
	}
	if i := strings.IndexFunc(text, func(r rune) bool { return r == 0 || r == utf8.RuneError }); i >= 0 {
		return nil, Errorf(1+strings.Count(text[:i], "\n"), "this is not %s text; save the table as CSV UTF-8, or name its encoding", cmp.Or(encoding, "UTF-8"))
	}
	text = strings.TrimSuffix(text, "\x1A")
	if strings.TrimSpace(text) == "" {
		return nil, errors.New("the file is empty")
	}
	var sheets []Sheet
	for _, separator := range []byte("\t,;|") {
		if strings.IndexByte(text, separator) >= 0 {
			sheets = append(sheets, split(text, separator))
		}
	}
	if sheets == nil {
		sheets = append(sheets, split(text, '\t'))
	}
	return sheets, nil
}

// split cuts text into rows. It differs from encoding/csv in what it makes of
// stray quotes: one inside a cell is text, as is one in TSV that does not
// enclose a whole cell, while an unclosed quote never swallows the rows below.
func split(text string, separator byte) Sheet {
	var sheet Sheet
	var cells []string
	line, first := 1, 1
	for {
		cell, length, ok := quotedCell(text, separator)
		if !ok {
			if separator != '\t' && strings.HasPrefix(text, `"`) {
				sheet.Err = Errorf(line, "a cell opens with a quote that does not close at its end; double any quote inside a quoted cell")
				return sheet
			}
			length = cellLength(text, separator)
			cell = text[:length]
		}
		cells = append(cells, unguard(cell))
		line += strings.Count(cell, "\n")
		if length == len(text) {
			sheet.add(first, cells)
			return sheet
		}
		if text[length] == '\n' {
			sheet.add(first, cells)
			line++
			cells, first = nil, line
		}
		text = text[length+1:]
	}
}

func cellLength(text string, separator byte) int {
	for i := range len(text) {
		if text[i] == separator || text[i] == '\n' {
			return i
		}
	}
	return len(text)
}

// quotedCell reads the cell that starts text, if quotes enclose the whole of it.
func quotedCell(text string, separator byte) (cell string, length int, ok bool) {
	inner, ok := strings.CutPrefix(strings.TrimLeft(text, " "), `"`)
	for i := 0; ok && i < len(inner); i++ {
		switch {
		case inner[i] == '\t' && separator == '\t':
			return "", 0, false
		case inner[i] != '"':
		case strings.HasPrefix(inner[i+1:], `"`):
			i++
		default:
			rest := strings.TrimLeft(inner[i+1:], " ")
			return strings.ReplaceAll(inner[:i], `""`, `"`), len(text) - len(rest), rest == "" || rest[0] == separator || rest[0] == '\n'
		}
	}
	return "", 0, false
}
