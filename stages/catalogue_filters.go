package stages

import "github.com/corpus/corpus/pipeline"

func filtersSection() pipeline.Catalogue {
	return pipeline.Section("Filters",
		emptyFilter(),
		lengthFilter(),
		ratioFilter(),
		longWordFilter(),
		scriptFilter(),
		languageFilter(),
		identicalFilter(),
		markupFilter(),
		numbersFilter(),
		repetitionFilter(),
		patternFilter(),
		thresholdFilter(),
	)
}
