package stages

import "github.com/corpus/corpus/pipeline"

func mosesSection() pipeline.Catalogue {
	return pipeline.Section("Moses",
		punctuationStage(),
		tokenizeStage(),
		truecaseStage(),
		lowercaseStage(),
		detruecaseStage(),
		detokenizeStage(),
	)
}
