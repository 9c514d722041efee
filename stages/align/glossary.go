package align

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"iter"

	"github.com/corpus/corpus/align"
	"github.com/corpus/corpus/align/glossary"
	"github.com/corpus/corpus/internal/lang/grammar"
	"github.com/corpus/corpus/pipeline"
	"github.com/corpus/corpus/stages/internal/common"
)

type glossaryOptions struct {
	Columns       pipeline.Columns `yaml:"columns" help:"The source and the target, as raw text. The language of one that is not named for it is identified."`
	MinCount      int              `yaml:"min_count" min:"1" help:"The fewest pairs that must have a term with its translation."`
	MinConfidence float64          `yaml:"min_confidence" min:"0" max:"1" help:"The lowest confidence. It is near 1 if each is always translated by the other."`
	MaxWords      int              `yaml:"max_words" min:"1" max:"12" help:"The most words in a term."`
	Top           int              `yaml:"top" min:"0" help:"Keep only so many of the best entries. 0 keeps all."`
	Sample        pipeline.Size    `yaml:"sample" help:"The most text to learn from, which bounds the memory. A larger corpus is sampled evenly."`
	Save          pipeline.Output  `yaml:"save" help:"The CSV file to write. A pipeline must give it."`
}

func glossaryStage() pipeline.Spec {
	defaults := glossary.DefaultOptions()
	return pipeline.NewStage(pipeline.Doc{
		Name: "glossary",
		Summary: "Learns a term table from the pairs: nouns, phrases and names with their translations, best first. " +
			"Each has its inflected forms, its counts and a confidence. The rows pass unchanged.",
		Example: "{columns: [de, en], save: out/glossary.csv}",
		Version: 1,
	}, glossaryOptions{
		Columns: pipeline.Columns{"source", "target"}, Sample: glossary.DefaultSample,
		MinCount: defaults.MinCount, MinConfidence: defaults.MinConfidence, MaxWords: defaults.MaxWords,
	}, glossaryOptions.build)
}

func (o glossaryOptions) build(setup *pipeline.Setup) (pipeline.Stage, error) {
	if err := checkPair(setup, o.Columns); err != nil {
		return nil, err
	}
	if o.Sample < 1<<10 {
		return nil, setup.Errorf("sample", "this is a size in bytes, such as 64MiB, and at least 1KiB")
	}
	if o.Save == "" && setup.PlansRun() {
		return nil, setup.Errorf("", "give save, the file for the glossary")
	}
	options := glossary.Options{MinCount: o.MinCount, MinConfidence: o.MinConfidence, MaxWords: o.MaxWords, Sample: int(o.Sample)}
	for side, column := range o.Columns {
		options.Languages[side] = common.LanguageName(setup, column)
	}
	setup.DependsOn(fmt.Sprintf("languages %q", options.Languages))
	return pipeline.Learn{
		Counts:   fmt.Sprintf("%q %d", o.Columns, o.Sample),
		NewTally: func() pipeline.Tally { return common.NewPairTally(o.Columns[0], o.Columns[1], int(o.Sample)) },
		Fit: func(ctx context.Context, job *pipeline.Job, tallies iter.Seq2[io.Reader, error], out io.Writer) error {
			return o.fit(ctx, job, common.SavedPairs(tallies), options, out)
		},
		Load: func([]byte) (pipeline.Map, error) {
			pass := func(context.Context, *pipeline.Batch) error { return nil }
			return pipeline.Map{Start: func() (pipeline.Process, error) { return pass, nil }}, nil
		},
		Save: o.Save,
	}, nil
}

func (o glossaryOptions) fit(ctx context.Context, job *pipeline.Job, pairs iter.Seq2[align.Pair, error],
	options glossary.Options, out io.Writer) error {
	options.Workers = job.Workers()
	learnt, err := glossary.Learn(ctx, pairs, options)
	if err != nil {
		return err
	}
	if len(learnt.Entries) == 0 {
		return fmt.Errorf("no term was found in %d distinct pairs; give more text, or lower min_count or min_confidence", learnt.Pairs)
	}
	if o.Top > 0 {
		learnt.Entries = learnt.Entries[:min(o.Top, len(learnt.Entries))]
	}
	var headings [2]string
	for side, column := range o.Columns {
		headings[side] = cmp.Or(learnt.Languages[side], column)
		if options.Languages[side] == "" && learnt.Languages[side] != "" {
			job.Notef("%s is taken to be in the language %s; if it is not, name the columns for their languages", column, headings[side])
		}
	}
	if grammar.BaseOf(headings[0]) == grammar.BaseOf(headings[1]) {
		headings = [2]string(o.Columns)
	}
	return learnt.WriteCSV(out, headings[0], headings[1])
}
