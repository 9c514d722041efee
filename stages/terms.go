package stages

import (
	"cmp"
	"slices"

	"github.com/corpus/corpus/internal/termmark"
	"github.com/corpus/corpus/pipeline"
	"github.com/corpus/corpus/terminology"
)

type termsOptions struct {
	Columns pipeline.Columns `yaml:"columns" required:"true" help:"The columns in which to find terms."`
	Terms   pipeline.Inputs  `yaml:"terms" required:"true" help:"The term table, or several: CSV, TSV or .xlsx."`
	Lang    string           `yaml:"lang" help:"The language of the text, as the table's header names it. By default it is each column's name, or bo for a column called text."`
	Action  string           `yaml:"action" choices:"normalize,mark" help:"normalize replaces each variant by its standard form, and mark puts the marker in place of each term."`
	Marker  pipeline.Literal `yaml:"marker" help:"What mark writes. {text} is the term as found, {category} its category, and a language code such as {en} its standard form in that language."`
	termTableOptions
}

func termsStage() pipeline.Spec {
	return pipeline.NewStage(pipeline.Doc{
		Name: "terms",
		Summary: "Finds a table's terms in running text, and marks them or replaces their variants by the standard form. " +
			"The Tibetan particle after a replaced term is made to agree.",
		Example: "{columns: [bo, en], terms: terms.csv}",
	}, termsOptions{Action: "normalize", Marker: "<term>{text}</term>"}, func(o termsOptions, setup *pipeline.Setup) (pipeline.Stage, error) {
		rewriters := map[string]rewriter{}
		for _, column := range o.Columns {
			lang := column
			if column == "text" {
				lang = "bo"
			}
			var err error
			if rewriters[column], err = o.rewriter(cmp.Or(o.Lang, lang), setup); err != nil {
				return nil, err
			}
		}
		return pipeline.Map{Start: rewriting(o.Columns, func(column string) rewriter { return rewriters[column] })}, nil
	})
}

func (o termsOptions) rewriter(lang string, setup *pipeline.Setup) (rewriter, error) {
	if o.Action == "normalize" {
		table, err := o.loadTerms(o.Terms, setup, lang)
		if err != nil {
			return nil, err
		}
		if !slices.ContainsFunc(table.Terms, func(t *terminology.Term) bool { return len(t.Variants(lang)) > 0 }) {
			setup.Warnf("%s has no %s variants, so normalize changes nothing in that language", table.File, lang)
		}
		return table.Matcher(lang).AppendStandard, nil
	}
	marker, err := termmark.Parse(string(o.Marker))
	if err != nil {
		return nil, setup.Errorf("marker", "%v", err)
	}
	table, err := o.loadTerms(o.Terms, setup, marker.Languages(lang)...)
	if err != nil {
		return nil, err
	}
	matcher := table.Matcher(lang)
	return func(dst, cell []byte) []byte { return marker.Append(dst, cell, matcher) }, nil
}
