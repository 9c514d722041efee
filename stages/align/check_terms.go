package align

import (
	"cmp"
	"context"
	"slices"

	"github.com/corpus/corpus/align/glossary"
	"github.com/corpus/corpus/pipeline"
	"github.com/corpus/corpus/stages/internal/common"
	"github.com/corpus/corpus/terminology"
)

type checkTermsOptions struct {
	Columns   pipeline.Columns `yaml:"columns" required:"true" help:"The source and the target."`
	Terms     pipeline.Inputs  `yaml:"terms" required:"true" help:"The term table, or several: CSV, TSV, .xlsx or TBX."`
	Languages []string         `yaml:"languages" commas:"true" help:"The two languages, as the table's header names them. By default they are the columns'."`
	Action    string           `yaml:"action" choices:"flag,reject" help:"flag lists the missing translations in a column, and reject drops the pair."`
	Into      string           `yaml:"into" help:"The column for the missing translations. With flag, it is missing_terms by default."`
	common.TermTableOptions
}

func checkTermsStage() pipeline.Spec {
	return pipeline.NewStage(pipeline.Doc{
		Name: "check_terms",
		Summary: "Flags or rejects the pairs whose source has a term and whose target lacks its translation. " +
			"Any of a term's translations will do, inflected or inside a compound.",
		Example: "{columns: [de, en], terms: glossary.csv, action: reject}",
	}, checkTermsOptions{Action: "flag"}, checkTermsOptions.build)
}

func (o checkTermsOptions) build(setup *pipeline.Setup) (pipeline.Stage, error) {
	if o.Action == "flag" {
		o.Into = cmp.Or(o.Into, "missing_terms")
	}
	if err := checkPair(setup, o.Columns, o.Into); err != nil {
		return nil, err
	}
	if len(o.Languages) == 0 {
		for _, column := range o.Columns {
			o.Languages = append(o.Languages, cmp.Or(common.LanguageName(setup, column), column))
		}
		setup.DependsOn("languages " + o.Languages[0] + " " + o.Languages[1])
	}
	if len(o.Languages) != 2 || o.Languages[0] == o.Languages[1] {
		return nil, setup.Errorf("languages", "name two languages: the source's and the target's")
	}
	if o.Into != "" {
		setup.Add(o.Into, pipeline.Text)
	}
	// A term with several translations is no conflict here, so the table's warnings are left out.
	table, err := o.ReadTerms(o.Terms, o.Languages...)
	if err != nil {
		return nil, err
	}
	rules, err := glossary.NewRules(table)
	return pipeline.Map{TrainOnly: o.Action == "reject", Start: func() (pipeline.Process, error) {
		return (&termChecker{checkTermsOptions: o, checker: rules.NewChecker()}).process, nil
	}}, err
}

// termChecker checks the batches of one worker.
type termChecker struct {
	checkTermsOptions
	checker *glossary.Checker
	uses    []glossary.Use
	listed  []*terminology.Term
	missing pipeline.Column
}

func (c *termChecker) process(_ context.Context, batch *pipeline.Batch) error {
	source, target := batch.Column(c.Columns[0]), batch.Column(c.Columns[1])
	c.missing.Reset()
	for row := range batch.Len() {
		c.uses, c.listed = c.checker.Check(c.uses[:0], source.Cell(row), target.Cell(row)), c.listed[:0]
		for _, use := range c.uses {
			if !use.Translated && !slices.Contains(c.listed, use.Terms[0]) {
				c.list(use.Terms)
			}
		}
		c.missing.EndCell()
		switch {
		case len(c.listed) > 0:
			batch.Count("pairs", "a translation is missing", 1)
		case len(c.uses) > 0:
			batch.Count("pairs", "every term is translated", 1)
		}
		if len(c.listed) > 0 && c.Action == "reject" {
			batch.Reject(row, "missing_term")
		}
	}
	if c.Into != "" {
		batch.Fill(c.Into, func(out *pipeline.Column, row int) { out.AppendFrom(&c.missing, row) })
	}
	return nil
}

// list adds "Rechnung → invoice / bill" to the open cell.
func (c *termChecker) list(terms []*terminology.Term) {
	cell := c.missing.Data
	if len(c.listed) > 0 {
		cell = append(cell, "; "...)
	}
	cell = append(cell, terms[0].Text(c.Languages[0])...)
	separator := " → "
	for i, term := range terms {
		text := term.Text(c.Languages[1])
		if !slices.ContainsFunc(terms[:i], func(earlier *terminology.Term) bool { return earlier.Text(c.Languages[1]) == text }) {
			cell, separator = append(append(cell, separator...), text...), " / "
		}
	}
	c.missing.Data, c.listed = cell, append(c.listed, terms[0])
}
