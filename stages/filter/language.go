package filter

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"iter"
	"math"
	"sync"

	"golang.org/x/text/language"

	"github.com/corpus/corpus/internal/lang/identify"
	"github.com/corpus/corpus/internal/lang/langname"
	"github.com/corpus/corpus/pipeline"
	"github.com/corpus/corpus/stages/internal/common"
)

type languageOptions struct {
	filterOptions
	languagesOption
	identifierOption
	Min float64 `yaml:"min" min:"0" max:"1" help:"The least score, which is 1 less the confidence that a side is in another language."`
}

// languageScore is the column in which the filter passes its scores to its cut.
const languageScore = "language score"

func languageFilter() pipeline.Spec {
	return pipeline.NewStage(pipeline.Doc{
		Name: "language",
		Summary: "Rejects rows with a side that is in another language, as `wrong_language`. The score is the lowest side's. " +
			"A language that the model lacks is learnt from the train rows.",
		Version: 2,
		Example: "{columns: [src, tgt], languages: {src: de, tgt: en}}",
	}, languageOptions{Min: 0.2}, languageOptions.build)
}

func (o languageOptions) build(setup *pipeline.Setup) (pipeline.Stage, error) {
	tags, err := o.tags(o.Columns, setup)
	if err != nil {
		return nil, err
	}
	for i, column := range o.Columns {
		if tags[i] == language.Und && !mayBeLanguageCode(column) {
			return nil, setup.Errorf(
				"languages",
				"column %q is not named for a language; languages: {%[1]s: CODE} says which it is in",
				column,
			)
		}
	}
	load := o.loader()
	scoring := languageScoring{filterOptions{o.Columns, cmp.Or(o.Score, languageScore)}, o.Score == "", o.Model != "", sync.OnceValues(
		func() (languages []*identify.Language, err error) {
			model, err := load()
			for i := 0; i < len(tags) && err == nil; i++ {
				languages = append(languages, model.Language(tags[i]))
			}
			return languages, err
		})}
	learn := pipeline.Learn{
		Filters: true, Counts: fmt.Sprint(o.Columns), Ignores: []string{"min"}, Fit: scoring.fit, Load: scoring.load,
		NewTally: func() pipeline.Tally { return newRowSample(o.Columns, identify.SampleSize) },
	}
	if o.Score != "" {
		setup.Add(o.Score, pipeline.Float)
		return learn, nil
	}
	return pipeline.Chain{learn, cutting([]string{languageScore}, &o.Min, nil, "wrong_language")}, nil
}

// languageScoring writes each row's lowest score to a column.
type languageScoring struct {
	filterOptions
	trainOnly bool
	// costly is for a user's model. The built-in one is as quick as other filters, and not worth a copy of the rows.
	costly    bool
	languages func() ([]*identify.Language, error)
}

func (s languageScoring) fit(_ context.Context, job *pipeline.Job, tallies iter.Seq2[io.Reader, error], out io.Writer) error {
	languages, err := s.languages()
	if err != nil {
		return err
	}
	sample, err := mergeSamples(s.Columns, identify.SampleSize, tallies)
	if err != nil {
		return err
	}
	profiles := make([]identify.Profile, len(languages))
	var fitting sync.WaitGroup
	for i, l := range languages {
		fitting.Go(func() {
			var evidence [][]byte
			for row, text := range sample[i] {
				var translation []byte
				if len(sample) > 1 {
					translation = sample[(i+1)%len(sample)][row]
				}
				evidence = append(evidence, l.AppendEvidence(nil, text, translation))
			}
			profiles[i] = l.Fit(evidence)
		})
	}
	fitting.Wait()
	for i, profile := range profiles {
		describeProfile(job, s.Columns[i], languages[i], profile)
	}
	return json.NewEncoder(out).Encode(profiles)
}

func describeProfile(job *pipeline.Job, column string, l *identify.Language, profile identify.Profile) {
	switch {
	case profile.Own != nil:
		job.Notef("the model lacks the language or script of column %s, so it was learnt from the rows", column)
	case !l.IsKnown():
		job.Notef("the model lacks the language of column %s, and the rows cannot teach it, so at most its script is checked", column)
	}
	switch {
	case profile.Share > 0.5:
		job.Warn(fmt.Sprintf("most of column %s seems to be in %s; check the language that it is named for", column, profile.Intruder), 1)
	case profile.Share >= 0.01:
		job.Notef("about %.0f%% of column %s seems to be in %s", 100*profile.Share, column, profile.Intruder)
	}
}

func (s languageScoring) load(saved []byte) (pipeline.Map, error) {
	var profiles []identify.Profile
	err := json.Unmarshal(saved, &profiles)
	return pipeline.Map{Costly: s.costly, Ignores: []string{"min"}, TrainOnly: s.trainOnly, Start: func() (pipeline.Process, error) {
		languages, err := s.languages()
		if err != nil {
			return nil, err
		}
		var scorers []sideScorer
		for i, l := range languages {
			scorer := l.NewScorer(profiles[i])
			scorers = append(scorers, func(text, translation []byte) float64 {
				return math.Round(scorer.Score(text, translation)*1e4) / 1e4
			})
		}
		return s.checking(func() rowCheck { return atLeast(0, "", scorers) }).Start()
	}}, err
}

// languagesOption is for filters that need to know each column's language.
type languagesOption struct {
	Languages map[string]string `yaml:"languages" help:"The code of each column's language. By default the column's name."`
}

// tags returns each column's language, which is und where its name does not tell.
func (o languagesOption) tags(columns pipeline.Columns, setup *pipeline.Setup) (tags []language.Tag, err error) {
	for column := range o.Languages {
		setup.Require("languages", column)
	}
	for _, column := range columns {
		code := o.Languages[column]
		tag, isKnown := langname.Parse(code)
		if code == "" {
			tag, _ = langname.Parse(common.LanguageName(setup, column))
		} else if !isKnown {
			if tag, err = language.Parse(code); err != nil {
				return nil, setup.Errorf("languages", "%q is not the code of a language", code)
			}
		}
		tags = append(tags, tag)
	}
	return tags, nil
}

// mayBeLanguageCode is true of the codes of small languages, such as quy. Since doc and url are such codes too,
// a filter neither refuses these columns nor takes their names for a language.
func mayBeLanguageCode(column string) bool {
	_, err := language.Parse(column)
	return err == nil && column != "src" && column != "tgt" && column != "trg"
}
