package stages

import (
	"bytes"
	"context"
	"io"
	"iter"
	"strings"

	"github.com/corpus/corpus/bpe"
	"github.com/corpus/corpus/pipeline"
)

// A bpeModel is stored as its codes and then any vocabularies, each under a heading.
type bpeModel struct {
	codes *bpe.Codes
	// vocabularies has one for each column, if a threshold applies to counts from train.
	vocabularies []*bpe.Counts
}

const (
	defaultMerges     = 10000
	vocabularyHeading = "\n#vocabulary\n"
	columnPlaceholder = "{column}"
)

func parseBPEModel(stored []byte) (model bpeModel, err error) {
	parts := bytes.Split(stored, []byte(vocabularyHeading))
	if model.codes, err = bpe.ReadCodes(bytes.NewReader(parts[0])); err != nil {
		return model, err
	}
	for _, part := range parts[1:] {
		vocabulary, err := parseBPEVocabulary(part)
		if err != nil {
			return model, err
		}
		model.vocabularies = append(model.vocabularies, vocabulary)
	}
	return model, nil
}

func parseBPEVocabulary(file []byte) (*bpe.Counts, error) {
	return bpe.ReadCounts(bytes.NewReader(file))
}

func (m bpeModel) write(w io.Writer) error {
	if _, err := m.codes.WriteTo(w); err != nil {
		return err
	}
	for _, vocabulary := range m.vocabularies {
		if _, err := io.WriteString(w, vocabularyHeading); err != nil {
			return err
		}
		if _, err := vocabulary.WriteTo(w); err != nil {
			return err
		}
	}
	return nil
}

func (s bpeSetup) fit(_ context.Context, job *pipeline.Job, tallies iter.Seq2[io.Reader, error], out io.Writer) error {
	columns := newTotals[bpe.Counts](s.Columns, !s.countsPieces())
	if err := mergeColumnTallies(tallies, columns); err != nil {
		return err
	}
	model := s.given
	if model.codes == nil {
		model.codes = s.learn(job, columns)
	}
	if !s.countsPieces() {
		return model.write(out)
	}

	plain := s.splitting
	plain.Vocabulary = nil
	segmenter, err := bpe.NewSegmenter(model.codes, plain)
	if err != nil {
		return err
	}
	vocabularies := make([]*bpe.Counts, len(columns))
	for i, counts := range columns {
		vocabularies[i] = segmenter.CountPieces(counts)
	}
	if err := s.saveVocabularies(job, vocabularies); err != nil {
		return err
	}
	if s.countsThreshold() {
		if model.vocabularies = vocabularies; s.Save != "" {
			if err := writeOutput(job, s.Save, model.codes); err != nil {
				return err
			}
		}
	}
	return model.write(out)
}

func (s bpeSetup) learn(job *pipeline.Job, columns []*bpe.Counts) *bpe.Codes {
	options := bpe.LearnOptions{Merges: defaultMerges, MinFrequency: s.MinFrequency, TotalSymbols: s.TotalSymbols}
	if s.Merges != nil {
		options.Merges = *s.Merges
	}
	joint := columns[0]
	if s.countsPieces() {
		joint = joinCounts(columns)
	}
	codes := bpe.Learn(joint, options)
	switch {
	case joint.Len() == 0:
		job.Warn("the train split has no words, so no merges were learnt and all text is split into characters", 1)
	case codes.Len() < options.Merges && !s.TotalSymbols:
		job.Notef("learnt %d of the %d merges asked for: no other pair has a frequency of %d or more", codes.Len(), options.Merges, s.MinFrequency)
	default:
		job.Notef("learnt %d merges from %d distinct words", codes.Len(), joint.Len())
	}
	return codes
}

func (s bpeSetup) saveVocabularies(job *pipeline.Job, vocabularies []*bpe.Counts) error {
	path := string(s.SaveVocabulary)
	switch {
	case path == "":
		return nil
	case !strings.Contains(path, columnPlaceholder):
		return writeOutput(job, s.SaveVocabulary, joinCounts(vocabularies))
	}
	for i, column := range s.Columns {
		if err := writeOutput(job, pipeline.Output(strings.ReplaceAll(path, columnPlaceholder, column)), vocabularies[i]); err != nil {
			return err
		}
	}
	return nil
}

// joinCounts returns the counts of the columns, one after another.
func joinCounts(columns []*bpe.Counts) *bpe.Counts {
	joint := new(bpe.Counts)
	for _, counts := range columns {
		joint.Merge(counts)
	}
	return joint
}
