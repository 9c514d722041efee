package adapt

import (
	"cmp"
	"context"
	"io"
	"iter"
	"os"

	"github.com/corpus/corpus/align"
	"github.com/corpus/corpus/internal/synth/graft"
	"github.com/corpus/corpus/pipeline"
	"github.com/corpus/corpus/stages/internal/common"
)

// pairOptions name the two sides.
type pairOptions struct {
	Source     pipeline.ColumnName `yaml:"source" required:"true" help:"The column to translate from."`
	Target     string              `yaml:"target" required:"true" help:"The column to translate into."`
	SourceLang string              `yaml:"source_lang" help:"The source's language, as the glossary's header names it. By default the column's name."`
	TargetLang string              `yaml:"target_lang" help:"The target's language, likewise."`
}

func (o pairOptions) columns() [2]string { return [2]string{string(o.Source), o.Target} }

// languages also refuses text whose words can no longer be found.
func (o pairOptions) languages(setup *pipeline.Setup) (codes [2]string, err error) {
	if string(o.Source) == o.Target {
		return codes, setup.Errorf("target", "source and target must be two columns")
	}
	for side, column := range o.columns() {
		codes[side] = cmp.Or([2]string{o.SourceLang, o.TargetLang}[side], common.LanguageName(setup, column), column)
		if metadata := setup.Metadata(column); metadata.Subwords != nil {
			return codes, setup.Errorf("", "column %s is cut into subwords; put this stage before %s", column, metadata.Subwords.Method)
		} else if metadata.Hints {
			return codes, setup.Errorf("", "column %s has hints; put this stage before hint", column)
		} else if metadata.Tokenizer != "" {
			setup.Warnf("%s has cut column %s, so a glossary's terms will be spaced unlike its text; put this stage first",
				metadata.Tokenizer, column)
		}
	}
	return codes, nil
}

// alignerOptions say where word links come from.
type alignerOptions struct {
	Aligner pipeline.Input `yaml:"aligner" help:"A model that the align stage saved with tokens: raw. Without it, one is learnt from the train rows."`
	Sample  pipeline.Size  `yaml:"sample" help:"The most text to learn from, which bounds the memory. A larger corpus is sampled evenly."`
}

const defaultSample = 64 << 20

func (o alignerOptions) check(setup *pipeline.Setup) error {
	if o.Sample < 1<<10 {
		return setup.Errorf("sample", "this is a size in bytes, such as 64MiB, and at least 1KiB")
	}
	if o.Aligner != "" && setup.PlansRun() {
		_, err := o.givenAligner()
		if err != nil {
			return setup.Errorf("aligner", "%s: %v", o.Aligner, err)
		}
	}
	return nil
}

func (o alignerOptions) givenAligner() (*align.Model, error) {
	file, err := os.ReadFile(string(o.Aligner))
	if err != nil {
		return nil, err
	}
	return align.Load(file)
}

func (o alignerOptions) aligner(ctx context.Context, job *pipeline.Job, pairs []graft.Pair) (*align.Model, error) {
	if o.Aligner != "" {
		return o.givenAligner()
	}
	return align.Train(ctx, graft.ForAligner(pairs), align.Options{Sample: int(o.Sample), Workers: job.Workers(), Progress: job.Progress})
}

func (o alignerOptions) newTally(columns [2]string) *common.PairTally {
	return common.NewPairTally(columns[0], columns[1], int(o.Sample))
}

// sampled returns the pairs that the shards' tallies come to, and the number of rows that they stand for.
func (o alignerOptions) sampled(columns [2]string, tallies iter.Seq2[io.Reader, error]) (pairs []graft.Pair, rows int64, _ error) {
	tally := o.newTally(columns)
	if err := tally.Merge(tallies); err != nil {
		return nil, 0, err
	}
	for id, pair := range tally.All() {
		pairs = append(pairs, graft.Pair{ID: id, Texts: [2][]byte{pair.Source, pair.Target}})
	}
	return pairs, tally.Rows, nil
}
