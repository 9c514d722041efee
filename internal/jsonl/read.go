// Package jsonl reads and writes JSON Lines: one object for each row.
package jsonl

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/corpus/corpus"
	"github.com/corpus/corpus/internal/cells"
	"github.com/corpus/corpus/internal/lines"
	"github.com/corpus/corpus/internal/records"
)

type column struct {
	corpus.Field
	typed  bool // false while it has held only nulls and empty arrays
	listed bool // it has held an empty array
	number int  // in the sink, or -1 before it is declared
}

// reader gives each key a column.
type reader struct {
	parser
	columns []*column
	byName  map[string]*column
	row     int64
	own     bool // the row was written by corpus
}

func (r *reader) column(name string) *column {
	if r.byName[name] == nil {
		if r.byName == nil {
			r.byName = map[string]*column{}
		}
		r.byName[name] = &column{Field: corpus.Field{Name: name}, number: -1}
		r.columns = append(r.columns, r.byName[name])
	}
	return r.byName[name]
}

// isOwn knows the writer's rows by how they begin, since the format has no room for metadata.
func isOwn(line []byte) bool {
	rest, hasID := bytes.CutPrefix(line, []byte(`{"id":`))
	rest, numbered := cutDigits(rest)
	return hasID && numbered && bytes.HasPrefix(rest, []byte(`,"split":"`))
}

// names returns a key's column, and the one to use in a row that has another key of that very name.
func (r *reader) names(k *key) (usual, fallback string) {
	switch {
	case k.path == records.ID:
		return records.SourceID, records.SourceID + "_2"
	case k.parent.path == "translation" && k.name != records.ID && k.name != "":
		return k.name, k.path
	case k.path == "":
		return "column_1", "column_1_2"
	}
	return k.path, ""
}

// place returns the column of one of the row's values, or nil for a null in place of an object.
func (r *reader) place(v *value) *column {
	k := v.key
	if v.null && (k.isObject || k.path == "translation") {
		return nil
	}
	if r.own && k.path == records.ID {
		return r.column(records.ID)
	}
	usual, fallback := r.names(k)
	choice := 0
	if fallback != "" && r.hasKey(usual) {
		choice = 1
	}
	if k.columns[choice] == nil {
		k.columns[choice] = r.column([...]string{usual, fallback}[choice])
	}
	return k.columns[choice]
}

func (r *reader) hasKey(name string) bool {
	k := r.root.byName[name]
	return k != nil && k.row == r.row
}

func (r *reader) parseRow(line []byte) error {
	if err := r.parse(line); err != nil {
		return err
	}
	r.row, r.own = r.row+1, isOwn(line)
	for i := range r.values {
		r.values[i].key.row = r.row
	}
	return nil
}

// learn widens the column for a value, and reports whether its type changed.
func (c *column) learn(v *value) bool {
	before := c.Type
	switch {
	case v.null, v.emptyArray && c.typed && c.Type == corpus.Ints:
	case v.emptyArray && !c.typed:
		c.Type, c.listed = corpus.Texts, true
	case !c.typed && (!c.listed || v.kind == corpus.Ints):
		c.Type, c.typed = v.kind, true
	default:
		c.Type, c.typed = c.Type.Widen(v.kind), true
	}
	return c.Type != before
}

// content also drops a BOM, which files joined with cat have where each began.
func content(line []byte) []byte { return cells.SkipSpace(bytes.TrimPrefix(line, []byte("\ufeff"))) }

// read delivers one span of a file. Known is what Open found, from which nulls and empty arrays take their types.
func read(file lines.File, span lines.Span, known []corpus.Field, sink records.Sink) error {
	source, err := file.Open(span, sink.MaxCell())
	if err != nil {
		return err
	}
	defer source.Close()
	var r reader
	for _, field := range known {
		*r.column(field.Name) = column{Field: field, typed: true, number: sink.Column(field.Name, field.Type)}
	}
	for source.Next() {
		sink.Progress(source.Fraction())
		if err := r.deliver(source, sink); errors.Is(err, errTooWide) {
			return fmt.Errorf("%s:%d: %w", file.Path, source.Number(), err)
		} else if err != nil {
			return err
		}
	}
	return source.Err()
}

func (r *reader) deliver(source *lines.Reader, sink records.Sink) error {
	line, number := source.Line(), source.Number()
	if source.TooLong() {
		return sink.RejectTooLarge(number, line)
	}
	if line = content(line); len(line) == 0 {
		return nil
	}
	switch err := r.parseRow(line); err {
	case nil:
	case errTooWide:
		return err
	case errTooDeep:
		return sink.Reject(number, "too_deep", line)
	default:
		sink.Warn("lines that are not a JSON object were rejected", 1)
		return sink.Reject(number, "invalid_json", line)
	}
	for i := range r.values {
		v := &r.values[i]
		if v.null {
			continue
		}
		column := r.place(v)
		if column.learn(v) || column.number < 0 {
			column.number = sink.Column(column.Name, column.Type)
		}
		if v.emptyArray && column.Type != corpus.Ints {
			v.cell = emptyArray
		}
		sink.Set(column.number, v.cell)
	}
	return sink.End(number)
}

var emptyArray = []byte("[]")
