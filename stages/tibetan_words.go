package stages

import (
	"errors"
	"io"
	"os"

	"github.com/corpus/corpus/internal/tagger"
	"github.com/corpus/corpus/pipeline"
	"github.com/corpus/corpus/segment"
)

type tibetanWordsOptions struct {
	Columns pipeline.Columns `yaml:"columns" required:"true" help:"The columns to segment."`
	Unit    string           `yaml:"unit" choices:"words,syllables" help:"What the spaces separate."`
	Tags    bool             `yaml:"tags" help:"Add a column COLUMN_tags with each word's part of speech and case, such as NOUN or ADP:Gen."`
	taggerOptions
}

// taggerOptions are for the stages that use the Tibetan model.
type taggerOptions struct {
	Model pipeline.Input `yaml:"model" help:"A model from corpus learn tibetan, in place of the built-in one."`
	Terms pipeline.Input `yaml:"terms" help:"A term table. Its Tibetan terms are taken as whole words."`
	termTableOptions
}

func (o tibetanWordsOptions) Validate() error {
	if o.Unit == "syllables" && (o.Tags || o.Model != "" || o.Terms != "") {
		return errors.New("tags, model and terms concern words, and cannot go with the unit syllables")
	}
	return nil
}

func tibetanWordsStage() pipeline.Spec {
	return pipeline.NewStage(pipeline.Doc{
		Name:    "tibetan",
		Summary: "Segments Tibetan into words or syllables, each keeping its tsek, and can tag parts of speech and case.",
		Example: "{columns: bo, tags: true}",
	}, tibetanWordsOptions{Unit: "words"}, func(o tibetanWordsOptions, setup *pipeline.Setup) (pipeline.Stage, error) {
		segmenter, err := o.segmenter(setup)
		if err != nil {
			return nil, err
		}
		stage := pipeline.Map{Undo: rewriting(o.Columns, func(string) rewriter { return segmenter.Clone().AppendJoined })}
		switch {
		case o.Unit == "syllables":
			stage.Start = rewriting(o.Columns, func(string) rewriter { return segmenter.Clone().AppendSyllables })
		case o.Tags:
			stage.Start = annotating(setup, o.Columns, "_tags", pipeline.Text, func(string) annotator { return segmenter.Clone().AppendTagged })
		default:
			stage.Start = rewriting(o.Columns, func(string) rewriter { return segmenter.Clone().Append })
		}
		return stage, nil
	})
}

func (o tibetanWordsOptions) segmenter(setup *pipeline.Setup) (segmenter *segment.Tibetan, err error) {
	setup.DependsOn(tagger.Signature())
	segmenter = new(segment.Tibetan)
	if o.Model != "" {
		if segmenter, err = readTibetanModel(setup, o.Model, segment.NewTibetanWithModel); err != nil {
			return nil, err
		}
	}
	segmenter.NextTerm, err = o.termFinder(setup)
	return segmenter, err
}

func (o taggerOptions) termFinder(setup *pipeline.Setup) (tagger.NextTerm, error) {
	if o.Terms == "" {
		return nil, nil
	}
	table, err := o.loadTerms(o.Terms, setup, "bo")
	if err != nil {
		return nil, err
	}
	matcher := table.Matcher("bo")
	return func(text []byte, from int) (start, end int, ok bool) {
		match, ok := matcher.Next(text, from)
		return match.Start, match.End, ok
	}, nil
}

// readTibetanModel is parseInput for the option model, whose file is not text.
func readTibetanModel[M any](setup *pipeline.Setup, path pipeline.Input, read func(io.Reader) (M, error)) (model M, err error) {
	file, err := os.Open(string(path))
	if err != nil {
		return model, setup.Errorf("model", "%v", err)
	}
	defer func() { _ = file.Close() }()
	if model, err = read(file); err != nil {
		return model, setup.Errorf("model", "%s: %v", path, err)
	}
	return model, nil
}
