package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/corpus/corpus/internal/console"
	"github.com/corpus/corpus/internal/report"
	"github.com/corpus/corpus/internal/slurm"
	"github.com/corpus/corpus/internal/store"
	"github.com/corpus/corpus/pipeline"
)

func setFlag() cli.Flag {
	return &cli.StringSliceFlag{Name: "set", Usage: "give a variable a value, as `NAME=VALUE`", KeepSpace: true}
}

func workersFlag() cli.Flag {
	return &cli.IntFlag{Name: "workers", Usage: "use `N` cores; the output is the same for any number", DefaultText: "all, or a batch job's"}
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
	if workers = cmp.Or(workers, allottedCores()); workers > 0 && workers < runtime.GOMAXPROCS(0) {
		runtime.GOMAXPROCS(workers)
	}
	return pipeline.Options{Workers: workers, Version: c.App.Version, Stdin: c.App.Reader, Stdout: c.App.Writer,
		Log: display.Log, Progress: display.Progress}, nil
}

// allottedCores returns the cores of the batch job that this process is in, or 0. Not every cluster confines a job to them.
func allottedCores() int {
	cores, _ := strconv.Atoi(cmp.Or(os.Getenv("SLURM_CPUS_PER_TASK"), os.Getenv("SLURM_CPUS_ON_NODE")))
	return min(cores, runtime.GOMAXPROCS(0))
}

// runFlags are those that all the commands of one run share.
func runFlags() []cli.Flag {
	return []cli.Flag{setFlag(), workersFlag(),
		&cli.BoolFlag{Name: "no-report", Usage: "sample no rows and write no report.html; changing this redoes the cached work"}}
}

// withPipeline makes the action of a command with runFlags.
func withPipeline(catalogue pipeline.Catalogue, act func(*cli.Context, *pipeline.File, pipeline.Options, *console.Display) error) cli.ActionFunc {
	return func(c *cli.Context) error {
		display := console.NewDisplay(c.App.ErrWriter)
		defer display.Clear()
		options, err := surroundings(c, display)
		if err != nil {
			return err
		}
		options.NoSamples = c.Bool("no-report")
		file, err := load(c, catalogue)
		if err != nil {
			return err
		}
		return act(c, file, options, display)
	}
}

func runCommand(catalogue pipeline.Catalogue) *cli.Command {
	return &cli.Command{
		Name: "run", Usage: "run a pipeline file, or resume it", ArgsUsage: "FILE",
		Flags: append(runFlags(),
			&cli.StringFlag{Name: "executor", Value: "local", Usage: "`WHERE` the tasks run: local, which is this machine, or slurm"},
			&cli.BoolFlag{Name: "detach", Usage: "on Slurm, submit the run and return"},
			&cli.BoolFlag{Name: "dry-run", Usage: "on Slurm, print the first jobs and their scripts, and submit nothing"}),
		Action: withPipeline(catalogue, func(c *cli.Context, file *pipeline.File, options pipeline.Options, display *console.Display) error {
			switch executor := strings.ToLower(c.String("executor")); {
			case executor == "slurm":
				return runOnSlurm(c, file, options, display)
			case executor != "local":
				return usageErrorf("there is no executor %q; choose local or slurm", c.String("executor"))
			case c.Bool("detach") || c.Bool("dry-run"):
				return usageErrorf("--detach and --dry-run need --executor slurm; `corpus check` checks a file without running it")
			}
			if err := slurm.CheckIdle(c.Context, file.Workdir()); err != nil {
				return err
			}
			record, err := file.Run(c.Context, options)
			return conclude(c, display, file, record, err)
		}),
	}
}

// conclude tells how a run has ended, if it has, and passes its error on.
func conclude(c *cli.Context, display *console.Display, file *pipeline.File, record *pipeline.Record, err error) error {
	if display.Clear(); record == nil {
		return err
	}
	if err == nil {
		console.Summarise(c.App.ErrWriter, record, file.Workdir())
	}
	writeReport(c, record, file.Workdir())
	return err
}

func loadRecord(workdir string) (record *pipeline.Record, err error) {
	content, err := os.ReadFile(filepath.Join(workdir, store.RecordName))
	if err == nil {
		err = json.Unmarshal(content, &record)
	}
	return record, err
}

// writeReport only warns of a failure, since the run's outputs are sound without the page.
func writeReport(c *cli.Context, record *pipeline.Record, workdir string) {
	if c.Bool("no-report") || c.Err() != nil {
		report.Remove(workdir)
	} else if err := report.Write(record, workdir); err != nil {
		fmt.Fprintln(c.App.ErrWriter, "warning: there is no report:", err)
	} else if record.Error == "" {
		mentionReport(c, workdir)
	}
}

func mentionReport(c *cli.Context, workdir string) {
	if _, err := os.Stat(report.Path(workdir)); err == nil {
		fmt.Fprintln(c.App.ErrWriter, "The report is", report.Path(workdir))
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
