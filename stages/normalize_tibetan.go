package stages

import (
	"github.com/corpus/corpus/pipeline"
	"github.com/corpus/corpus/tibetan"
)

type normalizeTibetanOptions struct {
	Columns pipeline.Columns `yaml:"columns" required:"true" help:"The columns that hold Tibetan."`
}

func normalizeTibetanStage() pipeline.Spec {
	return pipeline.NewStage(pipeline.Doc{
		Name: "normalize_tibetan",
		Summary: "Gives each Tibetan spelling one encoding, which no Unicode normal form does: " +
			"decomposes letters and vowels, orders the marks of a stack, folds look-alikes and strips zero-width characters.",
		Example: "{columns: bo}",
	}, normalizeTibetanOptions{}, func(o normalizeTibetanOptions, _ *pipeline.Setup) (pipeline.Stage, error) {
		return pipeline.Map{Start: rewriting(o.Columns, func(string) rewriter { return tibetan.AppendNormalized })}, nil
	})
}
