package stages

import "github.com/corpus/corpus/pipeline"

func criticSection() pipeline.Catalogue {
	return pipeline.Section("The critic", criticWriter(), criticStage(), prealignStage())
}
