package main

import (
	"fmt"
	"runtime"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/corpus/corpus/internal/console"
	"github.com/corpus/corpus/internal/report"
	"github.com/corpus/corpus/pipeline"
)

func setFlag() cli.Flag {
	return &cli.StringSliceFlag{Name: "set", Usage: "give a variable a value, as `NAME=VALUE`", KeepSpace: true}
}

func workersFlag() cli.Flag {
	return &cli.IntFlag{Name: "workers", Usage: "use `N` cores; the output is the same for any number", DefaultText: "all"}
}

// load checks the pipeline file that is the command's only argument.
func load(c *cli.Context, catalogue pipeline.Catalogue) (*pipeline.File, error) {
	if err := wantArgs(c, 1, 1); err != nil {
		return nil, err
	}
	set, err := variables(c)
	if err != nil {
		return nil, err
	}
	return pipeline.Load(c.Args().First(), catalogue, set)
}

// variables returns what --set gives.
func variables(c *cli.Context) (map[string]string, error) {
	set := map[string]string{}
	for _, setting := range c.StringSlice("set") {
		name, value, found := strings.Cut(setting, "=")
		if !found {
			return nil, usageErrorf("--set takes NAME=VALUE, not %q", setting)
		}
		set[name] = value
	}
	return set, nil
}

// surroundings connects the engine to the command's streams and to --workers.
func surroundings(c *cli.Context, display *console.Display) (pipeline.Options, error) {
	workers := c.Int("workers")
	if c.IsSet("workers") && (workers < 1 || workers > 4096) {
		return pipeline.Options{}, usageErrorf("--workers takes a number from 1 to 4096")
	}
	if workers > 0 && workers < runtime.GOMAXPROCS(0) {
		runtime.GOMAXPROCS(workers)
	}
	return pipeline.Options{Workers: workers, Version: c.App.Version, Stdin: c.App.Reader, Stdout: c.App.Writer,
		Log: display.Log, Progress: display.Progress}, nil
}

func runCommand(catalogue pipeline.Catalogue) *cli.Command {
	return &cli.Command{
		Name: "run", Usage: "run a pipeline file, or resume it", ArgsUsage: "FILE",
		Flags: []cli.Flag{setFlag(), workersFlag(),
			&cli.BoolFlag{Name: "no-report", Usage: "sample no rows and write no report.html; changing this redoes the cached work"},
			&cli.StringFlag{Name: "executor", Value: "local", Usage: "where the tasks run: `local` is this machine"}},
		Action: func(c *cli.Context) error {
			if executor := c.String("executor"); executor != "local" {
				return usageErrorf("there is no executor %q; choose local", executor)
			}
			display := console.NewDisplay(c.App.ErrWriter)
			defer display.Clear()
			options, err := surroundings(c, display)
			if err != nil {
				return err
			}
			file, err := load(c, catalogue)
			if err != nil {
				return err
			}
			options.NoSamples = c.Bool("no-report")
			record, err := file.Run(c.Context, options)
			if display.Clear(); err == nil {
				console.Summarise(c.App.ErrWriter, record, file.Workdir())
			}
			if record != nil {
				writeReport(c, record, file.Workdir())
			}
			return err
		},
	}
}

// writeReport only warns of a failure, since the run's outputs are sound without the page.
func writeReport(c *cli.Context, record *pipeline.Record, workdir string) {
	if c.Bool("no-report") || c.Err() != nil {
		report.Remove(workdir)
	} else if path, err := report.Write(record, workdir); err != nil {
		fmt.Fprintln(c.App.ErrWriter, "warning: there is no report:", err)
	} else if record.Error == "" {
		fmt.Fprintln(c.App.ErrWriter, "The report is", path)
	}
}

func checkCommand(catalogue pipeline.Catalogue) *cli.Command {
	return &cli.Command{
		Name: "check", Usage: "check a pipeline file and the files that it names, without running it", ArgsUsage: "FILE",
		Flags: []cli.Flag{setFlag()},
		Action: func(c *cli.Context) error {
			file, err := load(c, catalogue)
			if err != nil {
				return err
			}
			warnings, notes := file.Remarks()
			for _, note := range notes {
				fmt.Fprintln(c.App.ErrWriter, "note:", note)
			}
			for _, warning := range warnings {
				fmt.Fprintln(c.App.ErrWriter, "warning:", warning)
			}
			fmt.Fprintln(c.App.ErrWriter, c.Args().First()+": ok")
			return nil
		},
	}
}

func previewCommand(catalogue pipeline.Catalogue) *cli.Command {
	return &cli.Command{
		Name: "preview", Usage: "show a few rows after each stage, and write nothing", ArgsUsage: "FILE",
		Flags: []cli.Flag{setFlag(), &cli.UintFlag{Name: "rows", Value: 3, Usage: "show `N` rows"}},
		Action: func(c *cli.Context) error {
			file, err := load(c, catalogue)
			if err != nil {
				return err
			}
			samples, err := file.Preview(c.Context, int(c.Uint("rows")), pipeline.Options{})
			console.Preview(c.App.Writer, samples)
			return err
		},
	}
}
