package synth

import (
	"context"
	"io"

	"github.com/corpus/corpus/internal/lang/referee"
	"github.com/corpus/corpus/internal/lang/tagger"
	"github.com/corpus/corpus/pipeline"
	"github.com/corpus/corpus/stages/internal/common"
)

type refereeOptions struct {
	Columns    pipeline.Columns `yaml:"columns" required:"true" help:"The Tibetan columns to judge."`
	Action     string           `yaml:"action" choices:"annotate,filter,repair" help:"Add the verdict in a column COLUMN_verdict, reject rows with a fault, or replace wrong particle forms."`
	Confidence float64          `yaml:"confidence" min:"0" max:"1" help:"The probability above which a fault of case, constituent or order is reported. At 1, only particle forms are judged."`
	common.TibetanModelOptions
}

func refereeStage() pipeline.Spec {
	return pipeline.NewStage(pipeline.Doc{
		Name: "referee",
		Summary: "Judges the grammar of Tibetan sentences. A verdict is ok, or else particle_form, missing_case, wrong_case, " +
			"missing_constituent or word_order, followed by the number and text of the syllable at fault.",
		Example: "{columns: bo, action: filter}",
	}, refereeOptions{Action: "annotate", Confidence: referee.DefaultConfidence}, func(o refereeOptions, setup *pipeline.Setup) (pipeline.Stage, error) {
		setup.DependsOn(tagger.Signature())
		model := referee.Builtin
		if o.Model != "" {
			own, err := common.ReadTibetanModel(
				setup,
				o.Model,
				func(r io.Reader) (*referee.Model, error) { return tagger.Read(r, referee.Load) },
			)
			if err != nil {
				return nil, err
			}
			model = func() *referee.Model { return own }
		}
		nextTerm, err := o.TermFinder(setup)
		if err != nil {
			return nil, err
		}
		if o.Action == "annotate" {
			for _, column := range o.Columns {
				setup.Add(column+"_verdict", pipeline.Text, column)
			}
		}
		return pipeline.Map{TrainOnly: o.Action == "filter", Start: func() (pipeline.Process, error) {
			judge := model().NewReferee()
			judge.Confidence, judge.NextTerm = o.Confidence, nextTerm
			return func(ctx context.Context, batch *pipeline.Batch) error {
				for _, column := range o.Columns {
					o.act(judge, batch, column)
				}
				return ctx.Err()
			}, nil
		}}, nil
	})
}

func (o refereeOptions) act(judge *referee.Referee, batch *pipeline.Batch, column string) {
	switch o.Action {
	case "annotate":
		batch.Rewrite(column, column+"_verdict", func(dst, cell []byte) []byte {
			verdict := judge.Judge(cell)
			batch.Count("verdicts", verdict.Fault.String(), 1)
			return verdict.Append(dst, cell)
		})
	case "filter":
		cells := batch.Column(column)
		for row := range batch.Len() {
			if fault := judge.Judge(cells.Cell(row)).Fault; fault != referee.OK {
				batch.Reject(row, fault.String())
			}
		}
	case "repair":
		batch.Rewrite(column, column, func(dst, cell []byte) []byte {
			dst, repairs := judge.AppendRepaired(dst, cell)
			batch.Count("repairs", referee.ParticleForm.String(), int64(repairs))
			return dst
		})
	}
}
