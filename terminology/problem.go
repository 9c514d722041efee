package terminology

import (
	"fmt"
	"strings"
)

// A Problem is a fault in a table, or a remark on it.
type Problem struct {
	File string
	// Line is 0 if the problem concerns the whole file.
	Line    int
	Message string
}

// String returns "file:line: message".
func (p Problem) String() string {
	if p.Line == 0 {
		return p.File + ": " + p.Message
	}
	return fmt.Sprintf("%s:%d: %s", p.File, p.Line, p.Message)
}

// Problems is the error for a table that cannot be used. It holds every fault found.
type Problems []Problem

// Error lists the first faults, one a line.
func (ps Problems) Error() string {
	const shown = 20
	var lines []string
	for _, p := range ps[:min(len(ps), shown)] {
		lines = append(lines, p.String())
	}
	if len(ps) > shown {
		lines = append(lines, fmt.Sprintf("%s: and %d more", ps[0].File, len(ps)-shown))
	}
	return strings.Join(lines, "\n")
}
