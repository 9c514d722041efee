package stages

import (
	"github.com/corpus/corpus/pipeline"
	"github.com/corpus/corpus/segment"
)

func detokenizeStage() pipeline.Spec {
	return mosesLanguageStage(pipeline.Doc{
		Name:    "detokenize",
		Summary: "Joins tokens into running text and undoes their escapes, as Moses's detokenizer.perl does.",
		Example: "{columns: en}",
	}, (*segment.Moses).AppendDetokenized)
}
