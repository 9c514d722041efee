package parquet

import (
	"bufio"
	"io"
	"slices"

	"github.com/apache/arrow/go/v17/arrow"
	"github.com/apache/arrow/go/v17/arrow/array"
	"github.com/apache/arrow/go/v17/arrow/ipc"
)

// arrowColumn is a leaf and the way to it: the top-level column, then the field to take in each struct.
type arrowColumn struct {
	listCell
	route []int
}

type arrowDecoder struct {
	schema  *arrow.Schema
	next    func() (arrow.Record, error) // io.EOF after the last
	columns []arrowColumn

	chosen []int
	record arrow.Record
	row    int
}

func newArrowDecoder(content *io.SectionReader, format Format) (*arrowDecoder, error) {
	if err := checkArrowSchema(content, format); err != nil {
		return nil, err
	}
	d := &arrowDecoder{}
	allocator := ipc.WithAllocator(newBoundedAllocator(content.Size()))
	if format == Arrow {
		reader, err := ipc.NewFileReader(content, allocator)
		if err != nil {
			return nil, err
		}
		d.schema, d.next = reader.Schema(), reader.Read
	} else {
		reader, err := ipc.NewReader(bufio.NewReader(markedEnd{content}), allocator)
		if err != nil {
			return nil, err
		}
		d.schema, d.next = reader.Schema(), func() (arrow.Record, error) {
			if reader.Next() {
				return reader.Record(), nil
			}
			if err := reader.Err(); err != nil {
				return nil, err
			}
			return nil, io.EOF
		}
	}
	for i, field := range d.schema.Fields() {
		d.addColumns(field.Type, []string{field.Name}, []int{i}, 0)
	}
	return d, nil
}

func (d *arrowDecoder) addColumns(stored arrow.DataType, path []string, route []int, lists int) {
	switch stored := stored.(type) {
	case *arrow.StructType:
		for i, field := range stored.Fields() {
			d.addColumns(field.Type, childPath(path, field.Name), append(slices.Clip(route), i), lists)
		}
	case arrow.ListLikeType:
		d.addColumns(stored.Elem(), path, route, lists+1)
	case *arrow.DictionaryType:
		d.addColumns(stored.ValueType, path, route, lists)
	case *arrow.RunEndEncodedType:
		d.addColumns(stored.Encoded(), path, route, lists)
	default:
		d.columns = append(d.columns, arrowColumn{listCell{leaf: leaf{path, lists, arrowScalar(stored)}}, route})
	}
}

func (d *arrowDecoder) leaves() []leaf {
	leaves := make([]leaf, len(d.columns))
	for i := range d.columns {
		leaves[i] = d.columns[i].leaf
	}
	return leaves
}

func (d *arrowDecoder) metadata(key string) (string, bool) { return d.schema.Metadata().GetValue(key) }

func (d *arrowDecoder) parts() int { return 1 }

func (d *arrowDecoder) start(_ int, chosen []int) int64 {
	d.chosen = chosen
	return 0
}

func (d *arrowDecoder) read(columns []*Column, limit int) (int, error) {
	for d.record == nil || int64(d.row) >= d.record.NumRows() {
		var err error
		if d.record, err = d.next(); err == io.EOF {
			return 0, nil
		} else if err != nil {
			return 0, err
		}
		d.row = 0
	}
	rows := min(limit, int(d.record.NumRows())-d.row)
	for i, chosen := range d.chosen {
		source, column := &d.columns[chosen], columns[i]
		values := d.record.Column(source.route[0])
		for row := d.row; row < d.row+rows; row++ {
			data, present, err := source.appendValue(column.Data, values, row, source.route[1:])
			if err != nil {
				return 0, err
			}
			if column.Data = data; present {
				column.EndCell()
			} else {
				column.AppendNull()
			}
		}
	}
	d.row += rows
	return rows, nil
}

// appendValue follows route from one of values down to the leaf, and appends nothing if it meets a null outside any list.
func (c *arrowColumn) appendValue(dst []byte, values arrow.Array, i int, route []int) (out []byte, present bool, err error) {
	if values.IsNull(i) {
		return dst, false, nil
	}
	switch values := values.(type) {
	case *array.Null:
		return dst, false, nil
	case *array.Struct:
		return c.appendValue(dst, values.Field(route[0]), i, route[1:])
	case *array.Dictionary:
		return c.appendValue(dst, values.Dictionary(), values.GetValueIndex(i), route)
	case *array.RunEndEncoded:
		return c.appendValue(dst, values.Values(), values.GetPhysicalIndex(i), route)
	case array.ListLike:
		dst, err = c.appendList(dst, values, i, route)
		return dst, true, err
	}
	out = appendArrowScalar(dst, values, i)
	if c.lists > 0 {
		out, err = c.element(out, len(dst))
	}
	return out, true, err
}

func (c *arrowColumn) appendList(dst []byte, list array.ListLike, i int, route []int) (_ []byte, err error) {
	dst = c.bracket(dst, '[')
	start, end := list.ValueOffsets(i)
	elements := list.ListValues()
	if end > int64(elements.Len()) {
		return dst, errListLength
	}
	for element := start; element < end; element++ {
		if element > start {
			dst = c.separate(dst)
		}
		var present bool
		if dst, present, err = c.appendValue(dst, elements, int(element), route); err == nil && !present {
			dst, err = c.nullElement(dst)
		}
		if err != nil {
			return dst, err
		}
	}
	return c.bracket(dst, ']'), nil
}
