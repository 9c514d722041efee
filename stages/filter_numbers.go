package stages

import (
	"github.com/corpus/corpus/internal/filter"
	"github.com/corpus/corpus/pipeline"
)

type numbersOptions struct {
	filterOptions
	Min    float64 `yaml:"min" min:"0" max:"1" help:"The least share of numbers that must agree."`
	Strict bool    `yaml:"strict" help:"Count the share among the side with more numbers. By default it is the side with fewer, which lets a number be spelt out."`
}

func numbersFilter() pipeline.Spec {
	return pipeline.NewStage(pipeline.Doc{
		Name:    "numbers",
		Summary: "Rejects rows whose sides give different numbers, as `numbers_differ`. The score is the share that agree.",
		Example: "{columns: [zh, en]}",
	}, numbersOptions{Min: 1}, func(o numbersOptions, setup *pipeline.Setup) (pipeline.Stage, error) {
		return o.pairStage(setup, func() rowCheck {
			var numbers filter.Numbers
			return func(cells [][]byte) (float64, string) {
				lowest := 1.0
				for _, cell := range cells[1:] {
					lowest = min(lowest, numbers.Agreement(cells[0], cell, o.Strict))
				}
				return lowest, reasonIf(lowest < o.Min, "numbers_differ")
			}
		})
	})
}
