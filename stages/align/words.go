package align

import (
	"context"
	"fmt"
	"io"
	"iter"
	"math"
	"slices"
	"strconv"

	"github.com/corpus/corpus/align"
	"github.com/corpus/corpus/pipeline"
	"github.com/corpus/corpus/stages/internal/common"
)

type alignOptions struct {
	Columns pipeline.Columns `yaml:"columns" help:"The source and the target."`
	Into    string           `yaml:"into" help:"The column for the links."`
	Method  align.Method     `yaml:"method" choices:"joint,forward,reverse,intersection,union,grow-diag,grow-diag-final,grow-diag-final-and" help:"How links are chosen from the two directions."`
	Score   string           `yaml:"score" help:"A column for how well the sides explain each other. Unrelated new text scores below 0."`
	Words   []string         `yaml:"words" commas:"true" help:"Two columns for the words that the links count, with spaces between them."`
	Tokens  string           `yaml:"tokens" choices:"auto,spaces,raw" help:"Where words end: at spaces, or as in raw text of any script. auto is spaces, but raw for a side that is written without them."`
	Sample  pipeline.Size    `yaml:"sample" help:"The most text to learn from, which bounds the memory. A larger corpus is sampled evenly."`
	Model   pipeline.Input   `yaml:"model" help:"A saved model. Without it, one is learnt from the train rows."`
	Save    pipeline.Output  `yaml:"save" help:"Where to keep the model that is learnt."`
}

func alignStage() pipeline.Spec {
	return pipeline.NewStage(pipeline.Doc{
		Name: "align",
		Summary: "Links the words of each pair, with a model that it learns from the corpus. " +
			"Links are in Pharaoh form: `0-0 1-2` joins the first words, and the second source word to the third target word.",
		Example: "{columns: [de, en], into: links, save: out/de-en.align}",
		Version: 1,
	}, alignOptions{
		Columns: pipeline.Columns{"source", "target"}, Into: "links", Method: align.Joint, Tokens: "auto", Sample: align.DefaultSample,
	}, buildAlign)
}

func buildAlign(o alignOptions, setup *pipeline.Setup) (pipeline.Stage, error) {
	if err := checkPair(setup, o.Columns, slices.Concat([]string{o.Into, o.Score}, o.Words)...); err != nil {
		return nil, err
	}
	if len(o.Words) != 0 && len(o.Words) != 2 {
		return nil, setup.Errorf("words", "name two columns, one for each side")
	}
	if o.Sample < 1<<10 {
		return nil, setup.Errorf("sample", "this is a size in bytes, such as 64MiB, and at least 1KiB")
	}
	setup.Add(o.Into, pipeline.Text)
	if o.Score != "" {
		setup.Add(o.Score, pipeline.Float)
	}
	for _, name := range o.Words {
		setup.Add(name, pipeline.Text)
	}
	if o.Model != "" {
		if setup.Given("tokens") {
			setup.Warnf("a model cuts words as it did when it was learnt, so tokens has no effect")
		}
		return givenModel(setup, o.Model, o.Save, o.load)
	}
	var splits [2]align.Split
	for side, column := range o.Columns {
		splits[side] = map[string]align.Split{"auto": align.Auto, "spaces": align.Spaces, "raw": align.Raw}[o.Tokens]
		if known := setup.Metadata(column); splits[side] == align.Auto && (known.Tokenizer != "" || known.Subwords != nil) {
			splits[side] = align.Spaces
		}
	}
	return pipeline.Learn{
		Counts:   fmt.Sprintf("%q %d", o.Columns, o.Sample),
		Ignores:  []string{"into", "method", "score", "words"},
		NewTally: func() pipeline.Tally { return common.NewPairTally(o.Columns[0], o.Columns[1], int(o.Sample)) },
		Fit: func(ctx context.Context, job *pipeline.Job, tallies iter.Seq2[io.Reader, error], out io.Writer) error {
			return o.fit(ctx, job, tallies, out, splits)
		},
		Load: o.load,
		Save: o.Save,
	}, nil
}

func (o alignOptions) fit(
	ctx context.Context, job *pipeline.Job, tallies iter.Seq2[io.Reader, error], out io.Writer, splits [2]align.Split,
) error {
	options := align.Options{Split: splits, Sample: int(o.Sample), Workers: job.Workers(), Progress: job.Progress}
	model, err := align.Train(ctx, common.SavedPairs(tallies), options)
	if err != nil {
		return err
	}
	for side, split := range model.Splits() {
		if split == align.Raw && splits[side] == align.Auto {
			job.Notef(
				"%s is written without spaces, so its links count characters or syllables; the option words shows them",
				o.Columns[side],
			)
		}
	}
	file, _ := model.MarshalBinary()
	_, err = out.Write(file)
	return err
}

func (o alignOptions) load(file []byte) (pipeline.Map, error) {
	model, err := align.Load(file)
	return pipeline.Map{Start: func() (pipeline.Process, error) {
		return (&linker{alignOptions: o, aligner: model.NewAligner()}).process, nil
	}}, err
}

// linker aligns the batches of one worker.
type linker struct {
	alignOptions
	aligner *align.Aligner
	links   []align.Link
	scores  []float64
	words   [2]pipeline.Column
}

func (l *linker) process(_ context.Context, batch *pipeline.Batch) error {
	source, target := batch.Column(l.Columns[0]), batch.Column(l.Columns[1])
	l.scores = l.scores[:0]
	l.words[0].Reset()
	l.words[1].Reset()
	batch.Fill(l.Into, func(out *pipeline.Column, row int) {
		alignment := l.aligner.Align(source.Cell(row), target.Cell(row))
		if max(len(alignment.Source), len(alignment.Target)) > align.MaxWords {
			batch.Warn(fmt.Sprintf("a pair with over %d words on a side gets no links; split it into sentences first", align.MaxWords), 1)
		}
		l.links = alignment.Links(l.links[:0], l.Method)
		out.Data = align.AppendPharaoh(out.Data, l.links)
		out.EndCell()
		l.scores = append(l.scores, alignment.Score())
		if len(l.Words) > 0 {
			appendWords(&l.words[0], source.Cell(row), alignment.Source)
			appendWords(&l.words[1], target.Cell(row), alignment.Target)
		}
	})
	if l.Score != "" {
		batch.Fill(l.Score, func(out *pipeline.Column, row int) { appendScore(out, l.scores[row]) })
	}
	for side, name := range l.Words {
		batch.Fill(name, func(out *pipeline.Column, row int) { out.AppendFrom(&l.words[side], row) })
	}
	return nil
}

func appendWords(out *pipeline.Column, text []byte, words []align.Span) {
	for i, word := range words {
		if i > 0 {
			out.Data = append(out.Data, ' ')
		}
		out.Data = append(out.Data, text[word.Start:word.End]...)
	}
	out.EndCell()
}

// appendScore appends a score to four decimals, or a null where there is none.
func appendScore(out *pipeline.Column, score float64) {
	if math.IsInf(score, 0) || math.IsNaN(score) {
		out.AppendNull()
		return
	}
	out.Data = strconv.AppendFloat(out.Data, math.Round(score*1e4)/1e4, 'f', -1, 64)
	out.EndCell()
}
