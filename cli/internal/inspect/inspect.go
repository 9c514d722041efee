// Package inspect prints and summarises the files that a pipeline wrote.
package inspect

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/corpus/corpus"
	"github.com/corpus/corpus/internal/format/delimited"
	"github.com/corpus/corpus/internal/format/formats"
	"github.com/corpus/corpus/internal/format/lines"
	"github.com/corpus/corpus/internal/format/shards"
	"github.com/corpus/corpus/internal/format/sheet"
	"github.com/corpus/corpus/internal/format/yamlfile"
	"github.com/corpus/corpus/internal/row/records"
	"github.com/corpus/corpus/internal/row/splits"
)

// maxLine is far above a pipeline's default, so that whatever a run could write can be shown.
const maxLine = 256 << 20

// Selection is some of the rows and columns of some files.
type Selection struct {
	Files   []shards.File
	Columns []string // or none for all
	Splits  []string // or none for all
}

// shardFormats are in the order of preference.
var shardFormats = []string{"parquet", "arrow", "jsonl"}

// Choose returns those of a folder's files that [Find] takes, by their paths within it.
func Choose(names []string) []string {
	for _, format := range shardFormats {
		chosen := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !shards.IsShard(name, format) })
		if len(chosen) > 0 {
			return chosen
		}
	}
	return nil
}

// Find lists the files at the paths. Of a folder it takes the Parquet files, or else the Arrow, or else the JSONL.
func Find(paths []string) ([]shards.File, error) {
	var all []shards.File
	named := map[string]shards.File{}
	for _, file := range shards.Named(paths) {
		named[file.Path] = file
	}
	for _, path := range paths {
		info, err := os.Stat(path)
		if errors.Is(err, os.ErrNotExist) {
			return nil, fmt.Errorf("%s does not exist", path)
		} else if err != nil {
			return nil, err
		}
		var files []shards.File
		if !info.IsDir() {
			files = []shards.File{{Path: path, Split: named[path].Split}}
		}
		for _, format := range shardFormats {
			if len(files) == 0 && err == nil {
				files, err = shards.Find(path, format)
			}
		}
		if len(files) == 0 || err != nil {
			return nil, cmp.Or(err, fmt.Errorf("%s holds no Parquet, Arrow or JSONL file", path))
		}
		all = append(all, files...)
	}
	return all, nil
}

// open takes the chosen columns for the names of a table's cells, if it has no header.
func (s Selection) open(path string, types []corpus.Field) (records.Source, error) {
	source, err := formats.Open(path, types, s.Columns...)
	switch {
	case !errors.Is(err, delimited.ErrUnnamed):
		return source, err
	case len(s.Columns) == 0:
		return source, records.AsMismatch(fmt.Errorf("%s has no header; name all its columns in order, as in --columns de,en", path))
	case formats.Of(path) == "xlsx":
		return sheet.Open(lines.File{Path: path}, sheet.Options{Columns: s.Columns})
	}
	return delimited.Open(lines.File{Path: path}, delimited.Options{CSV: formats.Of(path) == "csv", Columns: s.Columns})
}

// fields returns the chosen columns that the beginnings of the files show.
func (s Selection) fields() (fields []corpus.Field, _ error) {
	var types []corpus.Field
	for _, file := range s.Files {
		types = records.Merge(types, formats.Types(file.Path, s.Columns...)...)
	}
	complete := true
	for _, file := range s.Files {
		source, err := s.open(file.Path, types)
		if err != nil {
			return nil, err
		}
		fields, complete = records.Merge(fields, source.Fields...), complete && source.Complete
	}
	for _, name := range s.Columns {
		if records.Index(fields, name) >= 0 {
			continue
		}
		if complete && len(fields) > 0 {
			return nil, records.AsMismatch(fmt.Errorf("there is no column %q%s", name, yamlfile.Suggest(name, records.NamesOf(fields))))
		}
		fields = append(fields, corpus.Field{Name: name})
	}
	return records.Pick(fields, s.Columns), nil
}

// walk numbers the row's columns as in fields, followed by any others.
func (s Selection) walk(ctx context.Context, fields []corpus.Field, visit func(row *records.Row, split string) error) error {
	var chosen []string
	for _, split := range s.Splits {
		chosen = append(chosen, splits.Canonical(split))
	}
	walker := formats.Walker{Limit: maxLine, Visit: func(row *records.Row, split string, _ int64) error {
		if len(chosen) > 0 && !slices.Contains(chosen, split) {
			return nil
		}
		return visit(row, split)
	}}
	for _, field := range fields {
		walker.Column(field.Name, field.Type)
	}
	for _, file := range s.Files {
		source, err := s.open(file.Path, fields)
		if err == nil {
			err = walker.Walk(ctx, file, source)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
