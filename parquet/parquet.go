// Package parquet writes and reads shards of a corpus as Parquet and as Arrow IPC.
//
// Rows travel as columns of text cells. A [Writer] stores each column in the format's own type, and a [Reader] turns
// whatever another tool stored back into such columns: a struct becomes a column for each field, and the fields of
// Hugging Face's translation struct keep their bare names.
package parquet

import (
	"fmt"
	"strconv"

	"github.com/corpus/corpus/internal/table"
)

type (
	// Column is a run of cells in one buffer. It is the same type as pipeline.Column.
	Column = table.Column
	// Field names a column and gives its type.
	Field = table.Field
	// Type says how a column's cells are to be read.
	Type = table.Type
)

// The column types, and what is stored for each.
const (
	Text  = table.Text  // string
	Int   = table.Int   // int64, from a decimal integer
	Float = table.Float // double, from a decimal number
	Bool  = table.Bool  // bool, from true or false
	Ints  = table.Ints  // list of int64, from decimal integers separated by spaces
	Texts = table.Texts // list of string, from a JSON array
)

// Format is a way of storing a shard.
type Format uint8

// The formats.
const (
	Parquet     Format = iota // compressed with zstd
	Arrow                     // the IPC file format, uncompressed so that it can be mapped into memory
	ArrowStream               // the IPC stream format, which can be read from a pipe
)

func (f Format) String() string {
	if f == Parquet {
		return "Parquet"
	}
	return "Arrow"
}

const (
	versionKey    = "corpus.format_version"
	formatVersion = 1

	translationStruct = "translation"
)

func checkVersion(stored string) error {
	if version, err := strconv.Atoi(stored); err != nil || version > formatVersion {
		return fmt.Errorf("the shard has format version %s, and this release reads up to %d; use a newer corpus", stored, formatVersion)
	}
	return nil
}
