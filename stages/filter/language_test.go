package filter_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/corpus/corpus/internal/flowtest"
	"github.com/corpus/corpus/internal/testkit"
	"github.com/corpus/corpus/stages"
)

func toyModel() string {
	return filepath.Join(testkit.Root(), "internal/lang/fasttext/testdata/three.ftz")
}

func TestIdentifyAddsALabelAndItsConfidence(t *testing.T) {
	for _, c := range []struct {
		flags []string
		want  string
	}{{nil, "de\t1"}, {[]string{"model=" + toyModel()}, "deu_Latn\t0.9"}} {
		got, err := flowtest.Apply(t, stages.Catalogue(), "identify", "der Hund und die Katze schlafen nicht im Garten\n\n", c.flags...)
		if err != nil || !strings.HasPrefix(got, c.want) || strings.Count(got, "\n") != 2 {
			t.Errorf("%v: got %q and %v", c.flags, got, err)
		}
	}
	notAModel := testkit.Write(t, t.TempDir(), "lid.bin", "<html>")
	_, err := flowtest.Apply(t, stages.Catalogue(), "identify", "x\n", "model="+notAModel)
	if err == nil || !strings.Contains(err.Error(), "lid.bin") {
		t.Errorf("got %v", err)
	}
}

func TestMovingTheCutOfAUsersLanguageModelScoresNothingAgain(t *testing.T) {
	folder := flowtest.New(t, stages.Catalogue(), map[string]string{"in": "Der Hund schläft im Garten.\nThe dog sleeps in the garden.\n"})
	flow := "read: [text: {files: {de: in}}]\nwrite: [tsv: {dir: out}]\n" +
		"stages: [language: {columns: de, min: %v, languages: {de: %s}, model: " + toyModel() + "}]"
	folder.Run(fmt.Sprintf(flow, 0.2, "de"))
	if got := folder.Read("out/train.tsv"); got != "Der Hund schläft im Garten.\n" {
		t.Errorf("kept %q", got)
	}
	moved := folder.Run(fmt.Sprintf(flow, 0, "de"))
	if got := folder.Read("out/train.tsv"); strings.Count(got, "\n") != 2 {
		t.Errorf("kept %q", got)
	}
	if rescored := folder.Run(fmt.Sprintf(flow, 0.1, "en")); moved.TasksRun != rescored.TasksRun-2 {
		t.Errorf("%d tasks moved the cut, and %d also fitted and scored", moved.TasksRun, rescored.TasksRun)
	}
}

func TestLanguageReportsNoIntruderThatItHasNotSeen(t *testing.T) {
	folder := flowtest.New(t, stages.Catalogue(), map[string]string{"in": "དེ་རིང་ཆར་པ་འབབ།\nཁོས་ཇ་བཏུངས།\n"})
	record := folder.Run("read: [text: {files: {bo: in}}]\nstages: [language: {columns: bo}]\nwrite: [tsv: {dir: out}]")
	if notes := record.Components[1].Notes; len(notes) != 1 || !strings.Contains(notes[0], "lacks the language") {
		t.Errorf("the notes are %q", notes)
	}
}

func TestLanguageSaysWhenAColumnIsMisnamed(t *testing.T) {
	var rows string
	for i := range 60 {
		rows += fmt.Sprintf("Le chien dort dans le jardin depuis %d heures.\n", i)
	}
	folder := flowtest.New(t, stages.Catalogue(), map[string]string{"in": rows})
	record := folder.Run("read: [text: {files: {de: in}}]\nstages: [language: {columns: de}]\nwrite: [tsv: {dir: out}]")
	if warnings := fmt.Sprint(record.Components[1].Warnings); !strings.Contains(warnings, "most of column de seems to be in fr") {
		t.Errorf("got %s", warnings)
	}
}
