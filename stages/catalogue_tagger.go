package stages

import "github.com/corpus/corpus/pipeline"

func taggerSection() pipeline.Catalogue {
	return pipeline.Section("The Tibetan tagger", tibetanWordsStage(), refereeStage(), tibetanTrainer())
}
