package jsonl

import (
	"bytes"
	"errors"
	"fmt"
	"strconv"

	"github.com/corpus/corpus"
	"github.com/corpus/corpus/internal/cells"
)

const (
	maxDepth = 100
	maxKeys  = 4096
)

var (
	errNotObject = errors.New("it is not a JSON object")
	errTooDeep   = fmt.Errorf("it is nested more than %d levels deep", maxDepth)
	errTooWide   = fmt.Errorf("the rows have more than %d different keys", maxKeys)
)

// key is a member of the rows' objects, at any depth.
type key struct {
	path   string // the names from the top, joined by dots
	name   string
	parent *key
	byName map[string]*key
	// first and next remember the last row's order, which most rows repeat.
	first, next *key
	isObject    bool
	row         int64      // the last in which it had a value
	columns     [2]*column // where its cells go, and where they go when that is taken
}

// value is one cell of a row. A null and an empty array say nothing of their column's type.
type value struct {
	key              *key
	cell             []byte
	kind             corpus.Type
	null, emptyArray bool
}

// parser splits a line into cells. It allocates only for a key that is new to it.
type parser struct {
	root    key
	keys    int
	values  []value
	scratch []byte
	rest    []byte
}

func (p *parser) parse(line []byte) error {
	p.values, p.scratch, p.rest = p.values[:0], p.scratch[:0], line
	if !p.take('{') {
		return errNotObject
	}
	if err := p.object(&p.root, 1); err != nil {
		return err
	}
	if p.rest = cells.SkipSpace(p.rest); len(p.rest) > 0 {
		return p.unexpected()
	}
	return nil
}

func (p *parser) peek() byte {
	if p.rest = cells.SkipSpace(p.rest); len(p.rest) == 0 {
		return 0
	}
	return p.rest[0]
}

func (p *parser) take(mark byte) bool {
	if p.peek() != mark {
		return false
	}
	p.rest = p.rest[1:]
	return true
}

func (p *parser) unexpected() error {
	if len(p.rest) == 0 {
		return errors.New("it ends inside an object")
	}
	return fmt.Errorf("%.20q is out of place", p.rest)
}

func (p *parser) text() (text []byte, err error) {
	start := len(p.scratch)
	p.scratch, p.rest, err = cells.Unquote(p.scratch, cells.SkipSpace(p.rest))
	return p.scratch[start:], err
}

// object reads the members after an opening brace. With no parent it only checks them.
func (p *parser) object(parent *key, depth int) error {
	var previous *key
	for first := true; !p.take('}'); first = false {
		if !first && !p.take(',') {
			return p.unexpected()
		}
		name, err := p.text()
		if err != nil {
			return err
		}
		if !p.take(':') {
			return p.unexpected()
		}
		if parent == nil {
			_, err = p.value(depth)
		} else if previous, err = p.find(parent, previous, name); err == nil {
			err = p.member(previous, depth)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (p *parser) find(parent, previous *key, name []byte) (*key, error) {
	expected := &parent.first
	if previous != nil {
		expected = &previous.next
	}
	if *expected != nil && (*expected).name == string(name) {
		return *expected, nil
	}
	found := parent.byName[string(name)]
	if found == nil {
		if p.keys++; p.keys > maxKeys {
			return nil, errTooWide
		}
		found = &key{path: string(name), name: string(name), parent: parent}
		if parent != &p.root {
			found.path = parent.path + "." + found.name
		}
		if parent.byName == nil {
			parent.byName = map[string]*key{}
		}
		parent.byName[found.name] = found
	}
	*expected = found
	return found, nil
}

func (p *parser) member(key *key, depth int) error {
	if depth < maxDepth && p.take('{') {
		key.isObject = true
		return p.object(key, depth+1)
	}
	value, err := p.value(depth)
	value.key = key
	p.values = append(p.values, value)
	return err
}

func (p *parser) value(depth int) (value, error) {
	switch mark := p.peek(); {
	case mark == '"':
		text, err := p.text()
		return value{cell: text}, err
	case mark != '[' && mark != '{':
		return p.literal()
	case depth >= maxDepth:
		return value{}, errTooDeep
	case mark == '[':
		return p.array(depth + 1)
	}
	p.take('{')
	return value{}, p.object(nil, depth+1)
}

// array gives Ints or Texts if it can, and otherwise the array's own JSON as Text.
func (p *parser) array(depth int) (value, error) {
	whole, start := p.rest, len(p.scratch)
	p.take('[')
	count, ints, texts := 0, 0, 0
	for ; !p.take(']'); count++ {
		if count > 0 && !p.take(',') {
			return value{}, p.unexpected()
		}
		quoted, before := p.peek() == '"', len(p.scratch)
		element, err := p.value(depth)
		if err != nil {
			return value{}, err
		}
		if p.scratch = p.scratch[:before]; quoted {
			texts++
		} else if element.kind == corpus.Int && ints == count {
			ints++
			p.scratch = append(append(p.scratch, ' '), element.cell...)
		}
	}
	whole = whole[:len(whole)-len(p.rest)]
	switch count {
	case 0:
		return value{kind: corpus.Texts, emptyArray: true}, nil
	case ints:
		return value{kind: corpus.Ints, cell: p.scratch[start+1:]}, nil
	case texts:
		return value{kind: corpus.Texts, cell: p.plainTexts(whole)}, nil
	}
	return value{cell: whole}, nil
}

// plainTexts rewrites a valid array of strings without spaces or needless escapes, so that equal lists are equal cells.
func (p *parser) plainTexts(array []byte) []byte {
	start := len(p.scratch)
	for array[0] != ']' {
		p.scratch = append(p.scratch, array[0])
		at := len(p.scratch)
		p.scratch, array, _ = cells.Unquote(p.scratch, cells.SkipSpace(array[1:]))
		end := len(p.scratch)
		p.scratch = cells.AppendQuoted(p.scratch, p.scratch[at:end])
		p.scratch = append(p.scratch[:at], p.scratch[end:]...)
		array = cells.SkipSpace(array)
	}
	p.scratch = append(p.scratch, ']')
	return p.scratch[start:]
}

// literal also reads the NaN and Infinity that Python writes. A number too large for its type stays as text.
func (p *parser) literal() (value, error) {
	length := 0
	for length < len(p.rest) && p.rest[length] > ' ' && p.rest[length] != ',' && p.rest[length]|0x20 != '}' {
		length++
	}
	word, result := p.rest[:length], value{cell: p.rest[:length]}
	switch string(word) {
	case "null":
		result = value{null: true}
	case "true", "false":
		result.kind = corpus.Bool
	case "NaN", "Infinity", "-Infinity":
		result = p.float(word)
	default:
		whole, ok := isNumber(word)
		if !ok {
			return value{}, p.unexpected()
		}
		if !whole {
			result = p.float(word)
		} else if _, err := strconv.ParseInt(string(word), 10, 64); err == nil {
			result.kind = corpus.Int
		}
	}
	p.rest = p.rest[length:]
	return result, nil
}

func (p *parser) float(word []byte) value {
	number, err := strconv.ParseFloat(string(word), 64)
	if err != nil {
		return value{cell: word}
	}
	start := len(p.scratch)
	p.scratch = strconv.AppendFloat(p.scratch, number, 'g', -1, 64)
	return value{kind: corpus.Float, cell: p.scratch[start:]}
}

func isNumber(word []byte) (whole, ok bool) {
	word, ok = cutDigits(bytes.TrimPrefix(word, []byte("-")))
	whole = len(word) == 0
	if ok && len(word) > 0 && word[0] == '.' {
		word, ok = cutDigits(word[1:])
	}
	if ok && len(word) > 1 && word[0]|0x20 == 'e' {
		if word = word[1:]; word[0] == '+' || word[0] == '-' {
			word = word[1:]
		}
		word, ok = cutDigits(word)
	}
	return whole, ok && len(word) == 0
}

func cutDigits(text []byte) (rest []byte, found bool) {
	n := 0
	for n < len(text) && text[n]-'0' <= 9 {
		n++
	}
	return text[n:], n > 0
}
