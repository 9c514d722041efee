package bitext

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/corpus/corpus/internal/format/xmlscan"
)

// xliffUnit is what the attributes of a unit and of its parts have said so far.
type xliffUnit struct {
	unit
	// hasSegments is for XLIFF 2, in which each segment has its own source and target.
	hasSegments         bool
	locked              bool
	hasNewNote          bool
	approved, qualifier string
	// confirmations are Trados's states, by segment.
	confirmations map[string]string
	unconfirmed   bool // Trados has given the segment no state
}

// passage is a source or a target, with the places of the segments that are marked in it.
type passage struct {
	xmlscan.Text
	keepsSpace bool
	marks      []mark
	marking    bool
}

type mark struct {
	id         string
	start, end int
}

func (p *passage) reset() {
	p.Reset()
	p.marks = p.marks[:0]
}

func (p *passage) startMark(id string) {
	const longestID = 100
	p.marking = true
	p.marks = append(p.marks[:min(len(p.marks), most)], mark{id: strings.Clone(id[:min(len(id), longestID)]), start: len(p.Bytes())})
}

func (p *passage) endMark() { p.marks[len(p.marks)-1].end, p.marking = len(p.Bytes()), false }

func (p *passage) whole() []byte { return p.part(mark{end: len(p.Bytes())}) }

// part makes each run of white space one space, unless xml:space says that it matters.
func (p *passage) part(m mark) []byte {
	text := p.Bytes()[m.start:m.end]
	if p.keepsSpace {
		return text
	}
	return bytes.Join(bytes.FieldsFunc(text, func(r rune) bool { return r == ' ' || r == '\n' || r == '\t' }), []byte(" "))
}

// deliver gives a unit for each segment, if the source and the target mark the same ones, and otherwise one for the whole.
func (r *xliffReader) deliver() error {
	if r.current.hasNewNote { // The segments of a unit share its notes.
		r.current.note, r.current.hasNewNote = string(r.note.whole()), false
	}
	u := r.current
	for _, p := range []*passage{&r.source, &r.segmented, &r.target} {
		u.tooLarge = u.tooLarge || len(p.Bytes()) > r.limit || len(p.marks) > most
		if p.HasUnknownEntity {
			u.reason = "unknown_entity"
		}
	}
	targets := map[string]mark{}
	for _, m := range r.target.marks {
		targets[m.id] = m
	}
	sources := r.segmented.marks
	matched := 0
	for _, m := range sources {
		if _, ok := targets[m.id]; ok {
			matched++
		}
	}
	if u.tooLarge || matched == 0 || matched != len(r.target.marks) {
		if u.texts = [2][]byte{r.source.whole(), r.target.whole()}; len(u.texts[0]) == 0 {
			u.texts[0] = r.segmented.whole()
		}
		if u.locked && isBlank(u.texts[0]) {
			return nil // Trados keeps a document's structure in such units.
		}
		u.reason = cmp.Or(u.reason, u.verdict())
		return r.visit(&u.unit)
	}
	for _, m := range sources {
		segment := u
		segment.texts = [2][]byte{r.segmented.part(m), r.target.part(targets[m.id])}
		// Trados writes the space in the name of a segment that was split as _x0020_.
		if state, ok := u.confirmations[strings.ReplaceAll(m.id, "_x0020_", " ")]; ok {
			segment.state, segment.unconfirmed = state, state == ""
		}
		segment.reason = cmp.Or(u.reason, segment.verdict())
		if err := r.visit(&segment.unit); err != nil {
			return err
		}
	}
	return nil
}

// memoQDrafts are the values of mq:status for a target that nobody has confirmed.
var memoQDrafts = []string{"PreTranslated", "PartiallyEdited", "AssembledFromFragments", "MachineTranslated", "Rejected"}

// verdict returns the reason that a unit's state gives to reject it, or "".
func (u *xliffUnit) verdict() string {
	isCopy := bytes.Equal(u.texts[0], u.texts[1])
	isNew := slices.Contains([]string{"new", "needs-translation", "initial", "NotStarted"}, u.state)
	isSuggestion := slices.Contains([]string{"fuzzy-match", "mt-suggestion", "tm-suggestion", "leveraged-mt"}, u.qualifier) ||
		strings.HasPrefix(u.qualifier, "rejected-")
	switch {
	case u.locked:
		return notTranslatable
	case u.approved == "yes":
		return ""
	case isCopy && (isNew || u.unconfirmed): // Tools fill a new target with its source.
		return untranslated
	case isNew, strings.HasPrefix(u.state, "needs-"), u.state == "Draft", strings.HasPrefix(u.state, "Rejected"),
		slices.Contains(memoQDrafts, u.state), u.state == "" && (u.approved == "no" || isSuggestion):
		return fuzzy
	}
	return ""
}
