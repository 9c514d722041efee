package stages

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/corpus/corpus/internal/shards"
	"github.com/corpus/corpus/pipeline"
)

// readSideFile returns the rows of a small file that a stage consults, in the format that its name shows.
// Where the format names its columns, a row is those of the wanted ones that it has. Otherwise it is a line's tab-separated cells.
func readSideFile(ctx context.Context, path pipeline.Input, wanted []string) (rows [][]string, err error) {
	format := sideFormat(string(path))
	call := pipeline.Call{Name: format, Flags: map[string][]string{"file": {string(path)}}}
	if format == "" {
		call = pipeline.Call{Name: "text", Flags: map[string][]string{"files": {"line=" + string(path)}}}
	}
	read := 0
	err = Catalogue().Read(ctx, call, func(batch *pipeline.Batch) error {
		read += batch.Len()
		for i := range batch.Len() {
			var row []string
			if format == "" {
				row = strings.Split(string(batch.Column("line").Cell(i)), "\t")
			}
			for _, column := range batch.Columns() {
				if format != "" && slices.Contains(wanted, column.Name) && !column.IsNull(i) {
					row = append(row, string(column.Cell(i)))
				}
			}
			if row != nil {
				rows = append(rows, row)
			}
		}
		return nil
	})
	if err == nil && read > 0 && len(rows) == 0 {
		err = fmt.Errorf("%s has no column named %s", path, strings.Join(wanted, " or "))
	}
	return rows, err
}

// sideFormat returns the reader for a file whose format names its columns, or "".
func sideFormat(path string) string {
	for _, format := range []string{"jsonl", "csv", "tmx", "parquet", "arrow"} {
		if shards.HasFormat(path, format) {
			return format
		}
	}
	if shards.HasFormat(path, "json") {
		return "jsonl"
	}
	return ""
}
