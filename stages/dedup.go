package stages

import (
	"iter"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/corpus/corpus/internal/records"
	"github.com/corpus/corpus/internal/tokens"
	"github.com/corpus/corpus/pipeline"
)

type dedupOptions struct {
	Columns   pipeline.Columns `yaml:"columns" help:"The columns that must all be equal. By default every text column but origin, source_id and a table's unnamed row numbers."`
	Normalize bool             `yaml:"normalize" help:"Ignore case, width, Unicode form, spacing and punctuation."`
}

func dedupStage() pipeline.Spec {
	return pipeline.NewStage(pipeline.Doc{
		Name:    "dedup",
		Summary: "Keeps the first of equal rows, in their order, and rejects the others as `duplicate`.",
		Example: "{columns: [zh, en], normalize: true}",
	}, dedupOptions{}, func(o dedupOptions, setup *pipeline.Setup) (pipeline.Stage, error) {
		o.Columns = sentenceColumns(o.Columns, setup)
		return pipeline.Judge{Partitioned: true, Keys: o.keys, Decide: condemnRepeats, Act: rejecting("duplicate")}, nil
	})
}

// sentenceColumns is columnsOrText without the columns that only say where a row came from.
func sentenceColumns(columns pipeline.Columns, setup *pipeline.Setup) pipeline.Columns {
	if len(columns) > 0 {
		return columns
	}
	columns = columnsOrText(nil, setup)
	// A first column with no name, beside others that have one, is the row number that pandas and R write.
	if len(columns) > 1 && columns[0] == "column_1" && columns[1] != "column_2" {
		columns = columns[1:]
	}
	return slices.DeleteFunc(columns, func(name string) bool { return name == "origin" || name == records.SourceID })
}

func (o dedupOptions) keys(batch *pipeline.Batch, emit func(int, pipeline.Key, []byte)) {
	var folder tokens.Folder
	var text []byte
	view := rowView{names: o.Columns}
	view.open(batch)
	for row := range batch.Len() {
		text = text[:0]
		for _, cell := range view.at(row) {
			if o.Normalize {
				text = folder.AppendFolded(text, cell)
			} else {
				text = append(text, cell...)
			}
			text = append(text, 0xff) // No UTF-8 has this byte, so cells cannot run together.
		}
		hash := xxh3.Hash128(text)
		emit(row, pipeline.Key{Major: hash.Hi, Minor: hash.Lo}, nil)
	}
}

func condemnRepeats(keys iter.Seq[pipeline.Keyed], verdict func(pipeline.Keyed, uint64)) error {
	var previous pipeline.Key
	started := false
	for row := range keys {
		if started && row.Key == previous {
			verdict(row, 0)
		}
		previous, started = row.Key, true
	}
	return nil
}

// rejecting carries out any verdict as a rejection.
func rejecting(reason string) func(*pipeline.Batch, int, uint64) {
	return func(batch *pipeline.Batch, row int, _ uint64) { batch.Reject(row, reason) }
}
