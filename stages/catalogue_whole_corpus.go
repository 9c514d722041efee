package stages

import "github.com/corpus/corpus/pipeline"

func wholeCorpusSection() pipeline.Catalogue {
	return pipeline.Section("The whole corpus",
		dedupStage(),
		shuffleStage(),
		sortStage(),
		splitStage(),
		sampleStage(),
		mixStage(),
		decontaminateStage(),
	)
}
