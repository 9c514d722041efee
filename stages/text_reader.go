package stages

import (
	"context"
	"slices"
	"strings"
	"unicode"

	"github.com/corpus/corpus/internal/lines"
	"github.com/corpus/corpus/pipeline"
)

type textReaderOptions struct {
	Files pipeline.Ordered[pipeline.Inputs] `yaml:"files" required:"true" help:"For each column, its file, glob or list of files. The n-th files of all columns are aligned by line."`
	encodingOption
}

func textReader() pipeline.Spec {
	return pipeline.NewReader(pipeline.Doc{
		Name:    "text",
		Summary: "Reads line-aligned files, one for each column, or the text of one language.",
		Example: "{files: {zh: train.zh.gz, en: train.en.gz}}",
	}, textReaderOptions{}, func(o textReaderOptions, setup *pipeline.Setup) (pipeline.Reader, error) {
		first := o.Files[0]
		for _, column := range o.Files {
			setup.Add(column.Key, pipeline.Text)
			if len(column.Value) != len(first.Value) {
				return pipeline.Reader{}, setup.Errorf("files", "%s has %d files and %s has %d, so they cannot be paired",
					first.Key, len(first.Value), column.Key, len(column.Value))
			}
			if i := firstStray(first.Value, column.Value); i >= 0 {
				setup.Warnf("text: %s is paired with %s, though their names do not correspond as others' do", first.Value[i], column.Value[i])
			}
		}
		return pipeline.Reader{Parts: o.parts}, nil
	})
}

// firstStray finds, in two lists of files that are named alike, a pair that is not, as where each lacks another file. It returns -1 if there is none.
func firstStray(left, right pipeline.Inputs) int {
	leftNames, rightNames := distinctParts(left), distinctParts(right)
	if !slices.ContainsFunc(leftNames, func(name string) bool { return slices.Contains(rightNames, name) }) {
		return -1
	}
	for i := range leftNames {
		if leftNames[i] != rightNames[i] {
			return i
		}
	}
	return -1
}

// distinctParts returns each path without the words that all the paths have, such as their folder and language.
func distinctParts(paths pipeline.Inputs) []string {
	words, pathsWith := make([][]string, len(paths)), map[string]int{}
	for i, path := range paths {
		words[i] = strings.FieldsFunc(string(path), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
		for _, word := range slices.Compact(slices.Sorted(slices.Values(words[i]))) {
			pathsWith[word]++
		}
	}
	parts := make([]string, len(paths))
	for i := range parts {
		parts[i] = strings.Join(slices.DeleteFunc(words[i], func(word string) bool { return pathsWith[word] == len(paths) }), " ")
	}
	return parts
}

func (o textReaderOptions) parts(scan pipeline.Scan) ([]pipeline.Part, error) {
	var parts []pipeline.Part
	for i := range o.Files[0].Value {
		var files lines.Aligned
		var paths []string
		for _, column := range o.Files {
			files, paths = append(files, o.lineFile(column.Value[i], scan)), append(paths, string(column.Value[i]))
		}
		spans, err := files.Spans()
		if err != nil {
			return nil, err
		}
		for _, span := range spans {
			parts = append(parts, pipeline.Part{Source: strings.Join(paths, " + "), Read: func(_ context.Context, rows *pipeline.Rows) error {
				return o.read(files, span, rows)
			}})
		}
	}
	return parts, nil
}

func (o textReaderOptions) read(files lines.Aligned, span lines.Span, rows *pipeline.Rows) error {
	columns := make([]int, len(files))
	for i, column := range o.Files {
		columns[i] = rows.Column(column.Key, pipeline.Text)
	}
	return files.Read(span, rows.MaxCell(), func(readers []*lines.Reader) error {
		var tooLong *lines.Reader
		for i, reader := range readers {
			if reader.TooLong() {
				tooLong = reader
			} else {
				rows.Set(columns[i], reader.Line())
			}
		}
		rows.Progress(readers[0].Fraction())
		if tooLong != nil {
			return rows.RejectTooLarge(tooLong.Number(), tooLong.Line())
		}
		return rows.End(readers[0].Number())
	})
}
