package stages

import "github.com/corpus/corpus/pipeline"

func tibetanSection() pipeline.Catalogue {
	return pipeline.Section("Tibetan and terms",
		normalizeTibetanStage(),
		wylieStage(),
		termsStage(),
		framesTrainer(),
	)
}
