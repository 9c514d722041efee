package main

import (
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/corpus/corpus/internal/inspect"
	"github.com/corpus/corpus/internal/records"
)

func catCommand() *cli.Command {
	return &cli.Command{
		Name: "cat", Usage: "print the rows of Parquet, Arrow or JSONL shards", ArgsUsage: "PATH...",
		Flags: append(selectionFlags(),
			&cli.StringFlag{Name: "format", Value: "jsonl", Usage: "jsonl, or tsv with no header"},
			&cli.Int64Flag{Name: "limit", Aliases: []string{"n"}, Value: -1, DefaultText: "all", Usage: "print at most `N` rows"}),
		Action: func(c *cli.Context) error {
			selection, err := selectionOf(c, "jsonl", "tsv")
			if err != nil {
				return err
			}
			return blameCall(selection.Cat(c.Context, c.App.Writer, c.String("format") == "tsv", c.Int64("limit")))
		},
	}
}

func selectionFlags() []cli.Flag {
	return []cli.Flag{
		&cli.StringSliceFlag{Name: "columns", Aliases: []string{"column"}, Usage: "only these `NAMES`, separated by commas"},
		&cli.StringSliceFlag{Name: "split", Usage: "only the rows of these `SPLITS`, separated by commas"},
	}
}

func selectionOf(c *cli.Context, formats ...string) (inspect.Selection, error) {
	if err := wantArgs(c, 1, c.NArg()); err != nil {
		return inspect.Selection{}, err
	}
	if format := c.String("format"); !slices.Contains(formats, format) {
		return inspect.Selection{}, usageErrorf("--format is %s, not %q", strings.Join(formats, " or "), format)
	}
	files, err := inspect.Find(c.Args().Slice())
	if err != nil {
		return inspect.Selection{}, usageErrorf("%v", err)
	}
	names := func(flag string) []string {
		return strings.FieldsFunc(strings.Join(c.StringSlice(flag), ","), func(r rune) bool { return r == ',' })
	}
	return inspect.Selection{Files: files, Columns: names("columns"), Splits: names("split")}, nil
}

// blameCall tells a call that does not fit a sound file from a fault in the file.
func blameCall(err error) error {
	if records.IsMismatch(err) {
		return usageErrorf("%v", err)
	}
	return err
}
