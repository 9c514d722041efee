package stages

import (
	"cmp"

	"github.com/corpus/corpus/pipeline"
	"github.com/corpus/corpus/segment"
)

type gseOptions struct {
	taggingOptions
	Lang string `yaml:"lang" choices:"zh,ja" help:"The dictionary. By default ja for a column of that name, and otherwise zh, which covers both scripts."`
}

func gseStage() pipeline.Spec {
	return pipeline.NewStage(pipeline.Doc{
		Name:    "gse",
		Summary: "Segments traditional or simplified Chinese with gse's dictionaries, and can give parts of speech. It takes Japanese too, which mecab cuts far better.",
		Example: "{columns: zh, pos: true}",
	}, gseOptions{}, func(o gseOptions, setup *pipeline.Setup) (pipeline.Stage, error) {
		segmenters := map[string]taggingSegmenter{}
		for _, column := range o.Columns {
			lang := "zh"
			if column == "ja" {
				lang = column
			}
			segmenter, err := segment.NewGSE(cmp.Or(o.Lang, lang))
			if err != nil {
				return nil, err
			}
			segmenters[column] = segmenter
		}
		return o.stage(setup, func(column string) taggingSegmenter { return segmenters[column] })
	})
}
