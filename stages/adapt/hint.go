package adapt

import (
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"math/rand/v2"
	"slices"
	"sync"

	"github.com/corpus/corpus/align"
	"github.com/corpus/corpus/internal/lang/grammar"
	"github.com/corpus/corpus/internal/synth/hint"
	"github.com/corpus/corpus/pipeline"
	"github.com/corpus/corpus/stages/internal/common"
)

type hintOptions struct {
	pairOptions
	Share     float64         `yaml:"share" min:"0" max:"1" help:"The share of train rows that get hints, where they have a term or a sure word link."`
	PerRow    int             `yaml:"per_row" min:"1" help:"The most hints from word links in a train row."`
	Terms     pipeline.Inputs `yaml:"terms" help:"A glossary, or several. A train row's terms get hints where its target has their translation, and those of other rows always."`
	TrainOnly bool            `yaml:"train_only" help:"Use the glossary in train alone, so that new text gets hints only from corpus encode --terms."`
	alignerOptions
	common.TermTableOptions
}

func hintStage() pipeline.Spec {
	return pipeline.NewStage(pipeline.Doc{
		Name: "hint",
		Summary: "Writes the wanted translation beside words of the source, as `<t> Fieber <m> fever </t>`: from word links in train, " +
			"and from a glossary. Later stages keep the three marks whole.",
		Example: "{source: de, target: en}",
	}, hintOptions{Share: 0.3, PerRow: 3, alignerOptions: alignerOptions{Sample: defaultSample}}, hintOptions.build)
}

// hinting is the options with what they name.
type hinting struct {
	hintOptions
	languages [2]grammar.Language
	glossary  *hint.Glossary // nil if there is none
	random    pipeline.Random
}

func (o hintOptions) build(setup *pipeline.Setup) (pipeline.Stage, error) {
	codes, err := o.languages(setup)
	if err = errors.Join(err, o.check(setup)); err != nil {
		return nil, err
	}
	source := string(o.Source)
	setup.Add(source, pipeline.Text, source)
	o.Terms = slices.DeleteFunc(slices.Clone(o.Terms), func(path pipeline.Input) bool { return path == "" })
	if o.Share == 0 && (len(o.Terms) == 0 || o.TrainOnly) {
		unchanged := common.Rewriting(nil, nil)
		return pipeline.Map{Start: unchanged, Undo: unchanged}, nil
	}
	setup.Describe(source, func(m *pipeline.Metadata) { m.Hints = true })
	h := &hinting{hintOptions: o, languages: [2]grammar.Language{grammar.For(codes[0]), grammar.For(codes[1])}, random: setup.Random()}
	if given := setup.TermsForNewText(); len(given) > 0 {
		o.Terms, o.TermTableOptions = given, o.forOtherFiles(o.Terms)
		h.TrainOnly = false
	} else if o.TrainOnly && setup.Replays() {
		o.Terms = nil
	}
	if len(o.Terms) > 0 {
		table, err := o.LoadTerms(o.Terms, setup, codes[:]...)
		if err != nil {
			return nil, err
		}
		h.glossary = hint.NewGlossary(table)
	}
	// corpus apply with a glossary reads the source alone, and new text needs no word links.
	if o.Share == 0 || setup.Replays() || !setup.PlansRun() && h.glossary != nil {
		return h.stage(nil), nil
	}
	setup.Require("target", o.Target)
	return pipeline.Learn{
		Counts:   fmt.Sprintf("%q %d", o.columns(), o.Sample),
		Ignores:  []string{"share", "per_row", "terms"},
		NewTally: func() pipeline.Tally { return o.newTally(o.columns()) },
		Fit:      h.fit,
		Load:     h.load,
	}, nil
}

// forOtherFiles drops the options that describe the stage's own glossary, if it has one.
func (o hintOptions) forOtherFiles(own pipeline.Inputs) common.TermTableOptions {
	if len(own) > 0 {
		return common.TermTableOptions{}
	}
	return o.TermTableOptions
}

// fit writes the counts of the words, and then the aligner.
func (h *hinting) fit(ctx context.Context, job *pipeline.Job, tallies iter.Seq2[io.Reader, error], model io.Writer) error {
	pairs, _, err := h.sampled(h.columns(), tallies)
	if err != nil {
		return err
	}
	counts := make(hint.Counts, hint.CountsSize)
	for _, pair := range pairs {
		counts.Add(pair.Texts[0])
		counts.Add(pair.Texts[1])
	}
	aligner, err := h.aligner(ctx, job, pairs)
	if err != nil {
		return err
	}
	file, err := aligner.MarshalBinary()
	if err == nil {
		_, err = model.Write(append(counts, file...))
	}
	return err
}

func (h *hinting) load(model []byte) (pipeline.Map, error) {
	aligner, err := align.Load(model[hint.CountsSize:])
	return h.stage(func() *hint.Chooser { return hint.NewChooser(aligner, h.languages, model[:hint.CountsSize]) }), err
}

// stage takes nil if no row gets hints from its links.
func (h *hinting) stage(newChooser func() *hint.Chooser) pipeline.Map {
	return pipeline.Map{
		Start: func() (pipeline.Process, error) {
			w := &hintWriter{hinting: h}
			if newChooser != nil {
				w.chooser = sync.OnceValue(newChooser)
			}
			if h.glossary != nil {
				w.glossary = h.glossary.Clone()
			}
			return w.process, nil
		},
		Undo: common.Rewriting(pipeline.Columns{string(h.Source)}, func(string) common.Rewriter { return hint.AppendRemoved }),
	}
}

type hintWriter struct {
	*hinting
	chooser  func() *hint.Chooser
	glossary *hint.Glossary
	bits     rand.PCG
}

func (w *hintWriter) process(_ context.Context, batch *pipeline.Batch) error {
	source, hinted := batch.Column(string(w.Source)), 0
	batch.Fill(string(w.Source), func(out *pipeline.Column, row int) {
		if source.IsNull(row) {
			out.AppendNull()
			return
		}
		hints := w.hintsOf(batch, row, source.Cell(row))
		hinted += min(len(hints), 1)
		out.Data = hint.Append(out.Data, source.Cell(row), hints)
		out.EndCell()
	})
	batch.Count("hints", batch.Split()+" rows", int64(hinted))
	return nil
}

// hintsOf never looks at a held-out row's target, which would give the answer away.
func (w *hintWriter) hintsOf(batch *pipeline.Batch, row int, source []byte) []hint.Hint {
	if batch.Split() != pipeline.Train || !batch.Has(w.Target) || batch.Column(w.Target).IsNull(row) {
		if w.glossary == nil || w.TrainOnly {
			return nil
		}
		return w.glossary.Find(source)
	}
	w.bits.Seed(w.random.Of(batch.IDs()[row]), 0)
	random := rand.New(&w.bits)
	if w.chooser == nil || random.Float64() >= w.Share {
		return nil
	}
	texts := [2][]byte{source, batch.Column(w.Target).Cell(row)}
	hints := w.chooser().Choose(texts, w.PerRow, random)
	if w.glossary == nil {
		return hints
	}
	// New text has a hint on each of its terms, so a model must have seen rows with as many.
	return w.glossary.Join(texts, hints)
}
