package stages

import (
	"github.com/corpus/corpus/internal/filter"
	"github.com/corpus/corpus/pipeline"
)

type scriptOptions struct {
	filterOptions
	Scripts map[string][]string `yaml:"scripts" commas:"true" help:"Unicode's names of each column's scripts. By default those of the language that the column is named for."`
	Min     float64             `yaml:"min" min:"0" max:"1" help:"The least share of a side's letters in its scripts."`
}

func scriptFilter() pipeline.Spec {
	return pipeline.NewStage(pipeline.Doc{
		Name:    "script",
		Summary: "Rejects rows with too few letters in the right script, as `wrong_script`. The score is the lowest side's share.",
		Example: "{columns: [src, tgt], scripts: {src: Han, tgt: Latin}, min: 0.5}",
	}, scriptOptions{Min: 0.5}, func(o scriptOptions, setup *pipeline.Setup) (pipeline.Stage, error) {
		for column := range o.Scripts {
			setup.Require("scripts", column)
		}
		var shares []func([]byte) float64
		for _, column := range o.Columns {
			names := o.Scripts[column]
			if names == nil {
				names = filter.ScriptsOf(column)
			}
			if names == nil {
				return nil, setup.Errorf("columns", "column %q is not named for a language, so give its script, as in scripts: {%[1]s: Latin}", column)
			}
			scripts, err := filter.NewScripts(names)
			if err != nil {
				return nil, setup.Errorf("scripts", "%v", err)
			}
			shares = append(shares, scripts.Share)
		}
		return o.stage(setup, func() rowCheck { return atLeast(o.Min, "wrong_script", shares) })
	})
}

// atLeast checks the lowest of a row's scores, each column having its own way to a score of up to 1.
func atLeast(limit float64, reason string, scorers []func(cell []byte) float64) rowCheck {
	return func(cells [][]byte) (float64, string) {
		lowest := 1.0
		for i, cell := range cells {
			lowest = min(lowest, scorers[i](cell))
		}
		return lowest, reasonIf(lowest < limit, reason)
	}
}
