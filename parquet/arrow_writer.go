package parquet

import (
	"io"

	"github.com/apache/arrow/go/v17/arrow"
	"github.com/apache/arrow/go/v17/arrow/array"
	"github.com/apache/arrow/go/v17/arrow/bitutil"
	"github.com/apache/arrow/go/v17/arrow/ipc"
	"github.com/apache/arrow/go/v17/arrow/memory"

	"github.com/corpus/corpus/internal/arrowfile"
	"github.com/corpus/corpus/internal/cells"
)

func arrowField(field Field) arrow.Field {
	typed := arrow.Field{Name: field.Name, Type: arrow.BinaryTypes.String, Nullable: true}
	switch field.Type {
	case Int:
		typed.Type = arrow.PrimitiveTypes.Int64
	case Float:
		typed.Type = arrow.PrimitiveTypes.Float64
	case Bool:
		typed.Type = arrow.FixedWidthTypes.Boolean
	case Ints:
		typed.Type = arrow.ListOf(arrow.PrimitiveTypes.Int64)
	case Texts:
		typed.Type = arrow.ListOf(arrow.BinaryTypes.String)
	}
	return typed
}

type arrowEncoder struct {
	writer interface {
		Write(arrow.Record) error
		Close() error
	}
	schema  *arrow.Schema
	entries []schemaEntry
	buffers []arrowBuffers // for each field
}

func newArrowEncoder(out io.Writer, layout Layout, entries []schemaEntry) (*arrowEncoder, error) {
	fields := make([]arrow.Field, len(entries))
	for i, entry := range entries {
		fields[i] = arrowField(layout.Fields[entry.field])
		if entry.members != nil {
			var members []arrow.Field
			for _, member := range entry.members {
				members = append(members, arrowField(layout.Fields[member]))
			}
			fields[i] = arrow.Field{Name: entry.name, Type: arrow.StructOf(members...), Nullable: true}
		}
	}
	metadata := arrow.MetadataFrom(layout.metadata())
	e := &arrowEncoder{schema: arrow.NewSchema(fields, &metadata), entries: entries, buffers: make([]arrowBuffers, len(layout.Fields))}
	var err error
	if layout.Format == ArrowStream {
		e.writer = ipc.NewWriter(out, ipc.WithSchema(e.schema))
	} else {
		e.writer, err = arrowfile.NewWriter(out, e.schema)
	}
	return e, err
}

func (e *arrowEncoder) write(columns []*Column) error {
	data := make([]arrow.ArrayData, len(columns))
	for i := range columns {
		var err error
		if data[i], err = e.buffers[i].convert(columns[i]); err != nil {
			return columnError(columns[i], err)
		}
	}
	rows := columns[0].Len()
	arrays := make([]arrow.Array, len(e.entries))
	for i, entry := range e.entries {
		whole := data[entry.field]
		if entry.members != nil {
			var members []arrow.ArrayData
			for _, member := range entry.members {
				members = append(members, data[member])
			}
			whole = array.NewData(e.schema.Field(i).Type, rows, []*memory.Buffer{nil}, members, 0, 0)
		}
		arrays[i] = array.MakeFromData(whole)
	}
	return e.writer.Write(array.NewRecord(e.schema, arrays, int64(rows)))
}

func (e *arrowEncoder) close() error { return e.writer.Close() }

// arrowBuffers holds what a column needs beyond its own bytes. Text is written from where it lies.
type arrowBuffers struct {
	valid, truths []byte
	ints          []int64
	floats        []float64
	texts         Column
	offsets       []uint32
}

func (b *arrowBuffers) convert(column *Column) (arrow.ArrayData, error) {
	rows, nulls := column.Len(), 0
	b.valid = append(b.valid[:0], make([]byte, (rows+7)/8)...)
	b.truths = append(b.truths[:0], b.valid...)
	b.ints, b.floats, b.offsets = b.ints[:0], b.floats[:0], append(b.offsets[:0], 0)
	b.texts.Reset()
	for row := range rows {
		if cells.Missing(column, row) {
			nulls++
		} else {
			bitutil.SetBit(b.valid, row)
		}
		if err := b.add(column, row); err != nil {
			return nil, err
		}
	}
	buffers := []*memory.Buffer{memory.NewBufferBytes(b.valid)}
	var children []arrow.ArrayData
	switch column.Type {
	case Text:
		buffers = append(buffers, bufferOf(column.Offsets), bufferOf(column.Data))
	case Int:
		buffers = append(buffers, bufferOf(b.ints))
	case Float:
		buffers = append(buffers, bufferOf(b.floats))
	case Bool:
		buffers = append(buffers, bufferOf(b.truths))
	case Ints:
		buffers = append(buffers, bufferOf(b.offsets))
		children = elements(arrow.PrimitiveTypes.Int64, len(b.ints), nil, bufferOf(b.ints))
	case Texts:
		if b.texts.Len() == 0 {
			b.texts.Offsets = append(b.texts.Offsets, 0)
		}
		buffers = append(buffers, bufferOf(b.offsets))
		children = elements(arrow.BinaryTypes.String, b.texts.Len(), nil, bufferOf(b.texts.Offsets), bufferOf(b.texts.Data))
	}
	return array.NewData(arrowField(column.Field).Type, rows, buffers, children, nulls, 0), nil
}

// add stores a cell's value, or a zero if it has none.
func (b *arrowBuffers) add(column *Column, row int) (err error) {
	cell := column.Cell(row)
	switch column.Type {
	case Int:
		b.ints = append(b.ints, 0)
		if len(cell) > 0 {
			b.ints[row], err = cells.Int(cell)
		}
	case Float:
		b.floats = append(b.floats, 0)
		if len(cell) > 0 {
			b.floats[row], err = cells.Float(cell)
		}
	case Bool:
		if len(cell) > 0 {
			var truth bool
			truth, err = cells.Bool(cell)
			bitutil.SetBitTo(b.truths, row, truth)
		}
	case Ints:
		b.ints, err = cells.AppendInts(b.ints, cell)
		b.offsets = append(b.offsets, uint32(len(b.ints)))
	case Texts:
		err = cells.AppendTexts(&b.texts, cell)
		b.offsets = append(b.offsets, uint32(b.texts.Len()))
	}
	return err
}

func bufferOf[T byte | uint32 | int64 | float64](values []T) *memory.Buffer {
	return memory.NewBufferBytes(arrow.GetBytes(values))
}

func elements(kind arrow.DataType, count int, buffers ...*memory.Buffer) []arrow.ArrayData {
	return []arrow.ArrayData{array.NewData(kind, count, buffers, nil, 0, 0)}
}
