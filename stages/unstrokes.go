package stages

import (
	"github.com/corpus/corpus/pipeline"
	"github.com/corpus/corpus/strokes"
)

type unstrokesOptions struct {
	Columns pipeline.Columns `yaml:"columns" required:"true" help:"The columns to turn back into Chinese."`
	strokeTableOptions
	Reversible bool `yaml:"reversible" help:"The text is in the reversible form. Otherwise it is in the plain form, whose spacing is lost and whose Latin words may pass for codes."`
}

func unstrokesStage() pipeline.Spec {
	defaults := unstrokesOptions{strokeTableOptions: strokeTableOptions{Mapping: "frequency"}}
	return pipeline.NewStage(pipeline.Doc{
		Name:    "unstrokes",
		Summary: "Undoes strokes, given the same options. It tolerates a model's flawed output, and copies what is no code.",
		Example: "{columns: zh}",
	}, defaults, func(o unstrokesOptions, setup *pipeline.Setup) (pipeline.Stage, error) {
		if o.Mapping == "random" && o.MappingSeed == nil {
			return nil, setup.Errorf("mapping", "to undo a random mapping, give strokes and unstrokes the same mapping_seed")
		}
		table, err := o.load(setup)
		if err != nil {
			return nil, err
		}
		if !o.Reversible {
			return pipeline.Map{Start: rewriting(o.Columns, func(string) rewriter { return strokes.NewDecoder(table).Append })}, nil
		}
		reversible, err := strokes.NewReversible(table)
		if err != nil {
			return nil, setup.Errorf("table", "%v", err)
		}
		return pipeline.Map{Start: rewriting(o.Columns, func(string) rewriter { return reversible.AppendDecoded })}, nil
	})
}
