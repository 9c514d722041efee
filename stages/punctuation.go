package stages

import (
	"github.com/corpus/corpus/pipeline"
	"github.com/corpus/corpus/segment"
)

func punctuationStage() pipeline.Spec {
	return mosesLanguageStage(pipeline.Doc{
		Name:    "punctuation",
		Summary: "Makes quotes, dashes and ellipses ASCII and tidies the spaces around punctuation, as Moses's normalize-punctuation.perl does.",
		Example: "{columns: [zh, en]}",
	}, (*segment.Moses).AppendNormalized)
}
