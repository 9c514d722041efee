package document

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// The parser's time grows with the square of each of these.
const (
	mostLinks       = 1000    // in a line
	mostMarks       = 10_000  // in a paragraph
	mostOpenCode    = 100     // runs of backticks that nothing closes, in a paragraph
	mostDefinitions = 10_000  // of links in a paragraph, and of footnotes in a file
	mostEscapedBars = 10_000  // in the code of a file's tables
	mostAbsentCells = 100_000 // in a file's tables
)

const footnoteLabel = `\[\^[^\[\]]+\]:`

var (
	deepNesting = regexp.MustCompile(`\A(?:[ \t]*(?:>|[-+*][ \t]|\d+[.)][ \t]|` + footnoteLabel + `)){100}[^\n]*[^-*\s]`)
	footnote    = regexp.MustCompile(footnoteLabel)
)

// lineError is a fault at a line of the file.
type lineError struct {
	line int
	error
}

// checkLines refuses what would be too slow before the parser has found any paragraph.
func checkLines(source []byte) error {
	number, footnotes := 0, 0
	for line := range bytes.Lines(source) {
		if bytes.Contains(line, []byte("]:")) {
			footnotes += len(footnote.FindAllIndex(line, mostDefinitions+1))
		}
		switch number++; {
		case len(line) > 100 && deepNesting.Match(line):
			return lineError{number, errors.New("quotations or lists are nested more than 100 levels deep")}
		case bytes.Count(line, []byte("](")) > mostLinks:
			return lineError{number, fmt.Errorf("the line has more than the limit of %d links", mostLinks)}
		case footnotes > mostDefinitions:
			return lineError{number, fmt.Errorf("the file has more than the limit of %d footnotes; cut it into parts", mostDefinitions)}
		}
	}
	return nil
}

// A guard sees each paragraph and each mark before the parser does. Once a limit is passed, it hides the rest from the parser.
type guard struct {
	source []byte
	// firstLine is the number in the file of the line with which source begins.
	firstLine int
	err       error

	block                                     ast.Node
	marks, openCode, escapedBars, absentCells int
}

func (g *guard) options() []parser.Option {
	first := util.Prioritized(g, 0)
	return []parser.Option{parser.WithParagraphTransformers(first), parser.WithInlineParsers(first)}
}

func (g *guard) refuse(at text.Segment, format string, limit int) {
	if g.err == nil {
		g.err = lineError{g.firstLine + bytes.Count(g.source[:at.Start], []byte("\n")), fmt.Errorf(format, limit)}
	}
}

// Transform judges a paragraph that may yet turn out to be a table, or the definitions of links.
func (g *guard) Transform(paragraph *ast.Paragraph, _ text.Reader, _ parser.Context) {
	lines, definitions, columns := paragraph.Lines(), 0, 0
	for _, at := range lines.Sliced(0, lines.Len()) {
		line := g.source[at.Start:at.Stop]
		if definitions += bytes.Count(line, []byte("]:")); definitions > mostDefinitions {
			g.refuse(lines.At(0), "the paragraph defines more than the limit of %d links; part it with blank lines", mostDefinitions)
		}
		if columns == 0 {
			if bytes.IndexByte(line, '-') >= 0 && len(bytes.Trim(line, "|-: \t\n")) == 0 {
				columns = bytes.Count(bytes.Trim(line, "| \t\n"), []byte("|")) + 1
			}
			continue
		}
		if g.absentCells += max(0, columns-bytes.Count(line, []byte("|"))-1); g.absentCells > mostAbsentCells {
			g.refuse(at, "the rows of the file's tables lack more than the limit of %d cells", mostAbsentCells)
		}
		if _, code, found := bytes.Cut(line, []byte("`")); found {
			if g.escapedBars += bytes.Count(code, []byte(`\|`)); g.escapedBars > mostEscapedBars {
				g.refuse(at, `the code in the file's tables has \| more than the limit of %d times; cut it into parts`, mostEscapedBars)
			}
		}
	}
	if g.err != nil && lines.Len() > 1 {
		lines.SetSliced(0, 1)
	}
}

// Trigger lists the marks from which the parser searches a paragraph for their partners.
func (*guard) Trigger() []byte { return []byte("*_~`[]<") }

// Parse counts a mark and leaves it to the other parsers. It parses code itself, to see whether that is closed.
func (g *guard) Parse(block ast.Node, reader text.Reader, context parser.Context) ast.Node {
	if block != g.block {
		g.block, g.marks, g.openCode = block, 0, 0
	}
	line, at := reader.PeekLine()
	if g.marks++; g.marks > mostMarks {
		g.refuse(at, "the paragraph has more than the limit of %d marks such as * and [; part it with blank lines", mostMarks)
	}
	if g.err != nil {
		reader.Advance(len(line))
		return ast.NewText()
	} else if line[0] != '`' {
		return nil
	}
	code := parser.NewCodeSpanParser().Parse(block, reader, context)
	if code.Kind() == ast.KindText {
		if g.openCode++; g.openCode > mostOpenCode {
			g.refuse(at, "the paragraph has more than the limit of %d runs of backticks that nothing closes", mostOpenCode)
		}
	}
	return code
}
