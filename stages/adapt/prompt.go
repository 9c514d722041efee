package adapt

import (
	"context"

	"golang.org/x/text/language/display"

	"github.com/corpus/corpus/internal/lang/langname"
	"github.com/corpus/corpus/internal/synth/hint"
	"github.com/corpus/corpus/pipeline"
	"github.com/corpus/corpus/stages/internal/common"
)

type promptOptions struct {
	pairOptions
	Terms pipeline.Inputs `yaml:"terms" required:"true" help:"The glossary, or several: CSV, TSV, .xlsx or TBX."`
	Into  string          `yaml:"into" help:"The column for the prompt."`
	common.TermTableOptions
}

func promptStage() pipeline.Spec {
	return pipeline.NewStage(pipeline.Doc{
		Name: "prompt",
		Summary: "Words each source as a request to a chat model, which names the glossary's terms in it with their translations. " +
			"The target need not be a column yet.",
		Example: "{source: de, target: en, terms: terms.csv}",
	}, promptOptions{Into: "prompt"}, promptOptions.build)
}

func (o promptOptions) build(setup *pipeline.Setup) (pipeline.Stage, error) {
	codes, err := o.languages(setup)
	if err != nil {
		return nil, err
	}
	table, err := o.LoadTerms(o.Terms, setup, codes[:]...)
	if err != nil {
		return nil, err
	}
	setup.Add(o.Into, pipeline.Text, string(o.Source))
	shared, from, into := hint.NewGlossary(table), englishName(codes[0]), englishName(codes[1])
	return pipeline.Map{Start: func() (pipeline.Process, error) {
		glossary := shared.Clone()
		return func(_ context.Context, batch *pipeline.Batch) error {
			batch.Rewrite(string(o.Source), o.Into, func(dst, cell []byte) []byte {
				return append(dst, hint.Prompt(cell, glossary.Find(cell), from, into)...)
			})
			return nil
		}, nil
	}}, nil
}

func englishName(code string) string {
	if tag, known := langname.Parse(code); known && display.English.Tags().Name(tag) != "" {
		return display.English.Tags().Name(tag)
	}
	return code
}
