package tmx

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/corpus/corpus/internal/records"
)

// role is what an open element means for the text inside it.
type role uint8

const (
	outside role = iota // of any unit
	inUnit
	inVariant
	inCell // a seg or a wanted prop, or an element within one that holds real text
	ignored
)

// widestEntity is the most bytes of XML for one byte of text, as in &quot;.
const widestEntity = 6

// unitReader gathers the cells of each translation unit.
type unitReader struct {
	scanner
	sink   records.Sink
	props  []string
	column func(languageTag []byte) int // in the sink, or -1 to leave the language out
	// propColumns has the sink's column for each of props.
	propColumns []int
	sourceTag   string

	roles     []role
	unitLine  int64
	filled    []int // the columns that the unit has set
	target    int   // the column of the open variant or prop
	raw, cell []byte
	fault     string // the reason to reject the unit
	tooLarge  []byte // the beginning of a cell past the limit
}

func (r *unitReader) role() role {
	if len(r.roles) == 0 {
		return outside
	}
	return r.roles[len(r.roles)-1]
}

func (r *unitReader) start(name, attributes []byte) error {
	if len(r.roles) == 0 && string(name) != "tmx" {
		return syntaxError{records.AsMismatch(fmt.Errorf("this is not TMX: its root element is <%.40s>", name))}
	}
	next := ignored
	switch role := r.role(); {
	case role == outside && string(name) == "tu":
		next = inUnit
		r.startUnit(attributes)
	case role == outside:
		if next = outside; string(name) == "header" {
			r.sourceTag = string(attribute(attributes, "srclang"))
		}
	case role == inUnit && string(name) == "tuv":
		tag := bytes.TrimSpace(attribute(attributes, "lang"))
		if len(tag) == 0 {
			r.fault = "no_language"
		} else if r.target = r.column(tag); r.target >= 0 {
			next = inVariant
		}
	case role == inUnit && string(name) == "prop":
		kind := attribute(attributes, "type")
		if i := slices.IndexFunc(r.props, func(prop string) bool {
			return prop == string(kind) || prop == string(bytes.TrimPrefix(kind, []byte(propPrefix)))
		}); i >= 0 {
			next, r.target = inCell, r.propColumns[i]
		}
	case role == inVariant && string(name) == "seg":
		next = inCell
	case role == inCell:
		if r.decode(); !isMarkup(name) {
			next = inCell
		}
	}
	r.roles = append(r.roles, next)
	return nil
}

// isMarkup knows the elements that hold a document's own codes, or a note, and no part of the sentence.
func isMarkup(name []byte) bool {
	switch string(name) {
	case "bpt", "ept", "ph", "it", "ut", "note":
		return true
	}
	return false
}

func (r *unitReader) startUnit(attributes []byte) {
	r.unitLine, r.filled, r.fault, r.tooLarge = r.line, r.filled[:0], "", r.tooLarge[:0]
	for i, prop := range r.props {
		if value := attribute(attributes, prop); value != nil {
			r.raw, r.target = append(r.raw, value...), r.propColumns[i]
			r.endCell()
		}
	}
}

func (r *unitReader) text(piece []byte, cdata bool) {
	if r.role() != inCell || len(r.tooLarge) > 0 {
		return
	}
	if cdata {
		r.decode()
		r.cell = appendWithLF(r.cell, piece)
	} else {
		r.raw = append(r.raw, piece...)
	}
	if len(r.cell)+len(r.raw)/widestEntity > r.sink.MaxCell() {
		r.decode()
		r.giveUp()
	}
}

func (r *unitReader) giveUp() {
	const excerpt = 200
	r.tooLarge = append(r.tooLarge, r.cell[:min(len(r.cell), excerpt)]...)
}

func (r *unitReader) decode() {
	var known bool
	if r.cell, known = appendDecoded(r.cell, r.raw); !known {
		r.fault = "unknown_entity"
	}
	r.raw = r.raw[:0]
}

func (r *unitReader) end() error {
	closed := r.role()
	r.roles = r.roles[:len(r.roles)-1]
	switch {
	case closed == inCell && r.role() != inCell:
		r.endCell()
	case closed != inUnit:
	case len(r.tooLarge) > 0:
		return r.sink.RejectTooLarge(r.unitLine, r.tooLarge)
	case r.fault != "":
		r.sink.Warn("translation units were rejected as "+r.fault, 1)
		return r.sink.Reject(r.unitLine, r.fault, nil)
	default:
		return r.sink.End(r.unitLine)
	}
	return nil
}

func (r *unitReader) endCell() {
	switch r.decode(); {
	case len(r.tooLarge) > 0:
	case len(r.cell) > r.sink.MaxCell():
		r.giveUp()
	case slices.Contains(r.filled, r.target):
		r.sink.Warn("a unit has one language or prop twice, and only the first was read", 1)
	default:
		r.filled = append(r.filled, r.target)
		r.sink.Set(r.target, r.cell)
	}
	r.cell = r.cell[:0]
}
