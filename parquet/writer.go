package parquet

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"

	"github.com/corpus/corpus/internal/stored"
)

// Layout describes a shard to be written.
type Layout struct {
	Format Format
	Fields []Field
	// Translation names the fields to store inside one struct called translation, as Hugging Face's datasets expects.
	// The struct takes the place of the first of them, and its fields are sorted by name.
	Translation []string
	// Metadata is stored with the schema.
	Metadata map[string]string
}

// schemaEntry is a top-level entry of a shard's schema: one field, or the translation struct.
type schemaEntry struct {
	name    string
	field   int
	members []int
}

func (l Layout) entries() ([]schemaEntry, error) {
	var members []int
	for _, name := range slices.Compact(slices.Sorted(slices.Values(l.Translation))) {
		i := slices.IndexFunc(l.Fields, func(field Field) bool { return field.Name == name })
		if i < 0 {
			return nil, fmt.Errorf("there is no column %q to store in %s", name, translationStruct)
		}
		members = append(members, i)
	}
	var entries []schemaEntry
	taken := map[string]bool{}
	for i, field := range l.Fields {
		entry := schemaEntry{name: field.Name, field: i}
		if slices.Contains(members, i) {
			if i != slices.Min(members) {
				continue
			}
			entry = schemaEntry{name: translationStruct, members: members}
		}
		if taken[entry.name] {
			return nil, fmt.Errorf("two columns are named %q", entry.name)
		}
		taken[entry.name] = true
		entries = append(entries, entry)
	}
	return entries, nil
}

func (l Layout) metadata() map[string]string {
	metadata := map[string]string{}
	maps.Copy(metadata, l.Metadata)
	metadata[stored.VersionKey] = strconv.Itoa(stored.Shard)
	return metadata
}

type encoder interface {
	write(columns []*Column) error
	close() error
}

// Writer writes one shard, in memory that does not grow with the rows. The same calls give the same bytes.
type Writer struct {
	fields  []Field
	encoder encoder
}

// NewWriter starts a shard on out.
func NewWriter(out io.Writer, layout Layout) (*Writer, error) {
	if layout.Format > ArrowStream {
		return nil, fmt.Errorf("there is no format %d", layout.Format)
	}
	entries, err := layout.entries()
	if err != nil {
		return nil, err
	}
	writer := &Writer{fields: layout.Fields}
	if layout.Format == Parquet {
		writer.encoder = newParquetEncoder(out, layout, entries)
	} else if writer.encoder, err = newArrowEncoder(out, layout, entries); err != nil {
		return nil, err
	}
	return writer, nil
}

// Write adds rows, given as equally long columns in the order of the layout's fields. It does not keep the columns.
func (w *Writer) Write(columns []*Column) error {
	if len(columns) != len(w.fields) {
		return fmt.Errorf("%d columns were given for a shard of %d", len(columns), len(w.fields))
	}
	for i := range columns {
		if got, want := columns[i].Field, w.fields[i]; got != want {
			return fmt.Errorf("column %q (%s) was given in place of %q (%s)", got.Name, got.Type, want.Name, want.Type)
		}
		if columns[i].Len() != columns[0].Len() {
			return fmt.Errorf("column %q has %d rows and column %q has %d", columns[0].Name, columns[0].Len(), columns[i].Name, columns[i].Len())
		}
	}
	if len(columns) == 0 || columns[0].Len() == 0 {
		return nil
	}
	return w.encoder.write(columns)
}

// Close finishes the shard, which is valid even with no rows. It does not close the underlying writer.
func (w *Writer) Close() error { return w.encoder.close() }

func columnError(column *Column, err error) error {
	return fmt.Errorf("column %q: %w", column.Name, err)
}
