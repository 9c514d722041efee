package quality

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"unicode/utf8"

	"github.com/corpus/corpus/internal/lines"
	"github.com/corpus/corpus/tibetan"
)

// maxReferences bounds memory. A longer file is thinned evenly.
const maxReferences = 2048

// ReadReference returns the Tibetan sentences whose style a component aims at: one column of the train rows
// of a JSONL file, or the first Tibetan cell of each line of a text or TSV file.
func ReadReference(path, column string) ([]string, error) {
	file, err := lines.Open(path, "")
	if err != nil {
		return nil, err
	}
	reader := lines.NewReader(file, lines.DefaultLimit)
	defer func() { _ = reader.Close() }()
	var sentences []string
	found, stride := 0, 1
	for reader.Next() {
		sentence, err := referenceSentence(reader, column)
		if err != nil {
			return nil, fmt.Errorf("%s:%d: %w", path, reader.Number(), err)
		}
		if !hasTibetan(sentence) {
			continue
		}
		if found%stride == 0 {
			sentences = append(sentences, string(sentence))
		}
		if found++; len(sentences) > maxReferences {
			sentences, stride = everyOther(sentences), 2*stride
		}
	}
	if reader.Err() == nil && len(sentences) == 0 {
		return nil, fmt.Errorf("%s has no Tibetan to serve as a reference; in JSONL it must be in the column %q of train rows", path, column)
	}
	return sentences, reader.Err()
}

func referenceSentence(reader *lines.Reader, column string) ([]byte, error) {
	line := bytes.TrimSpace(reader.Line())
	switch {
	case reader.TooLong():
		return nil, errors.New("the line is longer than 1 MiB")
	case !utf8.Valid(line):
		return nil, errors.New("the line is not UTF-8; a reference is a JSONL, TSV or text file")
	case !bytes.HasPrefix(line, []byte("{")):
		cells := bytes.Split(line, []byte("\t"))
		return cells[max(slices.IndexFunc(cells, hasTibetan), 0)], nil
	}
	var row map[string]any
	if err := json.Unmarshal(line, &row); err != nil {
		return nil, err
	}
	if split, _ := row["split"].(string); split != "" && split != "train" {
		return nil, nil
	}
	sentence, _ := row[column].(string)
	return []byte(sentence), nil
}

func hasTibetan(text []byte) bool { return bytes.ContainsFunc(text, tibetan.IsLetter) }

func everyOther(items []string) []string {
	kept := items[:0]
	for i := 0; i < len(items); i += 2 {
		kept = append(kept, items[i])
	}
	return kept
}
