// Package tmx reads and writes translation memories in TMX 1.4.
package tmx

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/corpus/corpus"
	"github.com/corpus/corpus/internal/lines"
	"github.com/corpus/corpus/internal/records"
)

const (
	peekUnits    = 1000
	maxLanguages = 1000
	propPrefix   = "x-" // which TMX asks for on a prop of one's own
)

// Options is what the user says of a file.
type Options struct {
	Encoding string
	// Languages are the columns to read. A language without a region takes any region.
	Languages []string
	// Props are types of prop, or attributes of tu, to read as columns.
	Props []string
}

// memory is a file whose first units have been seen.
type memory struct {
	path     string
	options  Options
	tags     []string // in those units, normalised, with the source language first
	complete bool
}

var errEnough = errors.New("enough units")

// sampler is a sink that stops after the first units.
type sampler struct {
	records.Row
	units int
}

func (s *sampler) MaxCell() int                       { return lines.DefaultLimit }
func (s *sampler) Reject(int64, string, []byte) error { return s.End(0) }
func (s *sampler) RejectTooLarge(int64, []byte) error { return s.End(0) }
func (s *sampler) Warn(string, int64)                 {}

func (s *sampler) End(int64) error {
	if s.units++; s.units == peekUnits {
		return errEnough
	}
	return nil
}

// Open finds the languages of a file's first units.
func Open(path string, options Options) (records.Source, error) {
	m := &memory{path: path, options: options}
	reader := &unitReader{sink: &sampler{}, column: func(tag []byte) int {
		if normal := normalise(string(tag)); len(m.tags) < maxLanguages && !slices.Contains(m.tags, normal) {
			m.tags = append(m.tags, normal)
		}
		return -1
	}}
	err := m.scan(reader)
	if m.complete = err == nil; err != nil && err != errEnough {
		return records.Source{}, err
	}
	if i := slices.Index(m.tags, normalise(reader.sourceTag)); i > 0 {
		m.tags = slices.Insert(slices.Delete(m.tags, i, i+1), 0, normalise(reader.sourceTag))
	}
	for _, language := range options.Languages {
		if m.complete && len(m.tags) > 0 && !slices.ContainsFunc(m.tags, func(tag string) bool { return m.nameOf(tag) == language }) {
			return records.Source{}, records.AsMismatch(fmt.Errorf("%s has no text in %s, only in %s", path, language, strings.Join(m.tags, ", ")))
		}
	}
	return records.Source{Fields: m.fields(), Complete: m.complete || len(options.Languages) > 0, Parts: []func(records.Sink) error{m.read}}, nil
}

// normalise writes a language tag in its usual case, as in en-US and zh-Hant.
func normalise(tag string) string {
	parts := strings.Split(strings.ReplaceAll(strings.ToLower(tag), "_", "-"), "-")
	for i, part := range parts {
		if i > 0 && len(part) == 2 {
			parts[i] = strings.ToUpper(part)
		} else if i > 0 && len(part) == 4 {
			parts[i] = strings.ToUpper(part[:1]) + part[1:]
		}
	}
	return strings.Join(parts, "-")
}

// nameOf returns the column for a normalised tag, or "" to leave it out.
// Unless the user names the languages, a region is kept only where the file has two of one language.
func (m *memory) nameOf(tag string) string {
	best := ""
	for _, wanted := range m.options.Languages {
		if normal := normalise(wanted); (tag == normal || strings.HasPrefix(tag, normal+"-")) && len(wanted) > len(best) {
			best = wanted
		}
	}
	if len(m.options.Languages) > 0 {
		return best
	}
	language, _, hasRegion := strings.Cut(tag, "-")
	if hasRegion && slices.ContainsFunc(m.tags, func(other string) bool { return other != tag && strings.HasPrefix(other, language+"-") }) {
		return tag
	}
	return language
}

// columnName keeps Indonesian from being taken for the rows' ids.
func columnName(language string) string {
	if language == records.ID {
		return "ind"
	}
	return language
}

// fields returns the columns seen so far.
func (m *memory) fields() (fields []corpus.Field) {
	languages := slices.Clone(m.options.Languages)
	for _, tag := range m.tags {
		languages = append(languages, m.nameOf(tag))
	}
	for _, language := range languages {
		if language != "" {
			fields = records.Merge(fields, corpus.Field{Name: columnName(language)})
		}
	}
	for _, prop := range records.Names(m.options.Props) {
		fields = records.Merge(fields, corpus.Field{Name: prop})
	}
	return fields
}

// read delivers a row for each unit, with the line on which it starts. A language that a unit lacks is null.
func (m *memory) read(sink records.Sink) error {
	for _, field := range m.fields() {
		sink.Column(field.Name, corpus.Text)
	}
	reader := &unitReader{sink: sink, props: m.options.Props}
	for _, prop := range records.Names(m.options.Props) {
		reader.propColumns = append(reader.propColumns, sink.Column(prop, corpus.Text))
	}
	columns := map[string]int{}
	reader.column = func(tag []byte) int {
		column, known := columns[string(tag)]
		if known {
			return column
		}
		if len(columns) == maxLanguages {
			reader.fault = "too_many_languages"
			return -1
		}
		column = -1
		if name := m.nameOf(normalise(string(tag))); name != "" {
			column = sink.Column(columnName(name), corpus.Text)
		}
		columns[string(tag)] = column
		return column
	}
	return m.scan(reader)
}

func (m *memory) scan(reader *unitReader) error {
	text, source, err := open(m.path, m.options.Encoding)
	if err != nil {
		return err
	}
	defer text.Close()
	reader.scanner = scanner{source: source, handler: reader, line: 1}
	var fault syntaxError
	if err = reader.run(); errors.As(err, &fault) {
		return fmt.Errorf("%s:%d: %w", m.path, reader.line, fault.error)
	} else if err == nil && !reader.rooted {
		return fmt.Errorf("%s holds no <tmx> element: it is truncated, or not TMX", m.path)
	}
	return err
}

// open uses the encoding that the file declares, unless the user names one. A BOM wins over both.
func open(path, encoding string) (io.Closer, *bufio.Reader, error) {
	text, err := lines.Open(path, encoding)
	if err != nil {
		return nil, nil, err
	}
	source := bufio.NewReaderSize(text, 64<<10)
	head, err := source.Peek(256)
	if err != nil && err != io.EOF {
		return nil, nil, errors.Join(err, text.Close())
	}
	declaration, _, _ := bytes.Cut(head, []byte("?>"))
	attributes, declared := bytes.CutPrefix(bytes.TrimSpace(declaration), []byte("<?xml"))
	name := strings.ToLower(string(attribute(attributes, "encoding")))
	// A declaration that could be read is not in UTF-16 any more, whatever it says.
	if encoding != "" || !declared || name == "" || strings.HasPrefix(name, "utf") || strings.HasSuffix(name, "ascii") {
		return text, source, nil
	}
	if err := errors.Join(lines.CheckEncoding(name), text.Close()); err != nil {
		return nil, nil, fmt.Errorf("%s:1: %w", path, err)
	}
	return open(path, name)
}
