package report

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/corpus/corpus/internal/quality"
	"github.com/corpus/corpus/internal/tagger"
	"github.com/corpus/corpus/pipeline"
	"github.com/corpus/corpus/sspa"
	"github.com/corpus/corpus/templates"
	"github.com/corpus/corpus/terminology"
	"github.com/corpus/corpus/tibetan"
)

// The components that make Tibetan–English rows.
const generatorName, prealignName = "sspa", "prealign"

const shownSynthetic = 8

// synthetic is the quality of the rows that one kind of component made.
type synthetic struct {
	Maker, Basis, Notice string
	// Real names the held-out rows in the table's second column, if there are any.
	Real             string
	Measures         []measure
	Faults           []bar
	Terms, Frames    []bar
	Examples, Faulty []example
	// Gaps says why a measure is missing.
	Gaps []string
}

// heldOut is the run's test rows or, if it has none, its other held-out rows.
type heldOut struct {
	name string
	rows rows
}

func findHeldOut(flows []*samples) heldOut {
	for _, wanted := range []func(*row) bool{
		func(r *row) bool { return r.split == "test" },
		func(r *row) bool { return r.split != pipeline.Train },
	} {
		for _, s := range flows {
			for _, sample := range []rows{s.read, s.written} {
				if found := sample.where(func(r *row) bool { return wanted(r) && tibetanOf(r) != "" && !isSynthetic(r) }); len(found) > 0 {
					return heldOut{found[0].split, found.of(found[0].split)}
				}
			}
		}
	}
	return heldOut{}
}

func madeBy(r *row, maker string) bool {
	return strings.HasPrefix(r.origin, maker+":") || r.text("origin") == maker
}

func isSynthetic(r *row) bool { return madeBy(r, generatorName) || madeBy(r, prealignName) }

// tibetanOf finds a row's Tibetan, whatever its column is called.
func tibetanOf(r *row) string {
	if text, has := r.cell("bo"); has {
		return text
	}
	if i := slices.IndexFunc(r.cells, func(c cell) bool { return languageOf(c.column, clip(c.text, 100)) == "bo" }); i >= 0 {
		return r.cells[i].text
	}
	return ""
}

// pairsOf undoes subwords and word segmentation, which the tagger has never seen.
func pairsOf(sample rows, english string) []quality.Row {
	pairs := make([]quality.Row, len(sample))
	var scan tagger.Scan
	for i, r := range sample {
		pair := quality.Row{Tibetan: strings.ReplaceAll(tibetanOf(r), "@@ ", ""), English: strings.ReplaceAll(r.text(english), "@@ ", ""), Frame: r.text("frame")}
		if strings.Count(pair.Tibetan, tibetan.Tsek+" ") > 1 {
			pair.Tibetan = string(scan.AppendUnspaced(nil, []byte(pair.Tibetan)))
		}
		if json.Unmarshal([]byte(r.text("terms")), &pair.Terms) != nil {
			pair.Terms = nil
		}
		pairs[i] = pair
	}
	return pairs
}

func syntheticOf(record pipeline.FlowRecord, s *samples, held func() heldOut, paths shortener) []*synthetic {
	var all []*synthetic
	for _, maker := range []string{generatorName, prealignName} {
		makers := slices.DeleteFunc(slices.Clone(record.Components), func(c pipeline.ComponentRecord) bool { return c.Name != maker })
		made := s.written.where(func(r *row) bool { return len(makers) > 0 && madeBy(r, maker) && tibetanOf(r) != "" })
		if len(made) == 0 {
			continue
		}
		english := cmp.Or(optionText(makers[0].Options["target"]), "en")
		view := &synthetic{Maker: maker, Notice: sspa.Notice, Basis: "a sample of " + plural(int64(len(made)), "row")}
		if int64(len(s.written)) == record.Written {
			view.Basis = "all " + plural(int64(len(made)), "row")
		}
		setting, referenceName, problems := settingOf(makers, s)
		for _, err := range problems {
			view.Gaps = append(view.Gaps, clip(paths.within(err.Error()), 300))
		}
		setting.HeldOut = pairsOf(held().rows, english)
		pairs := pairsOf(made, english)
		view.tabulate(quality.Measure(pairs, setting), setting, paths.within(referenceName), held().name)
		view.illustrate(made, pairs, setting.Terms)
		all = append(all, view)
	}
	return all
}

// settingOf reads the files that the makers' options name. Without a reference, the flow's real train rows serve as one.
func settingOf(makers []pipeline.ComponentRecord, s *samples) (setting quality.Setting, referenceName string, problems []error) {
	options := makers[0].Options
	tableOptions := terminology.Options{Sheet: optionText(options["term_sheet"]), Encoding: optionText(options["term_encoding"]), Columns: map[string]string{}}
	columns, _ := options["term_columns"].(map[string]any)
	for role, name := range columns {
		tableOptions.Columns[role] = optionText(name)
	}
	var tables []string
	for _, maker := range makers {
		tables = append(tables, optionValues(maker.Options["terms"])...)
		frames, err := framesOf(maker)
		setting.Frames, problems = append(setting.Frames, frames...), append(problems, err)
	}
	setting.Frames = distinct(setting.Frames)
	terms, err := terminology.LoadAll(distinct(tables), tableOptions)
	if problems = append(problems, err); err == nil {
		setting.Terms = terms
	}
	if referenceName = optionText(options["reference"]); referenceName != "" {
		setting.Reference, err = quality.ReadReference(referenceName, optionText(options["reference_column"]))
		problems = append(problems, err)
	} else {
		referenceName = "this flow’s real rows"
		for _, pair := range pairsOf(s.read.where(func(r *row) bool { return r.split == pipeline.Train && !isSynthetic(r) && tibetanOf(r) != "" }), "") {
			setting.Reference = append(setting.Reference, pair.Tibetan)
		}
	}
	return setting, referenceName, slices.DeleteFunc(problems, func(err error) bool { return err == nil })
}

func framesOf(maker pipeline.ComponentRecord) ([]string, error) {
	path := optionText(maker.Options["frames"])
	if path == "" {
		return nil, nil
	}
	set, err := templates.Load(path)
	if err != nil {
		return nil, err
	}
	var ids []string
	for _, frame := range set.Frames {
		if !slices.Contains(optionValues(maker.Options["leave_out"]), frame.ID) {
			ids = append(ids, frame.ID)
		}
	}
	return ids, nil
}

func distinct(names []string) []string {
	seen := map[string]bool{}
	return slices.DeleteFunc(names, func(name string) (repeated bool) {
		repeated, seen[name] = seen[name], true
		return repeated
	})
}

// illustrate shows rows of as many frames as there is room for, with their terms and particles marked.
func (s *synthetic) illustrate(made rows, pairs []quality.Row, terms *terminology.Table) {
	var chosen []int
	framesShown := map[string]bool{}
	for i, pair := range pairs {
		if pair.Frame != "" && !framesShown[pair.Frame] {
			framesShown[pair.Frame], chosen = true, append(chosen, i)
		}
	}
	for n := range shownSynthetic {
		if i := n * len(pairs) / shownSynthetic; !slices.Contains(chosen, i) {
			chosen = append(chosen, i)
		}
	}
	parser, findEnglish := quality.NewParser(terms), func([]terminology.Match, []byte) []terminology.Match { return nil }
	if terms != nil {
		findEnglish = terms.Matcher("en").Find
	}
	for _, i := range chosen[:min(len(chosen), shownSynthetic)] {
		bo, en := clip(pairs[i].Tibetan, 2*shownCharacters), clip(pairs[i].English, 2*shownCharacters)
		var englishMarks []mark
		for _, match := range findEnglish(nil, []byte(en)) {
			englishMarks = append(englishMarks, mark{match.Start, match.End, "term"})
		}
		caption := slices.DeleteFunc([]string{made[i].place(), clip(pairs[i].Frame, 60)}, func(part string) bool { return part == "" })
		s.Examples = append(s.Examples, example{strings.Join(caption, " · "),
			[]text{newText("bo", "", bo, tibetanMarks(parser, bo)...), newText("en", "", en, englishMarks...)}})
	}
}

func tibetanMarks(parser *quality.Parser, sentence string) []mark {
	var marks []mark
	words, terms := parser.Parse(sentence)
	for _, term := range terms {
		marks = append(marks, mark{term.Start, term.End, "term"})
	}
	for _, word := range words {
		if (tagger.Token{Tag: word.Tag}).IsParticle() {
			marks = append(marks, mark{word.Start, word.Start + len(strings.TrimSuffix(sentence[word.Start:word.End], tibetan.Tsek)), "particle"})
		}
	}
	slices.SortStableFunc(marks, func(a, b mark) int { return a.start - b.start })
	return marks
}
