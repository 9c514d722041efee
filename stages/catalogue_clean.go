package stages

import "github.com/corpus/corpus/pipeline"

func cleanSection() pipeline.Catalogue {
	return pipeline.Section("Cleaning and columns",
		entitiesStage(),
		controlsStage(),
		normalizeStage(),
		fullwidthStage(),
		replaceStage(),
		whitespaceStage(),
		copyStage(),
		renameStage(),
		keepStage(),
		prefixStage(),
		commandStage(),
	)
}
