package yamlfile

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
	"gopkg.in/yaml.v3"
)

// Finding is one thing wrong at one place in a file.
type Finding struct {
	File         string
	Line, Column int
	Message      string
}

// At makes a finding at a node's position.
func At(file string, node *yaml.Node, format string, args ...any) Finding {
	return Finding{File: file, Line: node.Line, Column: node.Column, Message: fmt.Sprintf(format, args...)}
}

func (f Finding) Error() string {
	if f.Line == 0 {
		return f.File + ": " + f.Message
	}
	return fmt.Sprintf("%s:%d:%d: %s", f.File, f.Line, f.Column, f.Message)
}

// Findings reports all of a file's faults at once, one a line.
type Findings []Finding

func (all Findings) Error() string {
	lines := make([]string, len(all))
	for i, finding := range all {
		lines[i] = finding.Error()
	}
	return strings.Join(lines, "\n")
}

// Err returns the findings in the file's order and without repeats, or nil if there are none.
func (all Findings) Err() error {
	if len(all) == 0 {
		return nil
	}
	slices.SortStableFunc(all, func(a, b Finding) int {
		return cmp.Or(cmp.Compare(a.Line, b.Line), cmp.Compare(a.Column, b.Column))
	})
	return slices.Compact(all)
}

// Suggest returns the end of a message about a misspelt name: the nearest known name, or else a short list of them.
func Suggest(name string, known []string) string {
	const longestName, longestList = 64, 16
	best, bestDistance := "", max(2, len(name)/3)+1
	if len(name) <= longestName {
		for _, candidate := range known {
			distance := levenshtein.ComputeDistance(strings.ToLower(name), strings.ToLower(candidate))
			if distance < bestDistance && distance < len(candidate) {
				best, bestDistance = candidate, distance
			}
		}
	}
	switch {
	case best != "":
		return fmt.Sprintf("; did you mean %q?", best)
	case len(known) > 0 && len(known) <= longestList:
		return "; choose from " + strings.Join(known, ", ")
	}
	return ""
}
