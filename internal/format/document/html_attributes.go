package document

import (
	"bytes"
	"slices"

	"golang.org/x/net/html"
)

// The parser copies an unclosed formatting element, attributes and all, into each later paragraph, unless it has three alike already.
// It also gathers the attributes of every html and body tag in one list.
var copiedElements = set(`a b big code em font i nobr s small strike strong tt u html body`)

// withFewAttributes leaves those elements only what decides whether they are read, so that parsing costs in step with the source.
func withFewAttributes(source []byte) []byte {
	out := make([]byte, 0, len(source))
	for tokens := html.NewTokenizer(bytes.NewReader(source)); ; {
		kind, start := tokens.Next(), len(out)
		if out = append(out, tokens.Raw()...); kind == html.ErrorToken {
			return out
		} else if kind != html.StartTagToken && kind != html.SelfClosingTagToken {
			continue
		}
		name, more := tokens.TagName()
		if !more || !copiedElements[string(name)] {
			continue
		}
		var attributes []html.Attribute
		for more {
			var key, value []byte
			key, value, more = tokens.TagAttr()
			attributes = append(attributes, html.Attribute{Key: string(key), Val: string(value)})
		}
		out = append(append(out[:start], '<'), name...)
		if slices.ContainsFunc(attributes, hides) {
			out = append(out, " hidden"...)
		} else if slices.ContainsFunc(attributes, pointsIntoPage) {
			out = append(out, ` href="#"`...)
		}
		if kind == html.SelfClosingTagToken {
			out = append(out, '/')
		}
		out = append(out, '>')
	}
}
