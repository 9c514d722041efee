package stages

import (
	"github.com/corpus/corpus/internal/clean"
	"github.com/corpus/corpus/pipeline"
)

type replaceOptions struct {
	repairOptions
	Pattern pipeline.Pattern `yaml:"pattern" required:"true" help:"What to replace."`
	With    pipeline.Literal `yaml:"with" help:"The replacement, in which ${1} or ${name} is a group and $$ is a dollar. Without it, matches are deleted."`
}

func replaceStage() pipeline.Spec {
	return pipeline.NewStage(pipeline.Doc{
		Name:    "replace",
		Summary: "Replaces each match of a regular expression.",
		Example: `{columns: en, pattern: '(\d+) km', with: '${1}km'}`,
	}, replaceOptions{}, func(o replaceOptions, setup *pipeline.Setup) (pipeline.Stage, error) {
		replace, err := clean.Replace(string(o.Pattern), string(o.With))
		if err != nil {
			return nil, setup.Errorf("with", "%v", err)
		}
		return o.repairing(replace), nil
	})
}
