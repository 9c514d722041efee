// Package parquet writes and reads shards of a corpus as Parquet and as Arrow IPC.
//
// Rows travel as columns of text cells. A [Writer] stores each column in the format's own type, and a [Reader] turns
// whatever another tool stored back into such columns: a struct becomes a column for each field, and the fields of
// Hugging Face's translation struct keep their bare names.
package parquet

import "github.com/corpus/corpus"

type (
	// Column is a run of cells in one buffer. [corpus.Column] has its methods.
	Column = corpus.Column
	// Field names a column and gives its type.
	Field = corpus.Field
	// Type says how a column's cells are to be read.
	Type = corpus.Type
)

// The column types, and what is stored for each.
const (
	Text  = corpus.Text  // string
	Int   = corpus.Int   // int64, from a decimal integer
	Float = corpus.Float // double, from a decimal number
	Bool  = corpus.Bool  // bool, from true or false
	Ints  = corpus.Ints  // list of int64, from decimal integers separated by spaces
	Texts = corpus.Texts // list of string, from a JSON array
)

// Format is a way of storing a shard.
type Format uint8

// The formats.
const (
	Parquet     Format = iota // compressed with zstd
	Arrow                     // the IPC file format, uncompressed so that it can be mapped into memory
	ArrowStream               // the IPC stream format, which can be read from a pipe
)

// String returns "Parquet" or "Arrow".
func (f Format) String() string {
	if f == Parquet {
		return "Parquet"
	}
	return "Arrow"
}

const translationStruct = "translation"
