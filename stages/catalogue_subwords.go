package stages

import "github.com/corpus/corpus/pipeline"

func subwordsSection() pipeline.Catalogue {
	return pipeline.Section("Subwords and vocabularies",
		bpeStage(),
		unbpeStage(),
		vocabStage(),
	)
}
