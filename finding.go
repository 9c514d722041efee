package corpus

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// Finding is one thing wrong at one place in a file. Line and Column count from 1, and are 0 if it is about the whole file.
type Finding struct {
	File         string
	Line, Column int
	Message      string
}

// Error returns the finding as file:line:column: message.
func (f Finding) Error() string {
	if f.Line == 0 {
		return f.File + ": " + f.Message
	}
	return fmt.Sprintf("%s:%d:%d: %s", f.File, f.Line, f.Column, f.Message)
}

// Findings is the error for a file that the user wrote wrongly, such as a pipeline or a file of frames. It holds all the faults at once.
type Findings []Finding

// Error returns one line for each finding.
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
