package stages

import (
	"fmt"
	"io"
	"path/filepath"

	"github.com/corpus/corpus/internal/lines"
	"github.com/corpus/corpus/pipeline"
)

// encodingOption is for readers of text.
type encodingOption struct {
	Encoding string `yaml:"encoding" help:"The files' encoding, such as gb18030, if it is not UTF-8 or UTF-16 with a BOM."`
}

func (o encodingOption) Validate() error { return lines.CheckEncoding(o.Encoding) }

func (o encodingOption) lineFile(path pipeline.Input, scan pipeline.Scan) lines.File {
	newlines, blockSize := scan(path)
	return lines.File{Path: string(path), Encoding: o.Encoding, Newlines: newlines, BlockSize: blockSize}
}

// folderOptions are for writers that join their pieces into one file for each split.
type folderOptions struct {
	Dir    pipeline.Output `yaml:"dir" required:"true" folder:"true" help:"The folder to write to."`
	Shards bool            `yaml:"shards" help:"Write a file for each shard, such as train-00000, and do not join them."`
}

func (o folderOptions) path(name string) pipeline.Output {
	return pipeline.Output(filepath.Join(string(o.Dir), name))
}

// publish makes SPLIT.EXTENSION, or SPLIT-00000.EXTENSION and so on, of the pieces' files of one name.
func (o folderOptions) publish(job *pipeline.Job, splits []pipeline.Split, name, extension string) error {
	for _, split := range splits {
		if !o.Shards {
			if err := job.Join(split.Pieces, name, o.path(split.Name+"."+extension)); err != nil {
				return err
			}
			continue
		}
		job.Claim(o.Dir, split.Name+"-[0-9][0-9][0-9][0-9][0-9]."+extension)
		for i, piece := range split.Pieces {
			job.Move(piece, name, o.path(fmt.Sprintf("%s-%05d.%s", split.Name, i, extension)))
		}
	}
	return nil
}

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

// sinkFunc is a sink with nothing to do at the end.
type sinkFunc func(batch *pipeline.Batch) error

func (write sinkFunc) Write(batch *pipeline.Batch) error { return write(batch) }
func (sinkFunc) Close() error                            { return nil }
