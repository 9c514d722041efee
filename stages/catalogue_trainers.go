package stages

import "github.com/corpus/corpus/pipeline"

func trainersSection() pipeline.Catalogue {
	return pipeline.Section("Trainers",
		fairseqWriter(),
		huggingFaceWriter(),
		marianWriter(),
		eoleWriter(),
		openNMTWriter(),
		batchesWriter(),
	)
}
