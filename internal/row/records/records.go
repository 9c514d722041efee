// Package records is what the readers of all file formats deliver their rows to.
package records

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/corpus/corpus"
)

// Sink takes rows: set each cell, then call End, Reject or RejectTooLarge, and return any error from those at once.
// A pipeline's Rows is one.
type Sink interface {
	// MaxCell returns the most bytes in one line or cell.
	MaxCell() int
	// Column returns the number by which Set knows a column. Types given for one name are widened.
	Column(name string, columnType corpus.Type) int
	// Set copies a cell into the current row. A cell that is never set is null.
	Set(column int, cell []byte)
	End(line int64) error
	Reject(line int64, reason string, raw []byte) error
	RejectTooLarge(line int64, beginning []byte) error
	Warn(message string, count int64)
	Progress(fraction float64)
}

// Names with a meaning of their own. Readers give the name ID only to the ids that corpus itself stored.
const (
	ID       = "id"
	SourceID = "source_id" // another tool's id
	Split    = "split"
)

// SplitColumn returns the name of the field that holds the split, which another tool may have capitalised.
func SplitColumn(fields []corpus.Field) string {
	i := slices.IndexFunc(fields, func(field corpus.Field) bool { return strings.EqualFold(field.Name, Split) })
	if i < 0 || Index(fields, Split) >= 0 {
		return Split
	}
	return fields[i].Name
}

// Names makes a file's column names fit for a pipeline: none empty, none repeated, and an id kept as SourceID.
func Names(stored []string) []string {
	names, taken := make([]string, len(stored)), map[string]bool{}
	for i, name := range stored {
		if name != "" && name != ID && !taken[name] {
			names[i], taken[name] = name, true
		}
	}
	repeats := map[string]int{}
	for i, base := range stored {
		if names[i] != "" {
			continue
		}
		switch base {
		case "":
			base = "column_" + strconv.Itoa(i+1)
		case ID:
			base = SourceID
		}
		for names[i] = base; taken[names[i]]; repeats[base]++ {
			names[i] = base + "_" + strconv.Itoa(repeats[base]+2)
		}
		taken[names[i]] = true
	}
	return names
}

// Source is a file whose beginning has been looked at.
type Source struct {
	Fields []corpus.Field
	// Complete says that the rest of the file can add no column and widen none.
	Complete bool
	// Parts deliver the rows in order. Each stands alone, and numbers its rows as in the whole file.
	Parts []func(Sink) error
}

type mismatch struct{ error }

func (m mismatch) Unwrap() error { return m.error }

// AsMismatch marks an error as saying that a file is sound, but not laid out as the options or the reader's name say.
func AsMismatch(err error) error { return mismatch{err} }

// IsMismatch reports whether err holds one that AsMismatch has marked.
func IsMismatch(err error) bool { return errors.As(err, new(mismatch)) }

// Merge adds more fields to some, widening those that both have.
func Merge(some []corpus.Field, more ...corpus.Field) []corpus.Field {
	for _, field := range more {
		if i := Index(some, field.Name); i >= 0 {
			some[i].Type = some[i].Type.Widen(field.Type)
		} else {
			some = append(some, field)
		}
	}
	return some
}

// Index returns the place of the field with a name, or -1.
func Index(fields []corpus.Field, name string) int {
	for i := range fields {
		if fields[i].Name == name {
			return i
		}
	}
	return -1
}

// NamesOf returns the fields' names.
func NamesOf(fields []corpus.Field) []string {
	names := make([]string, len(fields))
	for i, field := range fields {
		names[i] = field.Name
	}
	return names
}

// Pick returns the named fields that exist, in the order named, or all if none is named.
func Pick(fields []corpus.Field, names []string) []corpus.Field {
	if len(names) == 0 {
		return fields
	}
	var picked []corpus.Field
	for _, name := range names {
		if i := Index(fields, name); i >= 0 {
			picked = Merge(picked, fields[i])
		}
	}
	return picked
}
