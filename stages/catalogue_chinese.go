package stages

import "github.com/corpus/corpus/pipeline"

func chineseSection() pipeline.Catalogue {
	return pipeline.Section("Chinese and Japanese",
		jiebaStage(),
		gseStage(),
		mecabStage(),
		charsStage(),
		wordPieceStage(),
		simplifyStage(),
		strokesStage(),
		unstrokesStage(),
		cipherStage(),
		uncipherStage(),
		subwordsWriter(),
	)
}
