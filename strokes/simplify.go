package strokes

import (
	"cmp"
	_ "embed"
	"fmt"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"
)

//go:generate go run ../internal/gen/opencc tables/simplify.txt

//go:embed tables/simplify.txt
var simplifyTables string

// A Script is a way of writing Chinese characters that a [Simplifier] can start from.
type Script string

// The scripts. The first three are converted as by OpenCC's t2s, tw2s and hk2s.
const (
	Traditional Script = "traditional"
	Taiwan      Script = "taiwan"
	HongKong    Script = "hongkong"
	// Japanese converts kanji one by one and leaves kana alone.
	Japanese Script = "japanese"
)

// A Simplifier converts characters to their simplified Chinese forms.
// It is not safe for concurrent use: make one for each goroutine, which is cheap.
type Simplifier struct {
	unify, variants, simplify conversion
	unified, standard         []byte
}

// NewSimplifier returns a simplifier for text in the given script.
func NewSimplifier(from Script) (*Simplifier, error) {
	tables := conversions()
	s := &Simplifier{unify: tables["unify"], simplify: tables["t"]}
	switch from {
	case Traditional:
	case Taiwan:
		s.variants = tables["tw"]
	case HongKong:
		s.variants = tables["hk"]
	case Japanese:
		s.simplify = tables["ja"]
	default:
		return nil, fmt.Errorf("unknown script %q: want %s, %s, %s or %s", from, Traditional, Taiwan, HongKong, Japanese)
	}
	return s, nil
}

// Append appends the simplified text to dst.
func (s *Simplifier) Append(dst, text []byte) []byte {
	s.unified = s.unify.append(s.unified[:0], text)
	text = s.unified
	if s.variants == nil {
		return s.simplify.append(dst, text)
	}
	// A regional phrase may not reach into or out of a standard one.
	start := 0
	for i := 0; i < len(text); {
		width, match := s.simplify.match(text[i:])
		if match != nil && utf8.RuneCountInString(match.from) > 1 {
			dst = s.appendRegional(s.appendRegional(dst, text[start:i]), text[i:i+width])
			start = i + width
		}
		i += width
	}
	return s.appendRegional(dst, text[start:])
}

func (s *Simplifier) appendRegional(dst, text []byte) []byte {
	s.standard = s.variants.append(s.standard[:0], text)
	return s.simplify.append(dst, s.standard)
}

// A conversion lists replacements by their first character, longest first.
type conversion map[rune][]replacement

type replacement struct{ from, to string }

var conversions = sync.OnceValue(func() map[string]conversion {
	tables := map[string]conversion{}
	for line := range strings.Lines(simplifyTables) {
		fields := strings.Fields(line)
		name, from, to := fields[0], fields[1], fields[2]
		if tables[name] == nil {
			tables[name] = conversion{}
		}
		first, _ := utf8.DecodeRuneInString(from)
		entries := append(tables[name][first], replacement{from, to})
		slices.SortFunc(entries, func(a, b replacement) int { return cmp.Compare(len(b.from), len(a.from)) })
		tables[name][first] = entries
	}
	return tables
})

// match returns the longest replacement at the start of text and its width, or nil and the width of a character.
func (c conversion) match(text []byte) (int, *replacement) {
	if text[0] < utf8.RuneSelf {
		return 1, nil
	}
	first, width := utf8.DecodeRune(text)
	entries := c[first]
	for i, entry := range entries {
		if len(text) >= len(entry.from) && string(text[:len(entry.from)]) == entry.from {
			return len(entry.from), &entries[i]
		}
	}
	return width, nil
}

func (c conversion) append(dst, text []byte) []byte {
	copied := 0
	for i := 0; i < len(text); {
		width, match := c.match(text[i:])
		if match != nil {
			dst = append(append(dst, text[copied:i]...), match.to...)
			copied = i + width
		}
		i += width
	}
	return append(dst, text[copied:]...)
}
