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
	"github.com/corpus/corpus/internal/delimited"
	"github.com/corpus/corpus/internal/jsonl"
	"github.com/corpus/corpus/internal/lines"
	"github.com/corpus/corpus/internal/records"
	"github.com/corpus/corpus/internal/shards"
	"github.com/corpus/corpus/internal/tmx"
	"github.com/corpus/corpus/internal/yamlfile"
)

// maxLine is far above a pipeline's default, so that whatever a run could write can be shown.
const maxLine = 256 << 20

// Selection is some of the rows and columns of some files.
type Selection struct {
	Files   []shards.File
	Columns []string // or none for all
	Splits  []string // or none for all
}

// Find lists the files at the paths. Of a folder it takes the Parquet files, or else the Arrow, or else the JSONL.
func Find(paths []string) ([]shards.File, error) {
	var all []shards.File
	for _, path := range paths {
		info, err := os.Stat(path)
		if errors.Is(err, os.ErrNotExist) {
			return nil, fmt.Errorf("%s does not exist", path)
		} else if err != nil {
			return nil, err
		}
		var files []shards.File
		if !info.IsDir() {
			files = []shards.File{{Path: path}}
		}
		for _, format := range []string{"parquet", "arrow", "jsonl"} {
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

func open(path string, types []corpus.Field) (records.Source, error) {
	switch file := (lines.File{Path: path}); {
	case shards.HasFormat(path, "jsonl"):
		return jsonl.Open(file, types)
	case shards.HasFormat(path, "tmx"):
		return tmx.Open(path, tmx.Options{})
	case shards.HasFormat(path, "csv"):
		return delimited.Open(file, delimited.Options{CSV: true})
	}
	return shards.Open(path, nil)
}

// fields returns the chosen columns that the beginnings of the files show.
func (s Selection) fields() (fields []corpus.Field, _ error) {
	var types []corpus.Field
	for _, file := range s.Files {
		if shards.HasFormat(file.Path, "jsonl") {
			types = records.Merge(types, jsonl.Types(lines.File{Path: file.Path})...)
		}
	}
	complete := true
	for _, file := range s.Files {
		source, err := open(file.Path, types)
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

// walker is a sink that shows each chosen row to visit. A row that cannot be read is an error, since nothing keeps rejects.
type walker struct {
	records.Row
	ctx    context.Context
	splits []string
	file   shards.File
	split  int // the column, or -1
	visit  func(row *records.Row, split []byte) error
}

// walk numbers the row's columns as in fields, followed by any others.
func (s Selection) walk(ctx context.Context, fields []corpus.Field, visit func(row *records.Row, split []byte) error) error {
	w := &walker{ctx: ctx, splits: s.Splits, visit: visit, split: -1}
	for _, field := range fields {
		w.Column(field.Name, field.Type)
	}
	for _, w.file = range s.Files {
		source, err := open(w.file.Path, fields)
		for _, read := range source.Parts {
			if err == nil {
				err = read(w)
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (w *walker) Column(name string, columnType corpus.Type) int {
	column := w.Row.Column(name, columnType)
	if name == records.Split {
		w.split = column
	}
	return column
}

func (w *walker) End(int64) error {
	defer w.Clear()
	split, _ := w.Cell(w.split)
	if len(split) == 0 {
		split = []byte(cmp.Or(w.file.Split, "train"))
	}
	if len(w.splits) > 0 && !slices.Contains(w.splits, string(split)) {
		return w.ctx.Err()
	}
	return cmp.Or(w.visit(&w.Row, split), w.ctx.Err())
}

func (w *walker) Reject(line int64, reason string, _ []byte) error {
	if w.Clear(); reason == "empty_row" {
		return nil
	}
	return fmt.Errorf("%s:%d: this row cannot be read (%s)", w.file.Path, line, reason)
}

func (w *walker) RejectTooLarge(line int64, _ []byte) error { return w.Reject(line, "too_large", nil) }
func (w *walker) MaxCell() int                              { return maxLine }
func (w *walker) Warn(string, int64)                        {}
