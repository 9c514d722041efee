package parquet

import (
	"io"
	"strconv"
	"sync"

	pq "github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/compress/zstd"

	"github.com/corpus/corpus/internal/cells"
	"github.com/corpus/corpus/internal/stored"
)

const (
	// Larger pages than this compress corpus text under 2% better.
	pageBytes     = 512 << 10
	rowGroupBytes = 32 << 20
	// dictionaryBytes holds the token ids of any real vocabulary.
	dictionaryBytes = 4 << 20
)

// codec is shared so that shards reuse its encoders. The default level gives files a tenth smaller in a fifth more time.
var codec = sync.OnceValue(func() *zstd.Codec { return &zstd.Codec{Level: zstd.SpeedFastest} })

// orderedGroup keeps its fields in the order given, where pq.Group sorts them.
type orderedGroup struct {
	pq.Group
	fields []pq.Field
}

func (g *orderedGroup) Fields() []pq.Field { return g.fields }

func (g *orderedGroup) add(name string, node pq.Node) {
	g.Group[name] = node
	g.fields = append(g.fields, pq.Group{name: node}.Fields()...)
}

// parquetNode uses plain encoding, which every reader knows, except for token ids: a dictionary packs them for less than zstd costs.
func parquetNode(kind Type) pq.Node {
	text := pq.Encoded(pq.String(), &pq.Plain)
	switch kind {
	case Int:
		return pq.Optional(pq.Int(64))
	case Float:
		return pq.Optional(pq.Leaf(pq.DoubleType))
	case Bool:
		return pq.Optional(pq.Leaf(pq.BooleanType))
	case Ints:
		return pq.Optional(pq.List(pq.Optional(pq.Encoded(pq.Int(64), &pq.RLEDictionary))))
	case Texts:
		return pq.Optional(pq.List(pq.Optional(text)))
	}
	return pq.Optional(text)
}

// parquetLeaf says which field a column of the file stores, and the definition level of a null in it.
type parquetLeaf struct{ field, nullLevel int }

type parquetEncoder struct {
	writer     *pq.GenericWriter[any]
	leaves     []parquetLeaf
	groupBytes int

	values []pq.Value
	ints   []int64
	texts  Column
}

func newParquetEncoder(out io.Writer, layout Layout, entries []schemaEntry) *parquetEncoder {
	e := &parquetEncoder{}
	root := &orderedGroup{Group: pq.Group{}}
	for _, entry := range entries {
		if entry.members == nil {
			root.add(entry.name, parquetNode(layout.Fields[entry.field].Type))
			e.leaves = append(e.leaves, parquetLeaf{entry.field, 0})
			continue
		}
		group := pq.Group{}
		for _, member := range entry.members {
			group[layout.Fields[member].Name] = parquetNode(layout.Fields[member].Type)
			e.leaves = append(e.leaves, parquetLeaf{member, 1})
		}
		root.add(entry.name, pq.Optional(group))
	}
	options := []pq.WriterOption{
		pq.NewSchema("schema", root),
		pq.CreatedBy("corpus", strconv.Itoa(stored.Shard)+".0.0", "parquet-go"),
		pq.Compression(codec()),
		pq.DataPageVersion(1),
		pq.DataPageStatistics(false),
		pq.PageBufferSize(pageBytes),
		pq.DictionaryMaxBytes(dictionaryBytes),
	}
	for key, value := range layout.metadata() {
		options = append(options, pq.KeyValueMetadata(key, value))
	}
	e.writer = pq.NewGenericWriter[any](out, options...)
	return e
}

func (e *parquetEncoder) write(columns []*Column) error {
	for i, writer := range e.writer.ColumnWriters() {
		column := columns[e.leaves[i].field]
		e.values = e.values[:0]
		e.texts.Reset()
		for row := range column.Len() {
			if err := e.addCell(column, row, e.leaves[i].nullLevel, i); err != nil {
				return columnError(column, err)
			}
		}
		if _, err := writer.WriteRowValues(e.values); err != nil {
			return err
		}
		e.groupBytes += len(column.Data) + 4*column.Len()
	}
	if e.groupBytes < rowGroupBytes {
		return nil
	}
	e.groupBytes = 0
	return e.writer.Flush()
}

func (e *parquetEncoder) addCell(column *Column, row, nullLevel, index int) error {
	if cells.Missing(column, row) {
		e.values = append(e.values, pq.NullValue().Level(0, nullLevel, index))
		return nil
	}
	var value pq.Value
	var err error
	switch cell := column.Cell(row); column.Type {
	case Text:
		value = pq.ByteArrayValue(cell)
	case Int:
		value, err = convert(cell, cells.Int, pq.Int64Value)
	case Float:
		value, err = convert(cell, cells.Float, pq.DoubleValue)
	case Bool:
		value, err = convert(cell, cells.Bool, pq.BooleanValue)
	default:
		return e.addList(column.Type, cell, nullLevel+1, index)
	}
	e.values = append(e.values, value.Level(0, nullLevel+1, index))
	return err
}

func convert[T any](cell []byte, parse func([]byte) (T, error), wrap func(T) pq.Value) (pq.Value, error) {
	value, err := parse(cell)
	return wrap(value), err
}

func (e *parquetEncoder) addList(kind Type, cell []byte, emptyLevel, index int) (err error) {
	start, elementLevel := len(e.values), emptyLevel+2
	if kind == Ints {
		e.ints, err = cells.AppendInts(e.ints[:0], cell)
		for i, value := range e.ints {
			e.values = append(e.values, pq.Int64Value(value).Level(min(i, 1), elementLevel, index))
		}
	} else {
		first := e.texts.Len()
		err = cells.AppendTexts(&e.texts, cell)
		for i := range e.texts.Len() - first {
			e.values = append(e.values, pq.ByteArrayValue(e.texts.Cell(first+i)).Level(min(i, 1), elementLevel, index))
		}
	}
	if len(e.values) == start {
		e.values = append(e.values, pq.NullValue().Level(0, emptyLevel, index))
	}
	return err
}

func (e *parquetEncoder) close() error { return e.writer.Close() }
