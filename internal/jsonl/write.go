package jsonl

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/corpus/corpus"
	"github.com/corpus/corpus/internal/cells"
)

// Encoder writes rows that all have the same columns.
type Encoder struct {
	members []member
	end     string
}

// member is a column, and the punctuation and key that come before its value.
type member struct {
	before []byte
	column int
}

// NewEncoder writes each row's id and split, then the fields. Those named in translation come last, in an object of that name.
func NewEncoder(fields []corpus.Field, translation []string) *Encoder {
	e := &Encoder{end: "}\n"}
	add := func(before string, column int) {
		e.members = append(e.members, member{append(cells.AppendQuoted([]byte(before), []byte(fields[column].Name)), ':'), column})
	}
	for i, field := range fields {
		if !slices.Contains(translation, field.Name) {
			add(",", i)
		}
	}
	before := `,"translation":{`
	for i, field := range fields {
		if slices.Contains(translation, field.Name) {
			add(before, i)
			before, e.end = ",", "}}\n"
		}
	}
	return e
}

// AppendRow appends one row as a line.
func (e *Encoder) AppendRow(dst []byte, id int64, split string, columns []*corpus.Column, row int) (_ []byte, err error) {
	dst = strconv.AppendInt(append(dst, `{"id":`...), id, 10)
	dst = cells.AppendQuoted(append(dst, `,"split":`...), []byte(split))
	for _, member := range e.members {
		column := columns[member.column]
		if dst = append(dst, member.before...); cells.Missing(column, row) {
			dst = append(dst, "null"...)
		} else if dst, err = cells.AppendJSON(dst, column.Type, column.Cell(row)); err != nil {
			return dst, fmt.Errorf("column %q: %w", column.Name, err)
		}
	}
	return append(dst, e.end...), nil
}
