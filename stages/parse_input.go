package stages

import (
	"bytes"
	"io"

	"github.com/corpus/corpus/internal/lines"
	"github.com/corpus/corpus/pipeline"
)

// parseInput parses the dictionary or table that an option names. An error points at the option and names the file.
func parseInput[T any](setup *pipeline.Setup, option string, path pipeline.Input, parse func(io.Reader) (T, error)) (parsed T, err error) {
	content, err := lines.ReadFile(string(path))
	if err != nil {
		return parsed, setup.Errorf(option, "%v", err)
	}
	if parsed, err = parse(bytes.NewReader(content)); err != nil {
		return parsed, setup.Errorf(option, "%s: %v", path, err)
	}
	return parsed, nil
}
