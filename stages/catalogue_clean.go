package stages

import "github.com/corpus/corpus/pipeline"

func cleanSection() pipeline.Catalogue {
	return pipeline.Section("Cleaning")
}
