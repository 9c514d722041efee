// Package bitext reads the bilingual files that translators work in: XLIFF 1 and 2, SDLXLIFF and gettext's PO.
package bitext

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/corpus/corpus"
	"github.com/corpus/corpus/internal/format/lines"
	"github.com/corpus/corpus/internal/row/langcolumn"
	"github.com/corpus/corpus/internal/row/records"
)

// Options is what the user says of some files.
type Options struct {
	// Languages are the columns to read. A language without a region takes any region.
	Languages []string
	// Source and Target take the place of the languages that the files state.
	Source, Target string
	// KeepFuzzy reads the translations that are marked as drafts or as needing review.
	KeepFuzzy bool
	// Props are those of PropNames to read as columns.
	Props []string
}

// PropNames are what a unit can tell beside its texts.
var PropNames = []string{"id", "context", "note", "state"}

// Reasons for which a sound unit gives no pair.
const (
	untranslated    = "untranslated"
	fuzzy           = "fuzzy"
	obsolete        = "obsolete"
	notTranslatable = "not_translatable"
	noText          = "no_text"
	otherLanguage   = "other_language"
)

// IsLeftOut reports whether a reason for rejecting a unit is no fault of its file.
func IsLeftOut(reason string) bool {
	return slices.Contains([]string{untranslated, fuzzy, obsolete, notTranslatable, noText, otherLanguage}, reason)
}

// direction is the tags of a source and a target language, or "" for one that is not stated.
type direction [2]string

// unit is a source text and its translation. Its bytes last until the next.
type unit struct {
	line      int64
	direction direction
	texts     [2][]byte
	reason    string // to reject it, or ""
	tooLarge  bool

	id, context, note, state string
}

// scan gives a file's units to visit. It holds no text much longer than limit.
type scan func(file lines.File, limit int, visit func(*unit) error) error

// Reader reads files of one format. It must survey them all before it opens any, so that a language has one column in all.
type Reader struct {
	options Options
	scan    scan
	// peek is the number of units that a survey reads.
	peek int

	counts     langcolumn.Counts
	directions []direction
	surveys    map[string]survey // by path
	digest     uint64            // of each file's directions
}

type survey struct {
	directions []direction
	complete   bool
	err        error
}

// XLIFF returns a reader of XLIFF 1.1, 1.2 and 2, and of the dialect that Trados writes.
func XLIFF(options Options) *Reader { return &Reader{options: options, scan: scanXLIFF, peek: 1000} }

// PO returns a reader of gettext's catalogues.
func PO(options Options) *Reader { return &Reader{options: options, scan: scanPO, peek: 1} }

var errEnough = errors.New("enough units")

// Survey finds the languages of a file's first units.
func (r *Reader) Survey(file lines.File) {
	var s survey
	units := 0
	s.err = r.scan(file, lines.DefaultLimit, func(u *unit) error {
		if d := r.complete(u.direction); !slices.Contains(s.directions, d) {
			s.directions = append(s.directions, d)
		}
		if units++; units == r.peek {
			return errEnough
		}
		return nil
	})
	// One unit shows the languages of a format that states them once.
	s.complete = s.err == nil || s.err == errEnough && (r.peek == 1 || len(r.options.Languages) > 0)
	if s.err == errEnough {
		s.err = nil
	}
	for _, d := range s.directions {
		if !slices.Contains(r.directions, d) {
			r.directions = append(r.directions, d)
			r.counts.AddUnit(d.tags())
		}
	}
	if r.surveys == nil {
		r.surveys = map[string]survey{}
	}
	r.surveys[file.Path], r.digest = s, xxh3.HashStringSeed(fmt.Sprint(s.directions), r.digest)
}

// Directions returns a digest of the languages that the surveys have found, file by file.
func (r *Reader) Directions() string { return fmt.Sprintf("%016x", r.digest) }

func (d direction) tags() (tags []langcolumn.Tag) {
	for _, language := range d {
		if language != "" {
			tags = append(tags, langcolumn.Parse(language))
		}
	}
	return tags
}

// complete applies the options to what a file states. Of two languages to read, a side that states none has the one that is left.
func (r *Reader) complete(stated direction) direction {
	d, wanted := direction{cmp.Or(r.options.Source, stated[0]), cmp.Or(r.options.Target, stated[1])}, r.options.Languages
	if len(wanted) != 2 {
		return d
	}
	if d == (direction{}) {
		return direction(wanted)
	}
	if lacking := slices.Index(d[:], ""); lacking >= 0 {
		column := langcolumn.Among(wanted, langcolumn.Parse(d[1-lacking])).Column
		if taken := slices.IndexFunc(wanted, func(name string) bool { return langcolumn.Name(name) == column }); taken >= 0 {
			d[lacking] = wanted[1-taken]
		}
	}
	return d
}

// columns returns the column of each side, or two empty names if the units are not in the languages to read.
func (r *Reader) columns(d direction) (names [2]string) {
	wanted := r.options.Languages
	var routes [2]langcolumn.Route
	for side, language := range d {
		switch {
		case language != "" && len(wanted) > 0:
			routes[side] = langcolumn.Among(wanted, langcolumn.Parse(language))
		case language != "":
			routes[side] = r.counts.Route(langcolumn.Parse(language))
		case len(wanted) == 0:
			routes[side].Column = [...]string{"source", "target"}[side]
		}
		names[side] = routes[side].Column
	}
	if names[0] == names[1] { // as from en-US to en-GB
		if names[1] = routes[1].Extra; names[1] == names[0] && len(wanted) == 0 {
			names[1] = "target"
		}
	}
	if len(wanted) > 1 && slices.Contains(names[:], "") {
		return [2]string{}
	}
	return names
}

// Open returns the rows of a file that has been surveyed.
func (r *Reader) Open(file lines.File) (records.Source, error) {
	s := r.surveys[file.Path]
	if s.err != nil {
		return records.Source{}, s.err
	}
	read := func(sink records.Sink) error { return r.read(file, sink) }
	source := records.Source{Complete: s.complete, Parts: []func(records.Sink) error{read}}
	for _, name := range r.columnNames(s) {
		source.Fields = records.Merge(source.Fields, corpus.Field{Name: name})
	}
	return source, r.checkLanguages(file.Path)
}

func (r *Reader) columnNames(s survey) (names []string) {
	for _, language := range r.options.Languages {
		names = append(names, langcolumn.Name(language))
	}
	for _, d := range s.directions {
		columns := r.columns(d)
		names = append(names, slices.DeleteFunc(columns[:], func(name string) bool { return name == "" })...)
	}
	return append(names, records.Names(r.options.Props)...)
}

// checkLanguages refuses files of which none has the languages to read.
func (r *Reader) checkLanguages(path string) error {
	if len(r.directions) == 0 || slices.ContainsFunc(r.directions, func(d direction) bool { return r.columns(d) != [2]string{} }) {
		return nil
	}
	var found []string
	for _, d := range r.directions {
		found = append(found, cmp.Or(d[0], "an unstated language")+" to "+cmp.Or(d[1], "an unstated language"))
	}
	if len(r.surveys) > 1 {
		path += ", like the other files,"
	}
	return records.AsMismatch(
		fmt.Errorf("%s has no units in %s, only from %.200s; if that is wrong, set source_language or target_language",
			path, strings.Join(r.options.Languages, " and "), strings.Join(found, ", ")),
	)
}

func (r *Reader) read(file lines.File, sink records.Sink) error {
	for _, name := range r.columnNames(r.surveys[file.Path]) {
		sink.Column(name, corpus.Text)
	}
	propColumns := records.Names(r.options.Props)
	namesOf := map[direction][2]string{}
	return r.scan(file, sink.MaxCell(), func(u *unit) error {
		names, known := namesOf[u.direction]
		if !known {
			// Each can bring a column, which costs space in every row.
			if len(namesOf) == langcolumn.MaxTags {
				return fmt.Errorf("%s:%d: the file has more than the limit of %d pairs of languages", file.Path, u.line, langcolumn.MaxTags)
			}
			names = r.columns(r.complete(u.direction))
			namesOf[u.direction] = names
		}
		if names == [2]string{} {
			return sink.Reject(u.line, otherLanguage, nil)
		}
		if u.tooLarge {
			return sink.RejectTooLarge(u.line, u.texts[0])
		}
		for side, name := range names {
			if name != "" && len(u.texts[side]) > 0 {
				sink.Set(sink.Column(name, corpus.Text), u.texts[side])
			}
		}
		for i, prop := range r.options.Props {
			if value := [...]string{u.id, u.context, u.note, u.state}[slices.Index(PropNames, prop)]; value != "" {
				sink.Set(sink.Column(propColumns[i], corpus.Text), []byte(value))
			}
		}
		reason := r.judge(u)
		if reason == "" {
			return sink.End(u.line)
		}
		if reason == fuzzy {
			sink.Warn("translations that are marked as fuzzy or as drafts were rejected; `keep_fuzzy: true` reads them", 1)
		} else if !IsLeftOut(reason) {
			sink.Warn("translation units were rejected as "+reason, 1)
		}
		return sink.Reject(u.line, reason, nil)
	})
}

func isBlank(text []byte) bool { return len(bytes.TrimSpace(text)) == 0 }

// judge returns the reason to reject a unit, or "".
func (r *Reader) judge(u *unit) string {
	switch {
	case u.reason != "" && u.reason != fuzzy:
		return u.reason
	case isBlank(u.texts[0]):
		return noText
	case isBlank(u.texts[1]):
		return untranslated
	case r.options.KeepFuzzy:
		return ""
	}
	return u.reason
}
