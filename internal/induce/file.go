package induce

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/corpus/corpus/internal/lines"
	"github.com/corpus/corpus/tibetan"
)

// largestFile is the most that the reader of frames files accepts.
const largestFile = 4 << 20

// AddTSV adds the pair on each line. The Tibetan is the first cell in that script and the
// English the next cell, or the one before if there is none. It returns the number of
// lines that are neither blank nor such a pair, a header among them.
func (in *Inducer) AddTSV(ctx context.Context, input io.Reader) (skipped int, err error) {
	reader := lines.NewReader(input, lines.DefaultLimit)
	for reader.Next() && ctx.Err() == nil {
		line := string(reader.Line())
		if bo, en, ok := pairOn(line); ok && !reader.TooLong() && utf8.ValidString(line) {
			in.Add(bo, en)
		} else if strings.TrimSpace(line) != "" || reader.TooLong() {
			skipped++
		}
	}
	return skipped, errors.Join(reader.Err(), ctx.Err())
}

func pairOn(line string) (bo, en string, ok bool) {
	cells := strings.Split(line, "\t")
	i := slices.IndexFunc(cells, func(cell string) bool { return strings.ContainsFunc(cell, tibetan.IsLetter) })
	switch {
	case i < 0 || len(cells) < 2:
		return "", "", false
	case i+1 < len(cells):
		en = cells[i+1]
	default:
		en = cells[i-1]
	}
	return cells[i], en, strings.TrimSpace(en) != ""
}

// File returns the frames file, and how many of the frames fit within the size that such a file may have.
func (r Result) File() (content []byte, frames int) {
	content = []byte("# Induced from parallel text. The support of a frame is the number of distinct pairs that it gives back.\n")
	if len(r.Categories) > 0 {
		content = append(content, "categories:\n"...)
	}
	for _, short := range slices.Sorted(maps.Keys(r.Categories)) {
		content = fmt.Appendf(content, "  %s: %s\n", quoted(short), quoted(r.Categories[short]))
	}
	content = append(content, "frames:\n"...)
	for i, frame := range r.Frames {
		longer := appendEntry(content, i+1, frame)
		if len(longer) > largestFile {
			return content, i
		}
		content = longer
	}
	return content, len(r.Frames)
}

func appendEntry(dst []byte, rank int, frame Frame) []byte {
	dst = fmt.Appendf(dst, "  - id: induced-%d\n    bo: %s\n    en: %s\n", rank, quoted(frame.Bo), quoted(frame.En))
	if len(frame.Support) > 0 {
		example := frame.Support[0]
		dst = fmt.Appendf(dst, "    support: %d\n    example:\n      bo: %s\n      en: %s\n", len(frame.Support), quoted(example.Bo), quoted(example.En))
	}
	return dst
}

// quoted returns text as a YAML scalar. Go's escapes are all YAML's too, and single quotes spare the frames' own backslashes.
func quoted(text string) string {
	if escaped := fmt.Sprintf("%q", text); strings.Count(escaped, `\`) != 2*strings.Count(text, `\`)+strings.Count(text, `"`) {
		return escaped
	}
	return "'" + strings.ReplaceAll(text, "'", "''") + "'"
}
