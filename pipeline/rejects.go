package pipeline

import (
	"encoding/base64"
	"encoding/json"
	"path/filepath"
	"strconv"
	"unicode/utf8"
)

const rejectsFile = "rejects"

// rejectsName is where, within the work folder, a finished run keeps a flow's rejected rows.
func (f *flow) rejectsName() string {
	return filepath.Join("rejects", "flow-"+strconv.Itoa(f.number)+".jsonl")
}

// recordReject keeps a row as a line of JSON, with its cells as the stage saw them.
func (b *Batch) recordReject(row int, stage, reason string) {
	b.stats.reject(reason)
	line := appendRejectHead(b.rejects, stage, reason, b.Origin(row), b.split)
	line = strconv.AppendInt(append(line, `,"id":`...), b.ids[row], 10)
	b.rejects = append(appendRejectCells(line, b.columns, row), "}\n"...)
}

func appendRejectHead(line []byte, stage, reason, origin, split string) []byte {
	line = appendJSONText(append(line, `{"stage":`...), []byte(stage))
	line = appendJSONText(append(line, `,"reason":`...), []byte(reason))
	line = appendJSONText(append(line, `,"origin":`...), []byte(origin))
	return appendJSONText(append(line, `,"split":`...), []byte(split))
}

// appendRejectCells leaves out the columns that are null or that have no cell yet for the row.
func appendRejectCells(line []byte, columns []*Column, row int) []byte {
	line = append(line, `,"row":{`...)
	for _, column := range columns {
		if row >= column.Len() || column.IsNull(row) {
			continue
		}
		if line[len(line)-1] != '{' {
			line = append(line, ',')
		}
		line = append(appendJSONText(line, []byte(column.Name)), ':')
		line = appendJSONText(line, column.Cell(row))
	}
	return append(line, '}')
}

// appendJSONText writes a JSON string, or {"base64": …} for bytes that no string can hold.
func appendJSONText(line, text []byte) []byte {
	if !utf8.Valid(text) {
		return append(base64.StdEncoding.AppendEncode(append(line, `{"base64":"`...), text), `"}`...)
	}
	for _, c := range text {
		if c < ' ' || c == '"' || c == '\\' {
			quoted, _ := json.Marshal(string(text))
			return append(line, quoted...)
		}
	}
	return append(append(append(line, '"'), text...), '"')
}
