package stages

import "github.com/corpus/corpus/pipeline"

func formatsSection() pipeline.Catalogue {
	return pipeline.Section("Files",
		textReader(),
		tsvReader(),
		csvReader(),
		jsonlReader(),
		tmxReader(),
		parquetReader(),
		arrowReader(),
		textWriter(),
		tsvWriter(),
		csvWriter(),
		jsonlWriter(),
		tmxWriter(),
		parquetWriter(),
		arrowWriter(),
		streamWriter(),
	)
}
