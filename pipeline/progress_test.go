package pipeline_test

import (
	"context"
	"testing"

	"github.com/corpus/corpus/pipeline"
)

func TestRowsCountAsDoneOnlyOnceTheStagesHaveHadThem(t *testing.T) {
	reports := make(chan pipeline.Progress)
	var during pipeline.Progress
	waiting := pipeline.NewStage(pipeline.Doc{Name: "waiting"}, struct{}{}, func(struct{}, *pipeline.Setup) (pipeline.Stage, error) {
		return pipeline.Map{Start: func() (pipeline.Process, error) {
			return func(context.Context, *pipeline.Batch) error {
				<-reports // This one may have been made before the rows were read.
				during = <-reports
				return nil
			}, nil
		}}, nil
	})
	folder := newFolder(t, map[string]string{"in.en": "moss\n"})
	folder.Catalogue = append(folder.Catalogue, waiting)
	folder.Options.Progress = func(progress pipeline.Progress) {
		select {
		case reports <- progress:
		default:
		}
	}
	folder.Run("{read: [text: {files: {en: in.en}}], stages: [waiting], write: [text: {dir: out}]}")
	if during.Step != "waiting, write" || during.Fraction != 0 {
		t.Errorf("while the stage had the only row, the progress was %+v", during)
	}
}

func TestARunThatOnlyPublishesIsNotUpToDate(t *testing.T) {
	const text = "{read: [text: {files: {en: in.en}}], write: [text: {dir: out}]}"
	folder := newFolder(t, map[string]string{"in.en": "moss\n", "out/train.en": "someone's own\n"})
	_ = folder.Fail(text, "is in the way")
	remove(t, folder, "out")
	if record := folder.Run(text); record.UpToDate || record.TasksRun != 0 {
		t.Errorf("the run that published: %+v", record)
	}
	if !folder.Run(text).UpToDate {
		t.Error("the next run was not up to date")
	}
}
