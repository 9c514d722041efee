package stages

import "github.com/corpus/corpus/pipeline"

func formatsSection() pipeline.Catalogue {
	return pipeline.Section("Files",
		textReader(),
		textWriter(),
	)
}
