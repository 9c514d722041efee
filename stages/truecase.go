package stages

import (
	"context"
	"fmt"
	"io"
	"iter"

	"github.com/corpus/corpus/internal/lines"
	"github.com/corpus/corpus/pipeline"
	"github.com/corpus/corpus/segment"
)

type truecaseOptions struct {
	mosesOptions
	Model pipeline.Input  `yaml:"model" help:"A model in Moses's format, plain or compressed. Without it, one model is learnt from all the columns."`
	Save  pipeline.Output `yaml:"save" help:"Where to keep the model that is learnt, in Moses's format."`
}

func truecaseStage() pipeline.Spec {
	return pipeline.NewStage(pipeline.Doc{
		Name:    "truecase",
		Summary: "Gives the first word of each sentence its usual casing, as Moses's train-truecaser.perl and truecase.perl do. It expects tokenised text.",
		Example: "{columns: en, save: out/truecase-model.en}",
	}, truecaseOptions{}, buildTruecase)
}

func buildTruecase(o truecaseOptions, setup *pipeline.Setup) (pipeline.Stage, error) {
	moses, err := o.newMoses(segment.MosesOptions{})
	if err != nil {
		return nil, err
	}
	load := func(file []byte) (pipeline.Map, error) {
		model, err := segment.ParseTruecaseModel(file)
		truecase := func(m *segment.Moses, dst, line []byte) []byte { return m.AppendTruecased(dst, line, model) }
		return pipeline.Map{
			Start: o.start(moses, truecase),
			Undo:  o.start(moses, (*segment.Moses).AppendDetruecased),
		}, err
	}
	if o.Model == "" {
		if len(o.Columns) > 1 {
			setup.Notef("the columns share one truecasing model; give each language its own stage to keep them apart")
		}
		return pipeline.Learn{
			Counts:   fmt.Sprintf("%q %q", o.Columns, o.Protect),
			NewTally: func() pipeline.Tally { return &casingTally{moses: moses, columns: o.Columns} },
			Fit:      fitTruecase, Load: load, Save: o.Save,
		}, nil
	}

	if o.Save != "" {
		setup.Warnf("a model is given, so nothing is learnt and %s is not written", o.Save)
	}
	file, err := lines.ReadFile(string(o.Model))
	if err != nil {
		return nil, setup.Errorf("model", "%v", err)
	}
	stage, err := load(file)
	if err != nil {
		return nil, setup.Errorf("model", "%s: %v", o.Model, err)
	}
	return stage, nil
}

type casingTally struct {
	moses   *segment.Moses
	columns pipeline.Columns
	counts  segment.TruecaseCounts
}

func (t *casingTally) Add(batch *pipeline.Batch) error {
	for _, name := range t.columns {
		column := batch.Column(name)
		for row := range batch.Len() {
			t.moses.CountCasings(&t.counts, column.Cell(row))
		}
	}
	return nil
}

func (t *casingTally) Save(w io.Writer) error {
	stored, err := t.counts.AppendBinary(nil)
	if err == nil {
		_, err = w.Write(stored)
	}
	return err
}

func fitTruecase(_ context.Context, _ *pipeline.Job, tallies iter.Seq2[io.Reader, error], model io.Writer) error {
	var counts segment.TruecaseCounts
	for tally, err := range tallies {
		if err != nil {
			return err
		}
		stored, err := io.ReadAll(tally)
		if err != nil {
			return err
		}
		if err := counts.MergeBinary(stored); err != nil {
			return err
		}
	}
	return counts.WriteModel(model)
}
