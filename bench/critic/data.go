package main

import (
	"compress/gzip"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

const testPairs = 1000

type pair struct{ source, target string }

// readPairs holds out whole texts. No side of a test pair occurs in train, or in another test pair.
// For tuning it holds out other texts, and leaves the test's unused.
func readPairs(folder string, tuning bool) (train, test []pair, err error) {
	var rows, texts, medical [][]string
	for name, table := range map[string]*[][]string{"parallel.tsv.gz": &rows, "parallel-docs.tsv": &texts, "parallel-medical.tsv.gz": &medical} {
		if *table, err = readTable(filepath.Join(folder, name)); err != nil {
			return nil, nil, err
		}
	}
	isMedical, seen := map[string]bool{}, map[string]bool{}
	for _, row := range medical {
		isMedical[row[0]], isMedical[row[1]] = true, true
	}
	var heldOut []pair
	for i, text := range texts[1:] {
		if text[0] != "parallel" || tuning && i%10 == 3 {
			continue
		}
		first, _ := strconv.Atoi(text[3])
		count, _ := strconv.Atoi(text[4])
		for _, row := range rows[first-1:][:count] {
			if i%10 == 3 || tuning && i%10 == 7 {
				heldOut = append(heldOut, pair{row[0], row[1]})
			} else if !isMedical[row[0]] && !isMedical[row[1]] {
				train, seen[row[0]], seen[row[1]] = append(train, pair{row[0], row[1]}), true, true
			}
		}
	}
	for _, i := range rand.New(rand.NewPCG(1, 1)).Perm(len(heldOut)) {
		if p := heldOut[i]; len(test) < testPairs && !seen[p.source] && !seen[p.target] {
			test, seen[p.source], seen[p.target] = append(test, p), true, true
		}
	}
	if len(test) < testPairs {
		return nil, nil, fmt.Errorf("%s yields only %d test pairs", folder, len(test))
	}
	return train, test, nil
}

func readTable(path string) (rows [][]string, err error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	var content io.Reader = file
	if strings.HasSuffix(path, ".gz") {
		if content, err = gzip.NewReader(file); err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
	}
	text, err := io.ReadAll(content)
	for line := range strings.Lines(string(text)) {
		rows = append(rows, strings.Split(strings.TrimSuffix(line, "\n"), "\t"))
	}
	return rows, err
}
