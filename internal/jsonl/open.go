package jsonl

import (
	"bytes"
	"cmp"
	"fmt"
	"strconv"

	"github.com/corpus/corpus"
	"github.com/corpus/corpus/internal/lines"
	"github.com/corpus/corpus/internal/records"
)

const peekBytes = 256 << 10

// Types returns the columns whose types a file's first rows show. It is for Open to report a file that cannot be read.
func Types(file lines.File) (fields []corpus.Field) {
	var r reader
	_, _ = r.peek(file)
	for _, column := range r.columns {
		if column.typed {
			fields = append(fields, column.Field)
		}
	}
	return fields
}

// Open finds the columns in the first rows of a file. A column that holds only nulls or empty arrays there
// takes its type from types, those of the files read with it, so as not to widen their numbers to text.
func Open(file lines.File, types []corpus.Field) (source records.Source, err error) {
	var r reader
	if source.Complete, err = r.peek(file); err != nil {
		return records.Source{}, err
	}
	for _, column := range r.columns {
		if i := records.Index(types, column.Name); i >= 0 && !column.typed {
			source.Fields = append(source.Fields, types[i])
		} else if column.typed || source.Complete {
			source.Fields = append(source.Fields, column.Field)
		}
	}
	for _, span := range file.Spans() {
		source.Parts = append(source.Parts, func(sink records.Sink) error { return read(file, span, source.Fields, sink) })
	}
	return source, nil
}

// peek learns the columns of the first rows, and reports whether those were all.
func (r *reader) peek(file lines.File) (complete bool, err error) {
	source, err := file.Open(lines.Whole, lines.DefaultLimit)
	if err != nil {
		return false, err
	}
	defer source.Close()
	var firstFault error
	size, faults, skipped := 0, int64(0), false
	for size < peekBytes && source.Next() {
		line := content(source.Line())
		size, skipped = size+len(line)+1, skipped || source.TooLong()
		if len(line) == 0 || source.TooLong() && line[0] != '[' {
			continue
		}
		if err := r.parseRow(line); err != nil {
			faults++
			firstFault = cmp.Or(firstFault, notJSONLines(file.Path, source.Number(), line, err))
			continue
		}
		for i := range r.values {
			if column := r.place(&r.values[i]); column != nil {
				column.learn(&r.values[i])
			}
		}
	}
	if err := source.Err(); err != nil {
		return false, err
	}
	if faults > r.row && (r.row == 0 || records.IsMismatch(firstFault)) {
		return false, firstFault
	}
	return size < peekBytes && !skipped, nil
}

func notJSONLines(path string, number int64, line []byte, cause error) error {
	place := path + ":" + strconv.FormatInt(number, 10)
	switch {
	case line[0] == '[':
		return records.AsMismatch(fmt.Errorf("%s: this is a JSON array, and each line must be an object; convert it with jq -c '.[]'", place))
	case string(bytes.TrimSpace(line)) == "{":
		return records.AsMismatch(fmt.Errorf("%s: an object is spread over several lines; put each on one with jq -c", place))
	case bytes.Contains(line, []byte("}\r{")):
		return records.AsMismatch(fmt.Errorf("%s: the lines end in CR alone; save the file with LF or CRLF", place))
	}
	return fmt.Errorf("%s: no line can be read as JSON; in this one, %w", place, cause)
}
