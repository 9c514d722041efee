package stages

import "github.com/corpus/corpus/pipeline"

func filtersSection() pipeline.Catalogue {
	return pipeline.Section("Filters")
}
