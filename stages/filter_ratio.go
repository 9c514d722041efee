package stages

import (
	"github.com/corpus/corpus/pipeline"
)

type ratioOptions struct {
	filterOptions
	Max float64 `yaml:"max" min:"1" help:"The greatest ratio of the longest side to the shortest."`
	unitOption
}

func ratioFilter() pipeline.Spec {
	return pipeline.NewStage(pipeline.Doc{
		Name:    "ratio",
		Summary: "Rejects rows whose sides differ too much in length, as `length_ratio`. The score is the ratio, with an empty side counted as 1.",
		Example: "{columns: [zh, en], max: 3}",
	}, ratioOptions{Max: 3, unitOption: autoUnit}, func(o ratioOptions, setup *pipeline.Setup) (pipeline.Stage, error) {
		if err := o.check(o.Columns, setup); err != nil {
			return nil, err
		}
		return o.pairStage(setup, func() rowCheck {
			return func(cells [][]byte) (float64, string) {
				shortest, longest := o.extremes(cells)
				ratio := max(longest, 1) / max(shortest, 1)
				return ratio, reasonIf(ratio > o.Max || shortest == 0 && longest > 0, "length_ratio")
			}
		})
	})
}
