package stages

import "github.com/corpus/corpus/pipeline"

func syntaxSection() pipeline.Catalogue {
	return pipeline.Section("Syntax and augmentation",
		conlluReader(),
		parseStage(),
		projectStage(),
		edgesStage(),
		discardStage(),
		concatenateStage(),
		dualStage(),
	)
}
