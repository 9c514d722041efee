package stages

import (
	"cmp"

	"github.com/corpus/corpus/internal/filter"
	"github.com/corpus/corpus/pipeline"
)

type languageOptions struct {
	filterOptions
	Languages map[string]string `yaml:"languages" help:"The code of each column's language. By default the column's name."`
	Min       float64           `yaml:"min" min:"0" max:"1" help:"The least score, which is 1 less the confidence that a side is in another language."`
}

func languageFilter() pipeline.Spec {
	return pipeline.NewStage(pipeline.Doc{
		Name:    "language",
		Summary: "Rejects rows with a side that is clearly in another language, as `wrong_language`. The score is the lowest side's.",
		Example: "{columns: [src, tgt], languages: {src: de, tgt: en}}",
	}, languageOptions{Min: 0.2}, func(o languageOptions, setup *pipeline.Setup) (pipeline.Stage, error) {
		for column := range o.Languages {
			setup.Require("languages", column)
		}
		var scorers []func([]byte) float64
		for _, column := range o.Columns {
			language, err := filter.NewLanguage(cmp.Or(o.Languages[column], column))
			if err != nil {
				return nil, setup.Errorf("languages", "column %s: %v; languages: {%[1]s: CODE} says which it is in", column, err)
			}
			scorers = append(scorers, language.Score)
		}
		return o.stage(setup, func() rowCheck { return atLeast(o.Min, "wrong_language", scorers) })
	})
}
