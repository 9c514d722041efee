package pipeline

import (
	"context"
	"path/filepath"
	"slices"

	"github.com/corpus/corpus/internal/store"
)

// recordsTask writes what the work folder keeps of a flow: its rejects, its samples and its models.
func (r *flowRun) recordsTask() task {
	rejectsPath := Output(filepath.Join(r.workdir.Folder, r.flow.rejectsName()))
	r.Record.Rejects = string(rejectsPath)
	rejects, models := slices.Clone(r.rejects), slices.Clone(r.models)
	digests := []string{string(rejectsPath)}
	for _, entry := range rejects {
		digests = append(digests, entry.Files[rejectsFile].Digest)
	}
	if !r.NoSamples {
		r.Record.Samples = filepath.Join(r.workdir.Folder, "samples", filepath.Base(r.Record.Rejects))
	}
	samples, samplesPath := slices.Clone(r.samples), Output(r.Record.Samples)
	digests = append(digests, string(samplesPath))
	for _, entry := range samples {
		digests = append(digests, entry.Files[samplesFile].Digest)
	}
	for _, model := range models {
		digests = append(digests, model.name, model.entry.Files[modelFile].Digest)
	}
	return r.jobTask(nil, store.Key("records", digests), func(ctx context.Context, job *Job) error {
		if err := joinEntries(ctx, job, rejectsPath, rejectsFile, rejects...); err != nil {
			return err
		}
		if samplesPath != "" {
			if err := joinEntries(ctx, job, samplesPath, samplesFile, samples...); err != nil {
				return err
			}
		}
		for _, model := range models {
			if err := joinEntries(ctx, job, Output(filepath.Join(r.workdir.Folder, model.name)), modelFile, model.entry); err != nil {
				return err
			}
		}
		return nil
	})
}

func joinEntries(ctx context.Context, job *Job, path Output, name string, entries ...*store.Entry) error {
	file, err := job.Create(path)
	for _, entry := range entries {
		if err == nil {
			err = entry.CopyTo(ctx, file, name)
		}
	}
	return err
}
