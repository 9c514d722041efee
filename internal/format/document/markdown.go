package document

import (
	"bytes"
	"regexp"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/renderer/html"
	"github.com/yuin/goldmark/text"
)

var frontMatter = regexp.MustCompile(`(?s)\A(?:---[ \t]*\n[\w"#-][^\n]*:.*?\n(?:---|\.\.\.)|\+\+\+[ \t]*\n.*?\n\+\+\+)[ \t]*(?:\n|\z)`)

// markdownText goes by way of HTML, which Markdown may hold. It leaves out front matter and fenced code.
func markdownText(source []byte) ([]byte, error) {
	if err := checkLines(source); err != nil {
		return nil, err
	}
	front := frontMatter.Find(source)
	source = source[len(front):]
	limits := guard{source: source, firstLine: 1 + bytes.Count(front, []byte("\n"))}
	markdown := goldmark.New(
		goldmark.WithExtensions(extension.Table, extension.Strikethrough, extension.TaskList, extension.Footnote),
		goldmark.WithParserOptions(limits.options()...),
		goldmark.WithRendererOptions(html.WithUnsafe()))
	root := markdown.Parser().Parse(text.NewReader(source))
	if limits.err != nil {
		return nil, limits.err
	}
	_ = ast.Walk(root, func(node ast.Node, _ bool) (ast.WalkStatus, error) {
		switch node := node.(type) {
		case *ast.FencedCodeBlock:
			node.Lines().Clear()
		case *ast.Link:
			node.Destination, node.Title = shortAddress(node.Destination), nil
		case *ast.Image:
			node.Destination, node.Title = nil, nil
		}
		return ast.WalkContinue, nil
	})
	var page bytes.Buffer
	if err := markdown.Renderer().Render(&page, source, root); err != nil {
		return nil, err
	}
	return htmlText(page.Bytes())
}

// shortAddress keeps only whether a link points into a page. A long address can be defined once and then used throughout.
func shortAddress(address []byte) []byte {
	const longest = 2048
	if at := bytes.IndexByte(address[:min(len(address), longest)], '#'); at >= 0 {
		return address[at : at+1]
	}
	return nil
}
