package sheet

import (
	"bytes"
	"errors"
	"fmt"
	"strings"

	"github.com/xuri/excelize/v2"

	"github.com/corpus/corpus/internal/format/archive"
	"github.com/corpus/corpus/internal/format/lines"
	"github.com/corpus/corpus/internal/format/xmlscan"
)

// A small workbook can unzip to much XML, and a little XML can name distant cells.
const (
	maxUnzipped = 4 * maxBytes
	maxCells    = 10_000_000
	maxSheets   = 10_000
	maxEscapes  = 32_767 // as many as the characters in a cell of Excel's
)

// openWorkbook checks the XML first, since excelize takes a fault in a sheet for the end of its rows.
func openWorkbook(data []byte, path string, within *archive.Member) (*excelize.File, error) {
	if bytes.HasPrefix(data, []byte(oldWorkbook)) {
		return nil, fmt.Errorf("%s: %w", path, errOldWorkbook)
	}
	parts, err := archive.Parts(data, path, within)
	if err != nil {
		return nil, err
	}
	size := int64(0)
	for _, part := range parts {
		if size += part.Size(); size > maxUnzipped {
			return nil, fmt.Errorf("%s unpacks to more than the limit of %d MiB; save it as CSV UTF-8", path, maxUnzipped>>20)
		}
	}
	for _, part := range parts {
		if strings.HasPrefix(part.Name, "xl/") && strings.HasSuffix(part.Name, ".xml") {
			scanner := xmlscan.Scanner{Handler: &partLimits{}}
			if err := scanner.Read(lines.File{Path: part.Path, Member: part}, "part of a workbook"); err != nil {
				return nil, err
			}
		}
	}
	book, err := excelize.OpenReader(bytes.NewReader(data), excelize.Options{UnzipSizeLimit: maxUnzipped, UnzipXMLSizeLimit: maxUnzipped})
	if err == nil && len(book.GetSheetList()) == 0 {
		err = errors.Join(errors.New("this zip file has no sheet; save the table as .xlsx or CSV UTF-8"), book.Close())
	}
	if err != nil {
		return nil, fmt.Errorf("%s is not a readable .xlsx workbook: %w", path, err)
	}
	return book, nil
}

// partLimits counts the things with whose square excelize's time grows.
type partLimits struct{ sheets, escapes int }

func (l *partLimits) Start(name, _ []byte) error {
	if l.escapes = 0; string(name) == "sheet" {
		if l.sheets++; l.sheets > maxSheets {
			return xmlscan.Fault(fmt.Errorf("the workbook has more than the limit of %d sheets", maxSheets))
		}
	}
	return nil
}

func (l *partLimits) Text(piece []byte, _ bool) { l.escapes += bytes.Count(piece, []byte("_x")) }

func (l *partLimits) End() error {
	if l.escapes > maxEscapes {
		return xmlscan.Fault(fmt.Errorf("a cell has more than the limit of %d escapes such as _x000D_", maxEscapes))
	}
	return nil
}

func readWorkbook(data []byte) ([]Sheet, error) {
	book, err := openWorkbook(data, "the workbook", nil)
	if err != nil {
		return nil, err
	}
	defer func() { _ = book.Close() }()
	var sheets []Sheet
	for _, name := range book.GetSheetList() {
		if visible, err := book.GetSheetVisible(name); err != nil || !visible {
			continue
		}
		s := Sheet{Name: name}
		if err := s.readRows(book); err != nil {
			s.Err = fmt.Errorf("sheet %q: %w", name, err)
		}
		sheets = append(sheets, s)
	}
	if sheets == nil {
		return nil, errors.New("all the workbook's sheets are hidden")
	}
	return sheets, nil
}

func (s *Sheet) readRows(book *excelize.File) error {
	grid, err := readGrid(book, s.Name)
	if err != nil {
		return err
	}
	merged, err := book.GetMergeCells(s.Name, true)
	if err != nil {
		return err
	}
	for _, area := range merged {
		if err := fillDown(grid, area); err != nil {
			return err
		}
	}
	for i, cells := range grid {
		s.add(i+1, cells)
	}
	return nil
}

func readGrid(book *excelize.File, name string) (grid [][]string, err error) {
	err = eachRow(book, name, func(_ int, cells []string) bool {
		grid = append(grid, cells)
		return true
	})
	return grid, err
}

// eachRow gives a sheet's rows, numbered from 1, until visit returns false.
func eachRow(book *excelize.File, name string, visit func(number int, cells []string) bool) error {
	rows, err := book.Rows(name)
	if err != nil {
		return err
	}
	defer func() { _ = rows.Close() }()
	for number, count := 1, 0; rows.Next(); number++ {
		cells, err := rows.Columns()
		if err != nil {
			return err
		}
		if count += len(cells) + 1; count > maxCells {
			return fmt.Errorf("it spans more than the limit of %d cells", maxCells)
		}
		if !visit(number, cells) {
			return nil
		}
	}
	return rows.Error()
}

// fillDown repeats the value of merged cells in each row that they span, as the eye reads them.
func fillDown(grid [][]string, area excelize.MergeCell) error {
	column, top, err := excelize.CellNameToCoordinates(area.GetStartAxis())
	if err != nil {
		return err
	}
	_, bottom, err := excelize.CellNameToCoordinates(area.GetEndAxis())
	if err != nil || top > len(grid) || column > len(grid[top-1]) {
		return err
	}
	for i := top; i < min(bottom, len(grid)); i++ {
		if len(grid[i]) > 0 {
			grid[i] = append(grid[i], make([]string, max(0, column-len(grid[i])))...)
			grid[i][column-1] = grid[top-1][column-1]
		}
	}
	return nil
}
