package sspa

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"strconv"

	"github.com/zeebo/xxh3"

	"github.com/corpus/corpus/internal/nn/safetensors"
	"github.com/corpus/corpus/internal/nn/tensor"
	"github.com/corpus/corpus/internal/nn/transformer"
	"github.com/corpus/corpus/internal/work/stored"
)

// A Bitext visits parallel texts, in the same order each time that it is called. The texts are valid only during a visit.
type Bitext func(visit func(source, target []byte)) error

// TrainOptions say how to train a built-in critic. Start from [DefaultTrainOptions].
type TrainOptions struct {
	Steps       int
	BatchTokens int // of both sides together
	Layers      int // in each of the encoder and the decoder
	Dim         int // a multiple of 32, which is the width of an attention head
	Vocabulary  int // the most tokens on each side
	Seed        uint64

	// Workers is how many goroutines may be kept busy. It has no effect on the result.
	Workers int
	// Checkpoint, if set, is a file that holds the state as of the last validation. Training resumes from it
	// if it was made from the same pairs and settings, and removes it at the end.
	Checkpoint string
	// Report, if set, is called after each step.
	Report func(TrainProgress)
}

// DefaultTrainOptions returns settings that suit a corpus of about 100,000 pairs.
func DefaultTrainOptions() TrainOptions {
	return TrainOptions{Steps: 3000, BatchTokens: 3200, Layers: 2, Dim: 128, Vocabulary: 4000, Seed: 1, Workers: 1}
}

// TrainProgress is the state of a training. Losses are in nats for each target token.
type TrainProgress struct {
	Step int
	// Pairs are trained on, and ValidPairs validate. Skipped were too long, or had an empty side.
	Pairs, ValidPairs, Skipped int
	// Validated says whether this step set the losses, which otherwise are those of the last step that did.
	Validated bool
	// TrainLoss is the mean since the validation before. BestValidLoss is the lowest so far.
	TrainLoss, ValidLoss, BestValidLoss float64
}

const (
	headWidth     = 32
	minVocabulary = 16
	// Validation and checkpoints come this often.
	validationSteps = 200
)

// Validate reports settings that cannot be trained.
func (t TrainOptions) Validate() error {
	switch {
	case t.Steps < 1:
		return errors.New("steps must be at least 1")
	case t.BatchTokens < 1 || t.BatchTokens > 1<<17:
		return fmt.Errorf("batch_tokens is %d, and must be from 1 to %d", t.BatchTokens, 1<<17)
	case t.Dim%headWidth != 0:
		return fmt.Errorf("dim is %d, and must be a multiple of %d", t.Dim, headWidth)
	case t.Vocabulary < minVocabulary:
		return fmt.Errorf("vocabulary is %d, and must be at least %d", t.Vocabulary, minVocabulary)
	}
	return t.shape(t.Vocabulary, t.Vocabulary).Check()
}

func (t TrainOptions) shape(sourceTokens, targetTokens int) transformer.Shape {
	return transformer.Shape{Layers: t.Layers, Dim: t.Dim, Heads: t.Dim / headWidth, Hidden: 2 * t.Dim,
		SourceTokens: sourceTokens, TargetTokens: targetTokens}
}

// TrainCritic learns vocabularies and weights from train, and writes a built-in critic to w as safetensors.
// If the loss on valid rises as training goes on, it writes the critic of the step with the lowest.
// If valid is nil or empty, 1% of train is set aside for that.
// The same pairs and settings give the same bytes on processors of one kind, interrupted or not.
func TrainCritic(ctx context.Context, w io.Writer, train, valid Bitext, options TrainOptions) (TrainProgress, error) {
	if err := options.Validate(); err != nil {
		return TrainProgress{}, err
	}
	if train == nil {
		return TrainProgress{}, errors.New("there are no pairs to train a critic on")
	}
	data, err := prepareExamples(train, valid, options)
	if err != nil {
		return TrainProgress{}, err
	}
	run := newTrainingRun(data, options)
	if err := run.resume(); err != nil {
		return TrainProgress{}, err
	}
	for run.trainer.Done < options.Steps {
		if err := ctx.Err(); err != nil {
			return run.progress, err
		}
		if err := run.step(); err != nil {
			return run.progress, err
		}
	}
	file, err := run.result()
	if err == nil {
		_, err = w.Write(file)
	}
	if err == nil && options.Checkpoint != "" {
		err = errors.Join(removeIfPresent(options.Checkpoint), removeIfPresent(run.bestPath()))
	}
	return run.progress, err
}

func removeIfPresent(path string) error {
	if err := os.Remove(path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

type trainingRun struct {
	TrainOptions
	data        *trainingData
	fingerprint string
	trainer     *transformer.Trainer
	progress    TrainProgress
	lossSum     float64 // since the last validation
	best        []byte  // the critic's file as of the lowest validation loss
}

// result prefers the last step unless it is clearly worse, since only the last third of training teaches word order.
func (r *trainingRun) result() ([]byte, error) {
	const noise = 0.1
	if r.progress.ValidLoss > r.progress.BestValidLoss+noise {
		r.progress.ValidLoss = r.progress.BestValidLoss
		return r.best, nil
	}
	return encodeBuiltIn(r.data.header, r.trainer.Model)
}

func (r *trainingRun) bestPath() string { return r.Checkpoint + ".best" }

// keepIfBest is called after a validation.
func (r *trainingRun) keepIfBest() (err error) {
	if r.progress.ValidLoss <= r.progress.BestValidLoss {
		r.progress.BestValidLoss = r.progress.ValidLoss
		r.best, err = encodeBuiltIn(r.data.header, r.trainer.Model)
	}
	return err
}

func newTrainingRun(data *trainingData, settings TrainOptions) *trainingRun {
	r := &trainingRun{TrainOptions: settings, data: data, fingerprint: fingerprint(data, settings)}
	r.start()
	return r
}

func (r *trainingRun) start() {
	r.trainer = transformer.NewTrainer(r.data.header.shape, r.data.train,
		transformer.Plan{Steps: r.Steps, BatchTokens: r.BatchTokens, Seed: r.Seed, Workers: r.Workers})
	r.progress = TrainProgress{Pairs: len(r.data.train), ValidPairs: len(r.data.valid), Skipped: r.data.skipped, BestValidLoss: math.Inf(1)}
}

func (r *trainingRun) step() error {
	r.lossSum += r.trainer.Step()
	p := &r.progress
	p.Step = r.trainer.Done
	if !isFinite(float32(r.lossSum)) {
		return fmt.Errorf("the training loss is not finite at step %d", p.Step)
	}
	if p.Validated = p.Step%validationSteps == 0 || p.Step == r.Steps; p.Validated {
		p.TrainLoss, r.lossSum = r.lossSum/float64((p.Step-1)%validationSteps+1), 0
		p.ValidLoss = r.trainer.Loss(r.data.valid)
		if err := r.keepIfBest(); err != nil {
			return err
		}
		if r.Checkpoint != "" && p.Step < r.Steps {
			if err := r.save(); err != nil {
				return fmt.Errorf("saving a checkpoint: %w", err)
			}
		}
	}
	if r.Report != nil {
		r.Report(*p)
	}
	return nil
}

// fingerprint digests all that the course of a training depends on.
func fingerprint(data *trainingData, t TrainOptions) string {
	hash := xxh3.New()
	_, _ = fmt.Fprintln(hash, stored.Critic, tensor.Kernel(), data.header.shape, t.Steps, t.BatchTokens, t.Seed)
	var buffer []byte
	for _, example := range data.train {
		// Each side ends with its own mark, so the ids alone are unambiguous.
		buffer, _ = binary.Append(buffer[:0], binary.LittleEndian, example.Source)
		buffer, _ = binary.Append(buffer, binary.LittleEndian, example.Target)
		_, _ = hash.Write(buffer)
	}
	return fmt.Sprintf("%x", hash.Sum128().Bytes())
}

func (r *trainingRun) save() error {
	file := r.trainer.Checkpoint()
	file.Metadata[criticFormatKey] = strconv.Itoa(stored.Critic)
	file.Metadata["fingerprint"] = r.fingerprint
	file.Metadata["losses"] = fmt.Sprint(r.progress.TrainLoss, r.progress.ValidLoss, r.progress.BestValidLoss)
	if err := os.MkdirAll(filepath.Dir(r.Checkpoint), 0o777); err != nil {
		return err
	}
	// While the checkpoint's own weights are the best, they need no second file.
	if r.progress.ValidLoss > r.progress.BestValidLoss {
		if err := replaceFile(r.bestPath(), r.best); err != nil {
			return err
		}
	}
	return replaceFile(r.Checkpoint, file.Encode())
}

func replaceFile(path string, content []byte) error {
	draft := path + ".draft"
	if err := os.WriteFile(draft, content, 0o666); err != nil {
		return err
	}
	return os.Rename(draft, path)
}

func (r *trainingRun) resumeBest() (err error) {
	if r.progress.ValidLoss <= r.progress.BestValidLoss {
		return r.keepIfBest()
	}
	if r.best, err = os.ReadFile(r.bestPath()); err == nil {
		_, err = safetensors.Decode(r.best)
	}
	return err
}

// resume ignores a checkpoint that is missing, damaged or another training's: starting afresh gives the same result.
// A later release's is an error, since going on would overwrite it.
func (r *trainingRun) resume() error {
	data, err := os.ReadFile(r.Checkpoint)
	if err != nil {
		return nil
	}
	file, err := safetensors.Decode(data)
	if err != nil {
		return nil
	}
	if err := stored.CheckText(file.Metadata[criticFormatKey], stored.Critic); stored.IsNewer(err) {
		return fmt.Errorf("%s: %w", r.Checkpoint, err)
	}
	if file.Metadata["fingerprint"] == r.fingerprint {
		_, err = fmt.Sscan(file.Metadata["losses"], &r.progress.TrainLoss, &r.progress.ValidLoss, &r.progress.BestValidLoss)
		if err != nil || r.trainer.Resume(file) != nil || r.resumeBest() != nil {
			r.start()
		}
	}
	return nil
}
