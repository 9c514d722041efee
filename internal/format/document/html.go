package document

import (
	"bytes"
	"errors"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html"
)

func set(names string) map[string]bool {
	found := map[string]bool{}
	for name := range strings.FieldsSeq(names) {
		found[name] = true
	}
	return found
}

var (
	blockElements = set(`address article aside blockquote body button caption center dd details dialog div dl dt fieldset figcaption figure
		footer form h1 h2 h3 h4 h5 h6 header hgroup hr legend li main menu ol p pre section summary table td th tr ul`)
	// unreadElements hold no text of the document: code, menus, and the readings that are printed above characters.
	unreadElements = set(`head title script style template noscript noframes iframe object svg canvas audio video select textarea nav
		rt rp annotation annotation-xml`)

	entityDeclaration = regexp.MustCompile(`(?i)<!DOCTYPE[^>\[]*\[[^\]]*<!ENTITY`)
	// XHTML may close these at once. An HTML parser would take the rest of the file for their content.
	emptyRawElement = regexp.MustCompile(`(?i)<(title|script|style|iframe|textarea|noscript)\b[^<>]*/>`)

	// An exponent is written in raised digits, or 10<sup>6</sup> would read as 106.
	exponent = regexp.MustCompile(`^[-−]?\d+$`)
	raised   = strings.NewReplacer(strings.Fields("0 ⁰ 1 ¹ 2 ² 3 ³ 4 ⁴ 5 ⁵ 6 ⁶ 7 ⁷ 8 ⁸ 9 ⁹ - ⁻ − ⁻")...)
)

func htmlText(source []byte) ([]byte, error) {
	if entityDeclaration.Match(source[:min(len(source), 4096)]) {
		return nil, errors.New("the file declares an entity, and none is expanded; write its text in place")
	}
	root, err := html.Parse(bytes.NewReader(withFewAttributes(emptyRawElement.ReplaceAll(source, nil))))
	if err != nil {
		return nil, err
	}
	var p page
	p.walk(root, false)
	p.endBlock()
	return p.text, nil
}

// page lays text out as a browser does.
type page struct {
	text, block []byte
	// spaced and wrapped say that white space, and a line end among it, came after the block's last character.
	spaced, wrapped bool
}

func (p *page) endBlock() { p.text, p.block = appendBlock(p.text, p.block), p.block[:0] }

func (p *page) walk(node *html.Node, preformatted bool) {
	isElement := node.Type == html.ElementNode
	switch {
	case node.Type == html.TextNode && preformatted:
		p.block = append(p.block, node.Data...)
	case node.Type == html.TextNode:
		p.addWords([]byte(node.Data))
	case isElement && isUnread(node):
		return
	case isElement && node.Data == "sup" && exponent.MatchString(shortText(node)):
		p.addWords([]byte(raised.Replace(shortText(node))))
		return
	case isElement && node.Data == "br":
		p.block = append(p.block, '\n')
	case isElement && blockElements[node.Data]:
		p.endBlock()
		defer p.endBlock()
	}
	for child := range node.ChildNodes() {
		p.walk(child, preformatted || isElement && node.Data == "pre")
	}
}

func (p *page) addWords(text []byte) {
	for i, c := range text {
		if c == ' ' || c == '\n' || c == '\t' || c == '\r' || c == '\f' {
			p.spaced, p.wrapped = true, p.wrapped || c == '\n'
			continue
		}
		if p.spaced && !bytes.HasSuffix(p.block, []byte("\n")) && (!p.wrapped || !JoinsWithoutSpace(p.block, text[i:])) {
			p.block = append(p.block, ' ')
		}
		p.block, p.spaced, p.wrapped = append(p.block, c), false, false
	}
}

// isUnread also knows hidden elements, and the marks of footnotes and pages, which would stick to the word before them.
func isUnread(element *html.Node) bool {
	return unreadElements[element.Data] || slices.ContainsFunc(element.Attr, hides) ||
		slices.ContainsFunc(element.Attr, pointsIntoPage) && isMark(element)
}

func hides(attribute html.Attribute) bool {
	key, value := attribute.Key, attribute.Val
	return key == "hidden" ||
		key == "style" && strings.Contains(strings.ReplaceAll(value, " ", ""), "display:none") ||
		key == "role" && (value == "doc-noteref" || value == "doc-backlink" || value == "doc-pagebreak") ||
		key == "epub:type" && (value == "noteref" || value == "pagebreak")
}

func pointsIntoPage(attribute html.Attribute) bool {
	return attribute.Key == "href" && strings.Contains(attribute.Val, "#")
}

// isMark reports whether a link to a place in a page is a footnote's mark, the way back from one, or a heading's anchor.
func isMark(link *html.Node) bool {
	isRaised := func(node *html.Node) bool { return node != nil && node.Type == html.ElementNode && node.Data == "sup" }
	text := shortText(link)
	return isRaised(link.Parent) || isRaised(link.FirstChild) && link.FirstChild == link.LastChild ||
		text != "" && strings.Trim(text, "¶#↩↑^\uFE0E") == ""
}

// shortText returns an element's text if that is all that it holds, and is a few characters.
func shortText(element *html.Node) string {
	const longest = 12
	if only := element.FirstChild; only != nil && only == element.LastChild && only.Type == html.TextNode && len(only.Data) <= longest {
		return only.Data
	}
	return ""
}
