package sspa

import (
	"fmt"
	"os"
	"strings"

	"github.com/corpus/corpus/internal/sheet"
	"github.com/corpus/corpus/internal/yamlfile"
	"github.com/corpus/corpus/terminology"
)

// LoadLists reads a list from each row of a CSV, TSV or .xlsx file with no header. A cell names a term in either language.
func LoadLists(path string, table *terminology.Table) ([]List, error) {
	content, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer content.Close()
	readings, err := sheet.Read(content, "")
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	// Of the ways to cut the file into cells, the right one names the most terms.
	var best []List
	bestFaults, mostFound := yamlfile.Findings{{File: path, Message: "the file has no lists"}}, -1
	for _, reading := range readings {
		if lists, found, faults := readLists(path, reading, table); found > mostFound && len(lists)+len(faults) > 0 {
			best, mostFound, bestFaults = lists, found, faults
		}
	}
	return best, bestFaults.Err()
}

func readLists(path string, reading sheet.Sheet, table *terminology.Table) (lists []List, found int, faults yamlfile.Findings) {
	fail := func(line, cell int, message string) {
		faults = append(faults, yamlfile.Finding{File: path, Line: line, Column: cell + 1, Message: message})
	}
	for _, row := range reading.Rows {
		list := List{File: path, Line: row.Line}
		for i, cell := range row.Cells {
			if cell = strings.TrimSpace(cell); cell == "" {
				continue
			}
			if terms := table.Lookup(cell); len(terms) > 0 {
				list.Terms, found = append(list.Terms, terms[0]), found+1
			} else {
				fail(row.Line, i, fmt.Sprintf("%.80q is no term of %s", cell, table.File))
			}
		}
		lists = append(lists, list)
	}
	if reading.Err != nil {
		fail(sheet.LineOf(reading.Err), 0, reading.Err.Error())
	}
	return lists, found, faults
}
