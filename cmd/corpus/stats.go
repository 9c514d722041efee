package main

import (
	"encoding/json"
	"fmt"
	"io"
	"strconv"
	"strings"
	"text/tabwriter"

	"github.com/dustin/go-humanize/english"
	"github.com/urfave/cli/v2"

	"github.com/corpus/corpus/internal/inspect"
)

func statsCommand() *cli.Command {
	return &cli.Command{
		Name: "stats", Usage: "summarise shards by split and column", ArgsUsage: "PATH...",
		Description: "Tokens are the words between white space, or the elements of a list. " +
			"Min, mean and max are of the tokens in a cell, or of the values in a column of numbers.",
		Flags: append(selectionFlags(), &cli.StringFlag{Name: "format", Value: "text", Usage: "text or json"}),
		Action: func(c *cli.Context) error {
			selection, err := selectionOf(c, "text", "json")
			if err != nil {
				return err
			}
			summary, err := selection.Stats(c.Context)
			if err != nil {
				return blameCall(err)
			}
			if c.String("format") == "text" {
				return printShardSummary(c.App.Writer, summary)
			}
			encoder := json.NewEncoder(c.App.Writer)
			encoder.SetIndent("", "  ")
			return encoder.Encode(summary)
		},
	}
}

func printShardSummary(out io.Writer, summary *inspect.Summary) error {
	text := fmt.Appendf(nil, "%d %s in %s\n", summary.Rows, english.PluralWord(int(min(summary.Rows, 2)), "row", ""), english.Plural(summary.Files, "file", ""))
	if summary.Rows > 0 {
		text = append(text, "\nsplit\trows\tcolumn\ttype\tnulls\tempty\ttokens\tdistinct\tcharacters\tmin\tmean\tmax\n"...)
	}
	for _, split := range summary.Splits {
		for _, c := range split.Columns {
			text = fmt.Appendf(text, "%s\t%d\t%s\t%s\t%d\t%d\t%d\t%d\t%d\t%s\t%s\t%s\n", split.Name, split.Rows, c.Name, c.Type,
				c.Nulls, c.Empty, c.Tokens, c.Distinct, c.Characters, threePlaces(c.Min), threePlaces(c.Mean), threePlaces(c.Max))
		}
	}
	aligned := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	if _, err := aligned.Write(text); err != nil {
		return err
	}
	return aligned.Flush()
}

func threePlaces(value float64) string {
	return strings.TrimSuffix(strings.TrimRight(strconv.FormatFloat(value, 'f', 3, 64), "0"), ".")
}
