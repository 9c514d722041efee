package bitext

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/corpus/corpus/internal/format/lines"
	"github.com/corpus/corpus/internal/format/xmlscan"
	"github.com/corpus/corpus/internal/row/records"
)

// role is what an open element means for what is inside it.
type role uint8

const (
	outside    role = iota // of any unit
	inUnit                 // trans-unit in XLIFF 1, unit in XLIFF 2
	inUnitPart             // an element that only groups a unit's notes, data or states
	inSegment              // of XLIFF 2
	inText                 // a source or a target, or an element that holds part of its text
	inMark                 // a segment within a text of XLIFF 1
	inNote
	inCode       // a document's own markup, within a text
	inDefinition // the same, kept apart for codes to refer to
	ignored
)

// element is an open element, with what it inherits.
type element struct {
	role
	keepsSpace, locked bool
}

// most bounds what a file can make the reader remember: the marks of a unit, and the codes that are breaks.
const most = 1 << 16

type xliffReader struct {
	xmlscan.Scanner
	limit int
	visit func(*unit) error

	open      []element
	direction direction
	breaks    xmlscan.BreakFinder
	// breakIDs are the codes that stand for a break, by the definitions in Trados's header or a unit's originalData.
	breakIDs     map[string]bool
	definitionID string
	code         []byte

	current                   xliffUnit
	source, segmented, target passage
	note                      passage
	text                      *passage // the one that is open
}

func scanXLIFF(file lines.File, limit int, visit func(*unit) error) error {
	r := &xliffReader{limit: limit, visit: visit, open: []element{{}}, breakIDs: map[string]bool{}}
	r.Handler = r
	return r.Read(file, "XLIFF")
}

func (r *xliffReader) top() element { return r.open[len(r.open)-1] }

func (r *xliffReader) Start(rawName, attributes []byte) error {
	name, next := string(rawName), r.top()
	if len(r.open) == 1 && name != "xliff" {
		return xmlscan.Fault(records.AsMismatch(fmt.Errorf("this is not XLIFF: its root element is <%.40s>", name)))
	}
	if space := xmlscan.Attribute(attributes, "space"); space != nil {
		next.keepsSpace = string(space) == "preserve"
	}
	switch next.role {
	case outside:
		if translate := xmlscan.Attribute(attributes, "translate"); translate != nil {
			next.locked = strings.EqualFold(string(translate), "no")
		}
		next.role = r.startOutside(name, attributes, next.locked)
	case inUnit, inUnitPart, inSegment:
		next.role = r.startInUnit(name, attributes, next)
	case inText, inMark:
		next.role = r.startInline(name, attributes)
	case inDefinition:
		// Trados names a code after the element that it stands for.
		if r.breaks.IsElement(xmlscan.Attribute(attributes, "name"), nil) {
			r.defineBreak()
		}
	default:
		next.role = ignored
	}
	r.open = append(r.open, next)
	return nil
}

func language(attributes []byte, name string) string {
	const longestTag = 100
	if tag := strings.TrimSpace(xmlscan.Value(attributes, name)); len(tag) <= longestTag {
		return strings.ToValidUTF8(tag, "")
	}
	return ""
}

func (r *xliffReader) startOutside(name string, attributes []byte, locked bool) role {
	switch name {
	case "xliff":
		r.direction = direction{language(attributes, "srcLang"), language(attributes, "trgLang")}
	case "file":
		clear(r.breakIDs)
		if stated := (direction{language(attributes, "source-language"), language(attributes, "target-language")}); stated != (direction{}) {
			r.direction = stated
		}
	case "tag":
		r.definitionID, r.code = xmlscan.Value(attributes, "id"), r.code[:0]
		return inDefinition
	case "trans-unit", "unit":
		if xmlscan.Value(attributes, "restype") == "x-gettext-domain-header" {
			return ignored
		}
		if name == "unit" {
			clear(r.breakIDs)
		}
		r.current = xliffUnit{
			unit: unit{
				line: r.Line(), direction: r.direction, id: xmlscan.Value(attributes, "id"),
				context: cmp.Or(xmlscan.Value(attributes, "resname"), xmlscan.Value(attributes, "name")),
			},
			hasSegments: name == "unit", locked: locked, approved: xmlscan.Value(attributes, "approved"),
		}
		if status := xmlscan.Value(attributes, "status"); status == "NotStarted" || slices.Contains(memoQDrafts, status) {
			r.current.state = status
		}
		r.note.reset()
		r.resetTexts()
		return inUnit
	}
	return outside
}

func (r *xliffReader) resetTexts() {
	r.source.reset()
	r.segmented.reset()
	r.target.reset()
}

// startInUnit passes over alt-trans, matches and the like, whose targets are only suggestions.
func (r *xliffReader) startInUnit(name string, attributes []byte, self element) role {
	u := &r.current
	switch name {
	case "segment":
		r.resetTexts()
		u.line, u.state = r.Line(), xmlscan.Value(attributes, "state")
		return inSegment
	case "notes", "originalData", "seg-defs":
		return inUnitPart
	case "data":
		r.definitionID, r.code = xmlscan.Value(attributes, "id"), r.code[:0]
		return inDefinition
	case "seg":
		if u.confirmations == nil {
			u.confirmations = map[string]string{}
		}
		if len(u.confirmations) < most {
			u.confirmations[xmlscan.Value(attributes, "id")] = xmlscan.Value(attributes, "conf")
		}
		return ignored
	case "note":
		r.text, u.hasNewNote = &r.note, true
		r.text.Break()
		return inNote
	case "source":
		r.text, u.direction[0] = &r.source, cmp.Or(u.direction[0], language(attributes, "lang"))
	case "seg-source":
		r.text = &r.segmented
	case "target":
		r.text, u.direction[1] = &r.target, cmp.Or(u.direction[1], language(attributes, "lang"))
		u.state, u.qualifier = cmp.Or(xmlscan.Value(attributes, "state"), u.state), xmlscan.Value(attributes, "state-qualifier")
	default:
		return ignored
	}
	r.text.keepsSpace = self.keepsSpace
	return inText
}

func (r *xliffReader) startInline(name string, attributes []byte) role {
	r.text.Bytes()
	if r.isBreak(name, attributes) {
		r.text.Break()
	}
	switch name {
	case "bpt", "ept", "ph", "it":
		r.code = r.code[:0]
		return inCode
	case "cp":
		r.Text([]byte("&#x"+xmlscan.Value(attributes, "hex")+";"), false)
	case "mrk":
		switch kind := xmlscan.Value(attributes, "mtype"); {
		case kind == "x-sdl-deleted", kind == "x-sdl-feedback-deleted":
			return ignored
		case kind == "seg" && !r.text.marking:
			r.text.startMark(xmlscan.Value(attributes, "mid"))
			return inMark
		}
	}
	return inText
}

func (r *xliffReader) isBreak(name string, attributes []byte) bool {
	reference := xmlscan.Attribute(attributes, "dataRef")
	if name == "x" {
		reference = xmlscan.Attribute(attributes, "id")
	}
	if subtype := string(xmlscan.Attribute(attributes, "subType")); subtype == "xlf:lb" || subtype == "xlf:pb" {
		return true
	}
	for _, key := range [...]string{"equiv-text", "equiv", "disp"} {
		if code := xmlscan.Attribute(attributes, key); len(code) > 0 && r.breaks.IsCode(xmlscan.AppendCode(nil, code)) {
			return true
		}
	}
	return r.breakIDs[string(reference)] || r.breaks.IsElement([]byte(name), attributes)
}

func (r *xliffReader) defineBreak() {
	const longestID = 100
	if len(r.breakIDs) < most && r.definitionID != "" && len(r.definitionID) <= longestID {
		r.breakIDs[r.definitionID] = true
	}
}

func (r *xliffReader) Text(piece []byte, cdata bool) {
	switch r.top().role {
	case inText, inMark, inNote:
		if !r.text.Exceeds(r.limit) {
			r.text.Add(piece, cdata)
		}
	case inCode:
		r.code = xmlscan.AppendCode(r.code, piece)
	case inDefinition:
		// The white space between the parts of Trados's definition is no code.
		if !isBlank(piece) || r.open[len(r.open)-2].role == inUnitPart {
			r.code = xmlscan.AppendCode(r.code, piece)
		}
	}
}

func (r *xliffReader) End() error {
	closed := r.top().role
	r.open = r.open[:len(r.open)-1]
	switch {
	case closed == inText:
		r.text.Bytes()
	case closed == inMark:
		r.text.endMark()
	case closed == inCode && len(r.code) > 0 && r.breaks.IsCode(r.code):
		r.text.Break()
	case closed == inDefinition && len(r.code) > 0 && r.breaks.IsCode(r.code):
		r.defineBreak()
	case closed == inSegment, closed == inUnit && !r.current.hasSegments:
		return r.deliver()
	}
	return nil
}
