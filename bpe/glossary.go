package bpe

import (
	"fmt"
	"regexp"
	"strings"
)

// A glossary cuts words around the matches of its patterns.
type glossary struct {
	patterns []glossaryPattern
	// entry matches a segment that stays whole.
	entry *regexp.Regexp
}

type glossaryPattern struct {
	anywhere *regexp.Regexp
	// exempt matches a word that is not cut. subword-nmt anchors the pattern
	// without grouping it, so "a|b" exempts every word that starts with a.
	exempt *regexp.Regexp
}

func compileGlossary(patterns []string) (*glossary, error) {
	if len(patterns) == 0 {
		return nil, nil
	}
	g := new(glossary)
	grouped := make([]string, len(patterns))
	for i, pattern := range patterns {
		var p glossaryPattern
		var err error
		if p.anywhere, err = regexp.Compile(pattern); err == nil {
			p.exempt, err = regexp.Compile("^(?:" + pattern + "$)")
		}
		if err != nil {
			return nil, fmt.Errorf("glossary %q: %w", pattern, err)
		}
		g.patterns, grouped[i] = append(g.patterns, p), "(?:"+pattern+")"
	}
	var err error
	if g.entry, err = regexp.Compile("^(?:" + strings.Join(grouped, "|") + ")$"); err != nil {
		return nil, fmt.Errorf("glossaries: %w", err)
	}
	return g, nil
}

// isolate returns the word's segments, none empty. A later pattern may cut an earlier one's match.
func (g *glossary) isolate(word []byte) [][]byte {
	segments := [][]byte{word}
	for _, pattern := range g.patterns {
		var cut [][]byte
		for _, segment := range segments {
			cut = pattern.appendCuts(cut, segment)
		}
		segments = cut
	}
	return segments
}

func (p glossaryPattern) appendCuts(segments [][]byte, text []byte) [][]byte {
	matches := p.anywhere.FindAllIndex(text, -1)
	if matches == nil || p.exempt.Match(text) {
		return append(segments, text)
	}
	done := 0
	for _, match := range append(matches, []int{len(text)}) {
		for _, edge := range match {
			if edge > done {
				segments, done = append(segments, text[done:edge]), edge
			}
		}
	}
	return segments
}
