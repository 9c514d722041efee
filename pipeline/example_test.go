package pipeline_test

import (
	"bytes"
	"context"
	"log"
	"strings"

	"github.com/corpus/corpus/pipeline"
	"github.com/corpus/corpus/stages"
)

// A program can add a stage of its own to the catalogue, and then name it in pipeline files or apply it to lines.
func ExampleNewStage() {
	type options struct {
		Columns pipeline.Columns `yaml:"columns" required:"true" help:"The columns to change."`
	}
	shout := pipeline.NewStage(pipeline.Doc{Name: "shout", Summary: "Writes text in capitals.", Example: "{columns: en}"},
		options{}, func(o options, _ *pipeline.Setup) (pipeline.Stage, error) {
			process := func(_ context.Context, batch *pipeline.Batch) error {
				for _, column := range o.Columns {
					batch.Rewrite(column, column, func(dst, cell []byte) []byte { return append(dst, bytes.ToUpper(cell)...) })
				}
				return nil
			}
			return pipeline.Map{Start: func() (pipeline.Process, error) { return process, nil }}, nil
		})

	catalogue := append(stages.Catalogue(), shout)
	if _, err := catalogue.Apply(context.Background(), pipeline.Call{Name: "shout"}, pipeline.Options{Stdin: strings.NewReader("mind the gap\n")}); err != nil {
		log.Fatal(err)
	}
	// Output: MIND THE GAP
}
