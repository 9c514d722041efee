// Package strokes writes Chinese characters as Latin words, one letter for each stroke, and enciphers them,
// as StrokeNet does (Wang, Liu and Zhang, EMNLP 2022). It can also do both reversibly.
//
// A [Simplifier] prepares traditional Chinese and Japanese for it.
// Tables, encoders, decoders and ciphers do not change once made, and are safe for concurrent use.
package strokes

import (
	_ "embed"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"strings"
	"sync"
	"unicode/utf8"
)

//go:generate go run ../internal/gen/strokes tables/strokes.txt

//go:embed tables/strokes.txt
var builtinTable string

// StrokeNet counts only this range as Chinese.
const (
	firstHan = 0x4E00
	lastHan  = 0x9FA5
)

const (
	longestCode = 127 // bytes
	copyWidth   = 32  // codes this short are copied in one fixed-size move
)

// A Table gives characters of U+4E00 to U+9FA5 their codes.
type Table struct {
	spans   [lastHan - firstHan + 1]span
	text    []byte // the codes, each followed by a space, and then copyWidth bytes of padding
	longest int
}

// A span holds an offset in Table.text above a length that includes the space. Zero means no code.
type span uint32

func (s span) offset() int { return int(s >> 8) }
func (s span) length() int { return int(s & 0xFF) }

// BuiltinTable returns the table of 9,504 simplified and traditional characters that is derived from cnchar.
func BuiltinTable() *Table { return builtin() }

func (t *Table) orBuiltin() *Table {
	if t == nil {
		return builtin()
	}
	return t
}

var builtin = sync.OnceValue(func() *Table {
	table, err := parseTable(builtinTable)
	if err != nil {
		panic("strokes: the built-in table: " + err.Error())
	}
	return table
})

// ReadTable reads lines of a character, white space and a code, as in StrokeNet's zh2letter.txt.
// As there, a later line overrides an earlier one, and characters outside U+4E00 to U+9FA5 are never looked up.
func ReadTable(r io.Reader) (*Table, error) {
	content, err := io.ReadAll(r)
	if err != nil {
		return nil, err
	}
	return parseTable(strings.TrimPrefix(string(content), "\uFEFF"))
}

func parseTable(content string) (*Table, error) {
	codes := make([]string, lastHan-firstHan+1)
	number := 0
	for line := range strings.Lines(content) {
		number++
		fields := strings.Fields(line)
		switch {
		case len(fields) == 0:
			continue
		case !utf8.ValidString(line):
			return nil, fmt.Errorf("line %d: the text is not UTF-8", number)
		case len(fields) != 2 || utf8.RuneCountInString(fields[0]) != 1:
			return nil, fmt.Errorf("line %d: want one character, a space and its code, not %.40q", number, strings.TrimSpace(line))
		case len(fields[1]) > longestCode:
			return nil, fmt.Errorf("line %d: the code is longer than the limit of %d bytes", number, longestCode)
		}
		if r, _ := utf8.DecodeRuneInString(fields[0]); isHan(r) {
			codes[r-firstHan] = fields[1]
		}
	}
	t := new(Table)
	for i, code := range codes {
		if code != "" {
			t.spans[i] = span(len(t.text)<<8 | (len(code) + 1))
			t.text = append(append(t.text, code...), ' ')
			t.longest = max(t.longest, len(code))
		}
	}
	if t.longest == 0 {
		return nil, errors.New("the table holds no Chinese character")
	}
	t.text = append(t.text, make([]byte, copyWidth)...)
	return t, nil
}

// Shuffled returns the table with the letters a to z permuted at random: the paper's random-mapping ablation.
// The permutation depends on the seed alone.
func (t *Table) Shuffled(seed uint64) *Table {
	letters, random := []byte(PlainAlphabet), rand.NewPCG(seed, 0)
	for i := len(letters) - 1; i > 0; i-- {
		j := random.Uint64() % uint64(i+1)
		letters[i], letters[j] = letters[j], letters[i]
	}
	shuffled := *t
	shuffled.text = substitution(PlainAlphabet, string(letters)).Append(nil, t.text)
	return &shuffled
}

// Lacks reports whether r counts as Chinese and has no code.
func (t *Table) Lacks(r rune) bool { return isHan(r) && t.spans[r-firstHan] == 0 }

// code returns the code of a character for which isHan holds, or nil.
func (t *Table) code(r rune) []byte {
	s := t.spans[r-firstHan]
	if s == 0 {
		return nil
	}
	return t.text[s.offset():][:s.length()-1]
}

func isHan(r rune) bool { return r >= firstHan && r <= lastHan }
