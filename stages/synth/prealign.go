package synth

import (
	"cmp"
	"strconv"

	"github.com/corpus/corpus/internal/lang/grammar"
	"github.com/corpus/corpus/internal/lang/tagger"
	"github.com/corpus/corpus/internal/row/cells"
	"github.com/corpus/corpus/internal/synth/quality"
	"github.com/corpus/corpus/pipeline"
	"github.com/corpus/corpus/sspa"
	"github.com/corpus/corpus/stages/internal/common"
)

type prealignOptions struct {
	Terms pipeline.Input `yaml:"terms" required:"true" help:"The term table. A term gives way only to one of its own category."`
	common.TermTableOptions
	Reference       pipeline.Input `yaml:"reference" required:"true" help:"Source sentences of the domain: the train rows of a JSONL file, or a TSV or text file."`
	ReferenceColumn string         `yaml:"reference_column" help:"The reference's column, if its file names them. By default it is the source language."`
	criticOptions
	pairColumns
	MaxSwaps int      `yaml:"max_swaps" min:"1" help:"The most terms to swap in a pair, ε."`
	Steps    int      `yaml:"steps" min:"1" help:"The gradient steps for a pair."`
	Scales   []int    `yaml:"scales" min:"1" help:"The pooling widths of the semantic loss, in words."`
	Anywhere bool     `yaml:"anywhere" unrecorded:"true" help:"Swap any term for any of its category, whatever the train rows' word links and phrases show."`
	Without  []string `yaml:"without" choices:"syntactic,semantic,adaptive,guidance" help:"Ablations: drop either loss, fix λ at 1, or swap at random."`
}

func prealignStage() pipeline.Spec {
	defaults := sspa.DefaultPrealignOptions()
	return pipeline.NewStage(pipeline.Doc{
		Name: "prealign",
		Summary: "Adds a copy of each pair in which swapping terms, on both sides, brings the source closer to a domain reference. " +
			"The copy has the origin prealign, its swaps, and the alignment loss as align_before and align_after. What it says is made up.",
		Example: "{terms: terms.csv, reference: domain.jsonl, critic: critic.safetensors}",
		Version: 2,
	}, prealignOptions{pairColumns: tibetanToEnglish(),
		MaxSwaps: defaults.MaxSwaps, Steps: defaults.Steps, Scales: defaults.Scales,
	}, prealignOptions.build)
}

func (o prealignOptions) settings() sspa.PrealignOptions {
	return sspa.PrealignOptions{MaxSwaps: o.MaxSwaps, Steps: o.Steps, Scales: o.Scales, Without: o.Without}
}

func (o prealignOptions) Validate() error { return o.settings().Validate() }

func (o prealignOptions) build(setup *pipeline.Setup) (pipeline.Stage, error) {
	o.require(setup)
	setup.Add("origin", pipeline.Text)
	setup.Add("swaps", pipeline.Texts)
	setup.Add("align_before", pipeline.Float)
	setup.Add("align_after", pipeline.Float)
	setup.DependsOn(tagger.Signature())
	languages := []string{grammar.CodeOr(string(o.Source), "bo"), grammar.CodeOr(string(o.Target), "en")}
	terms, err := o.LoadTerms(pipeline.Inputs{o.Terms}, setup, languages...)
	if err != nil {
		return nil, err
	}
	references, err := quality.ReadReference(string(o.Reference), cmp.Or(o.ReferenceColumn, languages[0]), languages[0])
	if err != nil {
		return nil, setup.Errorf("reference", "%v", err)
	}
	planned, err := o.plan(setup, o.pairColumns)
	if err != nil {
		return nil, err
	}
	shared := share(planned, func(critic sspa.Critic) (*sspa.Prealigner, error) {
		return sspa.NewPrealigner(critic, terms, references, o.settings())
	})
	random := setup.Random()
	swap := pipeline.Map{Costly: true, Adds: 1, TrainOnly: true, Open: shared.opener(func() func(*sspa.Prealigner, *pipeline.Batch) error {
		var pair sspa.Prealigned
		var limits []sspa.SwapLimit
		return func(prealigner *sspa.Prealigner, batch *pipeline.Batch) error {
			source, target := o.of(batch)
			for row, id := range batch.IDs() {
				if !o.Anywhere {
					limits = appendLimits(limits[:0], batch.Column(limitsColumn).Cell(row))
				}
				if prealigner.Align(&pair, source.Cell(row), target.Cell(row), random.Of(id), limits...) {
					batch.AddRow(row, o.cells(&pair, languages[1])...)
				}
			}
			return nil
		}
	})}
	if o.Anywhere {
		return swap, nil
	}
	return pipeline.Chain{o.learnLimits(terms), swap}, nil
}

func (o prealignOptions) cells(pair *sspa.Prealigned, target string) []pipeline.Cell {
	swaps := []byte{'['}
	for _, swap := range pair.Swaps {
		swaps = append(cells.AppendQuoted(swaps, []byte(swap.From.Text(target)+" → "+swap.To.Text(target))), ',')
	}
	swaps[len(swaps)-1] = ']'
	return []pipeline.Cell{
		{Column: string(o.Source), Text: pair.Source},
		{Column: string(o.Target), Text: pair.Target},
		{Column: "origin", Text: []byte("prealign")},
		{Column: "swaps", Text: swaps},
		{Column: "align_before", Text: strconv.AppendFloat(nil, pair.Before, 'g', -1, 32)},
		{Column: "align_after", Text: strconv.AppendFloat(nil, pair.After, 'g', -1, 32)},
	}
}
