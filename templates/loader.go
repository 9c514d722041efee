package templates

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/corpus/corpus/internal/realiser"
	"github.com/corpus/corpus/internal/yamlfile"
)

const mostLayoutsInFile = 200_000

// A loader builds a Set and collects what is wrong with it.
type loader struct {
	*Set
	faults  yamlfile.Findings
	ids     map[string]int // the line of each frame
	layouts int

	modifierKeys map[string]*yaml.Node
	inflections  *realiser.Inflections
}

func build(file string, documents []*yaml.Node) (*Set, error) {
	set := &Set{File: file, categories: map[string]string{}, sealedModifiers: realiser.Seal(realiser.ModifierTable{})}
	l := loader{Set: set, ids: map[string]int{}, modifierKeys: map[string]*yaml.Node{}, inflections: new(realiser.Inflections)}
	if len(documents) == 0 {
		return nil, yamlfile.Findings{{File: file, Line: 1, Column: 1, Message: "the file has no frames"}}
	}
	if len(documents) > 1 {
		l.fail(documents[1], "a frames file holds one document")
	}
	keys := l.fields(documents[0], "a frames file", "categories", "modifiers", "synonyms", "frames")
	for short, name := range yamlfile.Pairs(l.mapping(keys["categories"], "categories")) {
		l.categories[strings.ToLower(short.Value)] = strings.ToLower(l.text(name, "a category"))
	}
	l.readModifiers(keys["modifiers"])
	rows := l.list(keys["synonyms"], "synonyms")
	for _, row := range rows {
		l.readSynonyms(row)
	}
	for i, frame := range l.list(keys["frames"], "frames") {
		if l.readFrame(frame, i+1); l.layouts > mostLayoutsInFile {
			l.fail(frame, "the frames up to this one give more than %d forms, which is the limit", mostLayoutsInFile)
			break
		}
	}
	if len(l.Frames) == 0 && len(l.faults) == 0 {
		l.fail(documents[0], "the file has no frames")
	}
	if err := l.faults.Err(); err != nil {
		return nil, err
	}
	for i, synonyms := range l.synonyms {
		if !synonyms.used {
			l.warn(rows[i], "no frame has any of these synonyms")
		}
	}
	l.checkModifiers()
	return set, nil
}

func (l *loader) fail(node *yaml.Node, format string, args ...any) {
	l.faults = append(l.faults, yamlfile.At(l.File, node, format, args...))
}

func (l *loader) warn(node *yaml.Node, format string, args ...any) {
	l.Warnings = append(l.Warnings, yamlfile.At(l.File, node, format, args...).Error())
}

// mapping returns node, or an empty mapping if it is absent or of another kind.
func (l *loader) mapping(node *yaml.Node, what string) *yaml.Node {
	if node != nil && node.Kind == yaml.MappingNode {
		return node
	}
	if node != nil && !yamlfile.IsNull(node) {
		l.fail(node, "%s must be a mapping of keys to values", what)
	}
	return &yaml.Node{Kind: yaml.MappingNode}
}

// fields returns a mapping's values that are not blank.
func (l *loader) fields(node *yaml.Node, what string, known ...string) map[string]*yaml.Node {
	values := map[string]*yaml.Node{}
	for key, value := range yamlfile.Pairs(l.mapping(node, what)) {
		if name := strings.ToLower(key.Value); !slices.Contains(known, name) {
			l.fail(key, "%s has no key %q%s", what, key.Value, yamlfile.Suggest(key.Value, known))
		} else if !yamlfile.IsNull(value) {
			values[name] = value
		}
	}
	return values
}

func (l *loader) list(node *yaml.Node, what string) []*yaml.Node {
	if node == nil || yamlfile.IsNull(node) {
		return nil
	}
	if node.Kind != yaml.SequenceNode {
		l.fail(node, "%s must be a list", what)
		return nil
	}
	return node.Content
}

func (l *loader) text(node *yaml.Node, what string) string {
	if node == nil {
		return ""
	}
	if node.Kind != yaml.ScalarNode {
		l.fail(node, "%s must be text; put it in quotes", what)
	}
	return strings.TrimSpace(node.Value)
}

func (l *loader) readSynonyms(row *yaml.Node) {
	var names []string
	for _, item := range l.list(row, "a row of synonyms") {
		names = append(names, l.text(item, "a synonym"))
	}
	options, err := parseOptions(names)
	if err != nil {
		l.fail(row, "%v", err)
	} else if len(options) < 2 && row.Kind == yaml.SequenceNode {
		l.fail(row, "a row of synonyms needs at least two")
	}
	l.synonyms = append(l.synonyms, &synonymSet{options: options})
}

func (l *loader) readFrame(at *yaml.Node, ordinal int) {
	before := len(l.faults)
	keys := l.fields(at, "a frame", "id", "bo", "en", "weight", "support", "example")
	source := entry{Bo: l.text(keys["bo"], "bo"), En: l.text(keys["en"], "en"), Weight: 1, Example: keys["example"]}
	source.ID = cmp.Or(l.text(keys["id"], "id"), strconv.Itoa(ordinal))
	if line, taken := l.ids[source.ID]; taken {
		l.fail(at, "the frame at line %d is also called %q", line, source.ID)
	}
	l.ids[source.ID] = at.Line
	if node := keys["weight"]; node != nil {
		var err error
		if source.Weight, err = strconv.ParseFloat(node.Value, 64); err != nil || !(source.Weight >= 0) || math.IsInf(source.Weight, 0) {
			l.fail(node, "weight must be a number that is not negative, such as 2 or 0.5")
		}
	}
	if node := keys["support"]; node != nil && (node.Decode(&source.Support) != nil || source.Support < 0) {
		l.fail(node, "support must be a count")
	}
	if len(l.faults) > before {
		return
	}
	if source.Bo == "" || source.En == "" {
		l.fail(at, "frame %q needs both bo and en", source.ID)
		return
	}
	frame := &Frame{ID: source.ID, Weight: source.Weight, Line: at.Line, Column: at.Column, source: source}
	if d := l.draft(source, keys["bo"], keys["en"]); d != nil {
		shapes, err := d.shapes(l.inflections)
		if frame.sealedShapes = realiser.Seal(shapes); err != nil {
			l.fail(at, "frame %q: %v", frame.ID, err)
		}
	}
	for _, shape := range realiser.ShapesOf(frame) {
		l.layouts += len(shape.Orders)
	}
	l.Frames = append(l.Frames, frame)
}

// draft parses a frame's two sides and checks that they match. It returns nil if they do not.
func (l *loader) draft(source entry, boAt, enAt *yaml.Node) *draft {
	before := len(l.faults)
	fail := func(at *yaml.Node, err error) {
		if err != nil {
			l.fail(at, "frame %q: %v", source.ID, err)
		}
	}
	var d draft
	var err error
	slots := map[string]*slot{}
	d.bo, err = parseSide(source.Bo, slots)
	fail(boAt, err)
	d.en, err = parseSide(source.En, slots)
	if fail(enAt, err); len(l.faults) > before {
		return nil
	}
	inTibetan, inEnglish := slotsOf(d.bo), slotsOf(d.en)
	if label, found := missing(inTibetan, inEnglish); found {
		fail(enAt, fmt.Errorf("[%s] is in bo but not in en", label))
	}
	if label, found := missing(inEnglish, inTibetan); found {
		fail(boAt, fmt.Errorf("[%s] is in en but not in bo", label))
	}
	for _, s := range slots {
		s.category, s.least, s.most = l.categoryOf(s.label), max(s.least, 1), max(s.most, 1)
	}
	speller := speller{synonyms: l.synonyms, warn: func(format string, args ...any) {
		l.warn(boAt, "frame %q: %s", source.ID, fmt.Sprintf(format, args...))
	}}
	d.bo, err = speller.spell(d.bo)
	if fail(boAt, err); len(l.faults) == before {
		fail(enAt, d.pairParts())
	}
	if len(l.faults) > before {
		return nil
	}
	return &d
}

// categoryOf returns the category that a label names: what follows an underscore, through the table of short names.
func (s *Set) categoryOf(label string) string {
	_, name, _ := strings.Cut(strings.ToLower(label), "_")
	for short := name; short != ""; _, short, _ = strings.Cut(short, "_") {
		if category, ok := s.categories[short]; ok {
			return category
		}
	}
	return name
}
