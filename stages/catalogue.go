// Package stages is the catalogue of built-in readers, stages and writers. Each binds its options to a library.
package stages

import (
	"slices"

	"github.com/corpus/corpus/pipeline"
)

// Catalogue returns the built-in components. The caller may append its own.
func Catalogue() pipeline.Catalogue {
	return slices.Concat(
		formatsSection(),
		cleanSection(),
		filtersSection(),
		wholeCorpusSection(),
		mosesSection(),
		chineseSection(),
		subwordsSection(),
		tibetanSection(),
		taggerSection(),
		sspaSection(),
		criticSection(),
		syntaxSection(),
		trainersSection(),
	)
}
