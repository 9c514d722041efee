package stages

import "github.com/corpus/corpus/pipeline"

func sspaSection() pipeline.Catalogue {
	return pipeline.Section("Synthesis", sspaReader())
}
