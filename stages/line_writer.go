package stages

import (
	"io"

	"github.com/corpus/corpus/internal/lines"
	"github.com/corpus/corpus/pipeline"
)

// lineWriter writes one column as lines.
type lineWriter struct {
	io.Writer
	buffer []byte
}

const flattenedWarning = "tabs and line breaks within cells were written as spaces"

func (w *lineWriter) writeColumn(batch *pipeline.Batch, name string) error {
	column := batch.Column(name)
	flat := lines.IsFlat(column.Data)
	w.buffer = w.buffer[:0]
	for row := range batch.Len() {
		if flat {
			w.buffer = append(w.buffer, column.Cell(row)...)
		} else {
			var replaced int
			w.buffer, replaced = lines.Flatten(w.buffer, column.Cell(row))
			batch.Warn(flattenedWarning, int64(replaced))
		}
		w.buffer = append(w.buffer, '\n')
	}
	_, err := w.Write(w.buffer)
	return err
}
