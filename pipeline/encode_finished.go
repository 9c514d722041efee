package pipeline

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/corpus/corpus/internal/plan"
	"github.com/corpus/corpus/internal/store"
)

// finishedRun is what a work folder keeps of its last run. It is only read, and needs no lock.
type finishedRun struct {
	*Record
	file   *File
	target Target
	folder string
}

func openFinished(file *File, target Target) (*finishedRun, error) {
	folder := file.Workdir()
	record, err := ReadRecord(folder)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, target.refuse("there is no run in %s; run the pipeline first, and give the same --set here", folder)
	case err != nil:
		return nil, target.refuse("%v", err)
	case record.Status != plan.Finished:
		return nil, target.refuse("the last run in %s has not finished (its status is %s); `corpus run` resumes it", folder, record.Status)
	}
	return &finishedRun{Record: record, file: file, target: target, folder: folder}, nil
}

// compare refuses a flow whose stages, or the files that they read, are not those of the run.
func (r *finishedRun) compare(ctx context.Context, f *flow, options Options) error {
	advice := "run the pipeline again, or give the same --set as the run had"
	if filepath.Base(r.target.Path) != filepath.Base(r.Pipeline) {
		advice = fmt.Sprintf("the last run in %s was of %s", r.folder, r.Pipeline)
	}
	var recorded []ComponentRecord
	if f.number <= len(r.Flows) {
		recorded = slices.DeleteFunc(slices.Clone(r.Flows[f.number-1].Components), func(c ComponentRecord) bool { return c.Kind != KindStage })
	}
	if !slices.EqualFunc(f.stages, recorded, func(now *component, then ComponentRecord) bool { return now.spec.Name == then.Name }) {
		return r.target.refuse("the stages of flow %d have changed since the run; %s", f.number, advice)
	}
	scanner := &flowRun{run: r.file.newRun(options), flow: f}
	if err := scanner.scan(ctx); err != nil {
		return err
	}
	for i, stage := range f.stages {
		if stage.isAsRecorded(recorded[i], scanner.scanned) {
			continue
		}
		option, what := "", "the seed, or the version of "+stage.spec.Name+" or of a program that it uses,"
		for _, file := range stage.files() {
			if !slices.ContainsFunc(r.Flows[f.number-1].Inputs, func(then FileRecord) bool { return then.Digest == scanner.scanned[file].digest }) {
				what = string(file)
			}
		}
		for _, field := range slices.Backward(stage.fields()) {
			now := plainValue(field.value)
			then, known := recorded[i].Options[field.name]
			if !known {
				then = stage.spec.plainDefaults()[field.name]
			}
			if key := store.Key(now); key == store.Key(withoutPaths(now)) && key != store.Key(then) {
				option, what = field.name, "option "+field.name+" of "+stage.spec.Name
			}
		}
		return Findings{stage.finding(option, what+" has changed since the run; "+advice)}
	}
	return nil
}

// isAsRecorded signs a stage as the release that made the record did. An option that has been added since is left out
// while it has its default, under which a stage does what it did before.
func (c *component) isAsRecorded(recorded ComponentRecord, digests map[Input]*scannedFile) bool {
	options, defaults := plainFields(c.fields()), c.spec.plainDefaults()
	maps.DeleteFunc(options, func(name string, value any) bool {
		_, known := recorded.Options[name]
		return !known && store.Key(value) == store.Key(defaults[name])
	})
	c.signOptions(options, digests)
	return c.portable == recorded.Signature
}

// model returns what an operation learnt, if the file is still as the run wrote it.
func (r *finishedRun) model(ctx context.Context, f *flow, op *operation) ([]byte, error) {
	flow := r.Flows[f.number-1]
	// The work folder may have moved since the run, even between Windows and another system.
	slashed := strings.NewReplacer(`\`, "/").Replace
	path := filepath.Join(r.folder, f.modelName(op))
	pathThen := strings.TrimSuffix(slashed(flow.Rejects), slashed(f.rejectsName())) + slashed(f.modelName(op))
	for _, output := range flow.Outputs {
		if slashed(output.Path) == pathThen && (store.File{Size: output.Size, Digest: output.Digest}).IsAt(ctx, path) {
			return os.ReadFile(path)
		}
	}
	return nil, r.target.refuse("%s, the model that %s learnt, is missing or has changed; run the pipeline again", path, op.owner.spec.Name)
}
