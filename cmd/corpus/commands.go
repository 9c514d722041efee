package main

import (
	"github.com/urfave/cli/v2"

	"github.com/corpus/corpus/pipeline"
)

func commands(catalogue pipeline.Catalogue) []*cli.Command {
	return []*cli.Command{
		runCommand(catalogue),
		checkCommand(catalogue),
		previewCommand(catalogue),
		statusCommand(catalogue),
		cancelCommand(catalogue),
		planCommand(catalogue),
		taskCommand(catalogue),
		initCommand(),
		applyCommand(catalogue),
		learnCommand(catalogue),
		encodeCommand(catalogue),
		decodeCommand(catalogue),
		catCommand(),
		statsCommand(),
		scoreCommand(),
		stagesCommand(catalogue),
		schemaCommand(catalogue),
		completionCommand(),
		completeCommand(),
	}
}
