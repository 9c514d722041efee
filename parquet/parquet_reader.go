package parquet

import (
	"errors"
	"fmt"
	"io"
	"slices"

	pq "github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"
)

// partBytes is the least that a run of row groups holds, uncompressed, before a new part starts.
const partBytes = 16 << 20

// parquetColumn is a leaf and what its levels mean.
type parquetColumn struct {
	listCell
	index       int
	valueLevel  int   // the definition level of a value
	listLevels  []int // for each list around it, the definition level from which the list has an element
	appendValue func(dst []byte, value pq.Value) []byte
}

type parquetDecoder struct {
	content     *io.SectionReader
	file        *pq.File
	annotations []format.LogicalTypeValue // for each leaf
	columns     []parquetColumn
	bounds      []int // part i has the row groups from bounds[i] to bounds[i+1]

	cursors     []*cursor
	group, stop int
	rowsLeft    int64 // in the open row group
}

func newParquetDecoder(content *io.SectionReader) (*parquetDecoder, error) {
	if err := checkFooter(content); err != nil {
		return nil, err
	}
	file, err := pq.OpenFile(content, content.Size(), pq.SkipPageIndex(true), pq.SkipBloomFilters(true), pq.ReadBufferSize(32<<10))
	if err != nil {
		return nil, err
	}
	d := &parquetDecoder{content: content, file: file, bounds: []int{0}}
	for _, element := range file.Metadata().Schema {
		if element.Type.Valid {
			d.annotations = append(d.annotations, element.LogicalType.Value)
		}
	}
	for _, column := range file.Root().Columns() {
		d.addColumns(column, []string{column.Name()}, nil, false)
	}
	var size, rows int64
	groups := file.Metadata().RowGroups
	for i := range groups {
		if size >= partBytes {
			d.bounds, size = append(d.bounds, i), 0
		}
		size += groups[i].TotalByteSize
		rows += groups[i].NumRows
	}
	d.bounds = append(d.bounds, len(groups))
	if rows != file.NumRows() && file.NumRows() != 0 {
		return nil, fmt.Errorf("it claims %d rows and its row groups %d", file.NumRows(), rows)
	}
	return d, nil
}

// addColumns finds the leaves under node. A list is stored as name.list.element, of which only the name is kept.
func (d *parquetDecoder) addColumns(node *pq.Column, path []string, listLevels []int, wrapper bool) {
	if node.Repeated() {
		listLevels = append(slices.Clip(listLevels), node.MaxDefinitionLevel())
	}
	if node.Leaf() {
		column := parquetColumn{index: node.Index(), valueLevel: node.MaxDefinitionLevel(), listLevels: listLevels}
		column.path, column.lists = path, len(listLevels)
		column.scalar, column.appendValue = parquetScalar(node.Type(), d.annotations[node.Index()])
		d.columns = append(d.columns, column)
		return
	}
	for _, child := range node.Columns() {
		if only := len(node.Columns()) == 1; only && (wrapper || child.Repeated()) {
			d.addColumns(child, path, listLevels, child.Repeated())
		} else {
			d.addColumns(child, childPath(path, child.Name()), listLevels, false)
		}
	}
}

func (d *parquetDecoder) leaves() []leaf {
	leaves := make([]leaf, len(d.columns))
	for i := range d.columns {
		leaves[i] = d.columns[i].leaf
	}
	return leaves
}

func (d *parquetDecoder) metadata(key string) (string, bool) { return d.file.Lookup(key) }

func (d *parquetDecoder) parts() int { return len(d.bounds) - 1 }

func (d *parquetDecoder) start(part int, chosen []int) (rowsBefore int64) {
	d.group, d.stop = 0, d.bounds[d.parts()]
	if part >= 0 {
		d.group, d.stop = d.bounds[part], d.bounds[part+1]
	}
	for _, i := range chosen {
		d.cursors = append(d.cursors, &cursor{parquetColumn: &d.columns[i]})
	}
	for _, group := range d.file.RowGroups()[:d.group] {
		rowsBefore += group.NumRows()
	}
	return rowsBefore
}

func (d *parquetDecoder) read(columns []*Column, limit int) (int, error) {
	for d.rowsLeft <= 0 {
		for _, c := range d.cursors {
			if err := c.finish(); err != nil {
				return 0, err
			}
		}
		if d.group == d.stop {
			return 0, nil
		}
		if err := d.openGroup(); err != nil {
			return 0, err
		}
	}
	rows := int(min(int64(limit), d.rowsLeft))
	d.rowsLeft -= int64(rows)
	for i, c := range d.cursors {
		for range rows {
			if err := c.appendCell(columns[i]); err != nil {
				return 0, columnError(columns[i], err)
			}
		}
	}
	return rows, nil
}

func (d *parquetDecoder) openGroup() error {
	group, stored := d.file.RowGroups()[d.group], &d.file.Metadata().RowGroups[d.group]
	d.group++
	if d.rowsLeft = group.NumRows(); d.rowsLeft == 0 {
		return nil
	}
	for _, c := range d.cursors {
		if err := checkPages(d.content, &stored.Columns[c.index].MetaData); err != nil {
			return fmt.Errorf("column %q: %w", c.name(), err)
		}
		c.pages = group.ColumnChunks()[c.index].Pages()
	}
	return nil
}

// cursor walks the values of one column in one row group, holding a page at a time.
type cursor struct {
	*parquetColumn
	pages   pq.Pages
	page    pq.Page
	reader  pq.ValueReader
	buffer  [256]pq.Value
	pending []pq.Value
}

var errTooFewRows = errors.New("it has fewer rows than its row group")

// more reports whether a value is pending. It may release the page that earlier values point into.
func (c *cursor) more() (bool, error) {
	for len(c.pending) == 0 {
		if c.reader != nil {
			n, err := c.reader.ReadValues(c.buffer[:])
			if err != nil && err != io.EOF {
				return false, err
			}
			if c.pending = c.buffer[:n]; n > 0 {
				break
			}
			pq.Release(c.page)
			c.reader = nil
		}
		var err error
		if c.page, err = c.pages.ReadPage(); err == io.EOF {
			return false, nil
		} else if err != nil {
			return false, err
		}
		c.reader = c.page.Values()
	}
	return true, nil
}

func (c *cursor) take() pq.Value {
	value := c.pending[0]
	c.pending = c.pending[1:]
	return value
}

func (c *cursor) finish() error {
	if c.pages == nil {
		return nil
	}
	more, err := c.more()
	if more {
		err = fmt.Errorf("column %q has more rows than its row group", c.name())
	}
	err = errors.Join(err, c.pages.Close())
	c.pages = nil
	return err
}

func (c *cursor) appendCell(column *Column) error {
	if more, err := c.more(); err != nil {
		return err
	} else if !more {
		return errTooFewRows
	}
	switch value := c.take(); {
	case c.lists > 0 && value.DefinitionLevel() >= c.listLevels[0]-1:
		return c.appendList(column, value)
	case value.DefinitionLevel() < c.valueLevel || value.IsNull():
		column.AppendNull()
	default:
		column.Data = c.appendValue(column.Data, value)
		column.EndCell()
	}
	return nil
}

// appendList rebuilds nested lists from the repetition and definition levels of a row's values.
func (c *cursor) appendList(column *Column, value pq.Value) (err error) {
	data, open := column.Data, 0
	for {
		level, empty := value.DefinitionLevel(), false
		for open < c.lists && !empty && level >= c.listLevels[open]-1 {
			empty = level < c.listLevels[open]
			data = c.bracket(data, '[')
			open++
		}
		if level == c.valueLevel {
			data, err = c.element(c.appendValue(data, value), len(data))
		} else if !empty {
			data, err = c.nullElement(data)
		}
		if err != nil {
			return err
		}
		more, err := c.more()
		if err != nil {
			return err
		}
		continued := 0
		if more {
			continued = c.pending[0].RepetitionLevel()
		}
		for ; open > continued; open-- {
			data = c.bracket(data, ']')
		}
		if continued == 0 {
			column.Data = data
			column.EndCell()
			return nil
		}
		data, value = c.separate(data), c.take()
	}
}
