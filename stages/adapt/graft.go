package adapt

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"iter"
	"strings"

	"github.com/corpus/corpus/internal/format/lines"
	"github.com/corpus/corpus/internal/lang/tagger"
	"github.com/corpus/corpus/internal/synth/graft"
	"github.com/corpus/corpus/pipeline"
	"github.com/corpus/corpus/stages/internal/common"
	"github.com/corpus/corpus/terminology"
)

type graftOptions struct {
	pairOptions
	Terms       pipeline.Inputs `yaml:"terms" required:"true" help:"The glossary, or several: CSV, TSV, .xlsx or TBX. Categories are optional."`
	Hosts       string          `yaml:"hosts" choices:"like,any,random" help:"Which words a term replaces: aligned nouns that are like it, any aligned nouns, or, as a baseline, a random word on each side with nothing mended."`
	PerTerm     int             `yaml:"per_term" min:"1" max:"100000" help:"The most rows for a term. It also stands in the lists of others."`
	Together    int             `yaml:"together" min:"1" max:"8" help:"The most terms in a row. Where the grammar allows, terms of one category take a noun's place as a list."`
	Share       float64         `yaml:"share" min:"0" max:"1" help:"The largest share that the new rows may have of all train rows. It lowers per_term for every term alike, and 1 sets no limit."`
	MaxWords    int             `yaml:"max_words" min:"1" max:"255" help:"The longest host, on the side with fewer words."`
	MinLinks    int             `yaml:"min_links" min:"1" help:"How often a word must be linked to its translation before it may be replaced."`
	Monolingual pipeline.Inputs `yaml:"monolingual" help:"Text of the domain in either language, a sentence a line. It shows what a term is like where the pairs lack it."`
	KeepReal    bool            `yaml:"keep_real" help:"Keep the real train rows. If false they are rejected as real, and the new rows alone go on."`
	alignerOptions
	common.TermTableOptions
}

func graftStage() pipeline.Spec {
	return pipeline.NewStage(pipeline.Doc{
		Name: "graft",
		Summary: "Adds train rows in which a glossary's term stands in place of an aligned noun, on both sides, with the grammar mended. " +
			"Each records its `method`, `host`, `replaced` word and `terms`, and has the `origin` synthetic.",
		Example: "{source: de, target: en, terms: terms.csv}",
	}, graftOptions{
		Hosts: "like", PerTerm: 200, Together: 8, Share: 0.25, MaxWords: 30, MinLinks: 3, KeepReal: true,
		alignerOptions: alignerOptions{Sample: defaultSample},
	}, graftOptions.build)
}

// grafting is the options with what they name.
type grafting struct {
	graftOptions
	table   *terminology.Table
	grafter *graft.Grafter
	seed    uint64
}

func (o graftOptions) build(setup *pipeline.Setup) (pipeline.Stage, error) {
	setup.Require("target", o.Target)
	languages, err := o.languages(setup)
	if err = errors.Join(err, o.check(setup)); err != nil {
		return nil, err
	}
	for _, field := range provenance {
		if field.Name == string(o.Source) || field.Name == o.Target {
			return nil, setup.Errorf("", "graft fills a column called %s itself; rename yours first", field.Name)
		}
		setup.Add(field.Name, field.Type)
	}
	if setup.Replays() {
		return pipeline.Map{TrainOnly: true}, nil // New text needs neither the glossary nor the plan.
	}
	table, err := o.LoadTerms(o.Terms, setup, languages[:]...)
	if err != nil {
		return nil, err
	}
	common.NoteGuesses(table.Terms, table.Languages, setup)
	setup.DependsOn(tagger.Signature())
	g := &grafting{o, table, graft.New(table), setup.Random().Of(0)}
	return pipeline.Learn{
		Counts:   fmt.Sprintf("%q %d", o.columns(), o.Sample),
		NewTally: func() pipeline.Tally { return o.newTally(o.columns()) },
		Fit:      g.fit,
		Load:     g.load,
	}, nil
}

func (g *grafting) fit(ctx context.Context, job *pipeline.Job, tallies iter.Seq2[io.Reader, error], model io.Writer) error {
	pairs, rows, err := g.sampled(g.columns(), tallies)
	if err != nil || g.Share == 0 {
		return err
	}
	options := graft.PlanOptions{PerTerm: g.rowsPerTerm(job, rows), Together: g.Together, AnyNoun: g.Hosts == "any", Seed: g.seed}
	plan, err := g.plan(ctx, job, pairs, options)
	if err != nil {
		return err
	}
	g.report(job, plan, options.PerTerm, rows)
	return binary.Write(model, binary.LittleEndian, plan.Grafts)
}

func (g *grafting) rowsPerTerm(job *pipeline.Job, realRows int64) int {
	allowed := float64(realRows) * g.Share / (1 - g.Share) / float64(g.grafter.Terms())
	if g.Share == 1 || allowed >= float64(g.PerTerm) {
		return g.PerTerm
	}
	const few = 10
	if allowed < few {
		job.Warn(fmt.Sprintf("with %d real rows and a share of %g, terms get under %d rows each; raise share, or shorten the glossary",
			realRows, g.Share, few), int64(g.grafter.Terms()))
	}
	return max(int(allowed), 1)
}

func (g *grafting) plan(ctx context.Context, job *pipeline.Job, pairs []graft.Pair, options graft.PlanOptions) (*graft.Plan, error) {
	limits := graft.SurveyOptions{MinLinks: g.MinLinks, MaxWords: g.MaxWords, Workers: job.Workers()}
	if g.Hosts == "random" {
		return g.grafter.PlanAtRandom(ctx, pairs, limits, options)
	}
	aligner, err := g.aligner(ctx, job, pairs)
	if err != nil {
		return nil, err
	}
	survey, err := g.grafter.Survey(ctx, pairs, aligner, limits)
	if err != nil {
		return nil, err
	}
	nouns, hosts := survey.Size()
	if nouns == 0 {
		return nil, fmt.Errorf("none of %d distinct train pairs can be a host: no noun is linked to its translation %d times in pairs "+
			"of up to %d words; give more pairs, lower min_links or raise max_words", len(pairs), g.MinLinks, g.MaxWords)
	}
	job.Notef("%d nouns can be replaced, in %d places", nouns, hosts)
	for _, path := range g.Monolingual {
		if err := readMonolingual(ctx, job, survey, string(path)); err != nil {
			return nil, err
		}
	}
	return survey.Plan(ctx, options)
}

func readMonolingual(ctx context.Context, job *pipeline.Job, survey *graft.Survey, path string) error {
	if path == "" {
		return nil
	}
	file, err := lines.Open(path, "")
	if err != nil {
		return err
	}
	defer file.Close()
	reader, uses := lines.NewReader(file, lines.DefaultLimit), 0
	for reader.Next() && ctx.Err() == nil {
		uses += survey.AddMonolingual(reader.Line())
	}
	job.Count("monolingual", "uses of terms", int64(uses))
	return errors.Join(reader.Err(), ctx.Err())
}

func (g *grafting) report(job *pipeline.Job, plan *graft.Plan, perTerm int, realRows int64) {
	rows := len(plan.Grafts)
	job.Notef("%d rows for %d terms, up to %d each: %.0f%% of all train rows",
		rows, g.grafter.Terms()-len(plan.Without), perTerm, 100*float64(rows)/float64(max(int64(rows)+realRows, 1)))
	if plan.Short > 0 {
		job.Notef("%d terms have fewer rows, since too few hosts can take them", plan.Short)
	}
	if plan.Unguided > 0 {
		job.Notef("%d terms replace any noun, since nothing shows what they are like; categories or monolingual text would", plan.Unguided)
	}
	if len(plan.Without) > 0 {
		var names []string
		for _, term := range plan.Without[:min(len(plan.Without), 5)] {
			names = append(names, term.String())
		}
		job.Warn("no host can take some terms and stay grammatical, such as "+strings.Join(names, ", "), int64(len(plan.Without)))
	}
}
