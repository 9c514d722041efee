package console

import (
	"fmt"
	"io"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"

	"github.com/corpus/corpus/internal/work/storage"
	"github.com/corpus/corpus/internal/work/store"
	"github.com/corpus/corpus/pipeline"
)

// Summarise prints each flow's table of rows and time, what was lost and why, and where the outputs are.
func Summarise(w io.Writer, record *pipeline.Record, workdir string) {
	upToDate := true
	for i, flow := range record.Flows {
		if fmt.Fprintln(w); len(record.Flows) > 1 {
			fmt.Fprintf(w, "Flow %d\n", i+1)
		}
		printTable(w, flow)
		for _, component := range flow.Components {
			Remark(w, component.Name, component.Stats)
		}
		printTotals(w, flow, workdir)
		upToDate = upToDate && flow.UpToDate
	}
	if fmt.Fprintln(w); upToDate {
		fmt.Fprint(w, "Nothing to do: all outputs are up to date. ")
	}
	fmt.Fprintf(w, "Finished in %s. The record is %s\n", duration(record.Seconds), filepath.Join(workdir, store.RecordName))
}

func printTable(w io.Writer, flow pipeline.FlowRecord) {
	width := len("stage")
	names := make([]string, len(flow.Components))
	for i, c := range flow.Components {
		names[i] = map[pipeline.Kind]string{pipeline.KindReader: "read ", pipeline.KindWriter: "write "}[c.Kind] + c.Name
		width = max(width, len(names[i]))
	}
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', tabwriter.AlignRight)
	fmt.Fprintf(table, "%s\trows in\tadded\trejected\trows out\tworker time\t\n", pad("stage", width))
	for i, c := range flow.Components {
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s\t%s\t\n", pad(names[i], width),
			humanize.Comma(c.In), unlessZero(c.Added), unlessZero(c.TotalRejected()), humanize.Comma(c.Out), duration(c.Seconds))
	}
	_ = table.Flush()
}

func unlessZero(n int64) string {
	if n == 0 {
		return ""
	}
	return humanize.Comma(n)
}

func printTotals(w io.Writer, flow pipeline.FlowRecord, workdir string) {
	added := ""
	if flow.Added > 0 {
		added = fmt.Sprintf(" + %s added", humanize.Comma(flow.Added))
	}
	fmt.Fprintf(w, "%s read%s = %s written (%s) + %s rejected\n", humanize.Comma(flow.Read), added,
		humanize.Comma(flow.Written), listCounts(flow.Splits), humanize.Comma(flow.Rejected))
	if flow.Rejected > 0 {
		fmt.Fprintln(w, "The rejected rows are in", flow.Rejects)
	}
	if flow.Written == 0 {
		fmt.Fprintln(w, "warning: no rows were written, so the outputs are empty")
	} else if rows, had := flow.Splits[pipeline.Train]; had && rows == 0 {
		fmt.Fprintln(w, "warning: no train rows are left; all were held out or rejected")
	}
	files := map[string]int{}
	for _, output := range flow.Outputs {
		folder := storage.Dir(output.Path)
		if output.Path != flow.Rejects && output.Path != flow.Samples && folder != filepath.Join(workdir, "models") {
			files[folder]++
		}
	}
	for _, folder := range slices.Sorted(maps.Keys(files)) {
		fmt.Fprintf(w, "%4d %-5s in %s\n", files[folder], english.PluralWord(files[folder], "file", ""), folder)
	}
}

// Remark prints what one component has to tell: its rejects, counters, notes and warnings.
func Remark(w io.Writer, name string, stats pipeline.Stats) {
	for _, reason := range slices.Sorted(maps.Keys(stats.Rejected)) {
		rejected := stats.Rejected[reason]
		fmt.Fprintf(
			w,
			"%s: %s rejected as %s (%.3g%%)\n",
			name,
			humanize.Comma(rejected),
			reason,
			100*float64(rejected)/float64(max(stats.In+stats.Added, 1)),
		)
	}
	for _, counter := range slices.Sorted(maps.Keys(stats.Counts)) {
		if !strings.HasPrefix(counter, tokenizerCounters) {
			fmt.Fprintf(w, "%s: %s: %s\n", name, counter, listCounts(stats.Counts[counter]))
		}
	}
	for _, note := range slices.Concat(stats.Notes, tokenizerFits(stats.Counts)) {
		fmt.Fprintf(w, "%s: %s\n", name, note)
	}
	for _, message := range slices.Sorted(maps.Keys(stats.Warnings)) {
		fmt.Fprintf(w, "warning: %s: %s (%s)\n", name, message, humanize.Comma(stats.Warnings[message]))
	}
}
