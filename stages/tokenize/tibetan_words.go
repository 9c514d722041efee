package tokenize

import (
	"errors"
	"io"

	"github.com/corpus/corpus/internal/lang/tagger"
	"github.com/corpus/corpus/pipeline"
	"github.com/corpus/corpus/segment"
	"github.com/corpus/corpus/stages/internal/common"
)

type tibetanWordsOptions struct {
	Columns pipeline.Columns `yaml:"columns" required:"true" help:"The columns to segment."`
	Unit    string           `yaml:"unit" choices:"words,syllables" help:"What the spaces separate."`
	POS     bool             `yaml:"pos" help:"Add a column COLUMN_pos with each word's part of speech and case, such as NOUN or ADP:Gen."`
	common.TibetanModelOptions
}

func (o tibetanWordsOptions) Validate() error {
	if o.Unit == "syllables" && (o.POS || o.Model != "" || len(o.Terms) > 0) {
		return errors.New("pos, model and terms concern words, and cannot go with the unit syllables")
	}
	return nil
}

func tibetanWordsStage() pipeline.Spec {
	return pipeline.NewStage(pipeline.Doc{
		Name:    "tibetan",
		Summary: "Segments Tibetan into words or syllables, each keeping its tsek, and can tag parts of speech and case.",
		Example: "{columns: bo, pos: true}",
	}, tibetanWordsOptions{Unit: "words"}, func(o tibetanWordsOptions, setup *pipeline.Setup) (pipeline.Stage, error) {
		segmenter, err := o.segmenter(setup)
		if err != nil {
			return nil, err
		}
		common.DescribeWords(setup, o.Columns, "tibetan")
		stage := pipeline.Map{Undo: common.Rewriting(o.Columns, func(string) common.Rewriter { return segmenter.Clone().AppendJoined })}
		switch {
		case o.Unit == "syllables":
			stage.Start = common.Rewriting(o.Columns, func(string) common.Rewriter { return segmenter.Clone().AppendSyllables })
		case o.POS:
			stage.Start = common.Annotating(
				setup,
				o.Columns,
				"_pos",
				pipeline.Text,
				func(string) common.Annotator { return segmenter.Clone().AppendTagged },
			)
		default:
			stage.Start = common.Rewriting(o.Columns, func(string) common.Rewriter { return segmenter.Clone().Append })
		}
		return stage, nil
	})
}

func (o tibetanWordsOptions) segmenter(setup *pipeline.Setup) (*segment.Tibetan, error) {
	setup.DependsOn(tagger.Signature())
	nextTerm, err := o.TermFinder(setup)
	if err != nil {
		return nil, err
	}
	withModel := func(model io.Reader) (*segment.Tibetan, error) {
		return segment.NewTibetan(segment.TibetanOptions{Model: model, NextTerm: nextTerm})
	}
	if o.Model == "" {
		return withModel(nil)
	}
	return common.ReadTibetanModel(setup, o.Model, withModel)
}
