package pipeline_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/corpus/corpus/pipeline"
	"github.com/corpus/corpus/stages"
)

// isFinding reports whether an error is exactly one finding, which ends as given.
func isFinding(err error, ending string) bool {
	var findings pipeline.Findings
	return errors.As(err, &findings) && len(findings) == 1 && strings.HasSuffix(findings.Error(), ending)
}

const (
	reads  = "read: [text: {files: {en: in.en}}]\n"
	writes = "write: [text: {dir: out}]\n"
)

func TestEachFaultGivesOneFindingAtItsPlace(t *testing.T) {
	folder := newFolder(t, map[string]string{"in.en": "moss\n"})
	for text, want := range map[string]string{
		"":                     `1:1: the file is empty: a pipeline needs read and write`,
		reads:                  `1:1: this flow has nothing under "write"`,
		reads + "wrte: []":     `2:1: a flow has no key "wrte"; did you mean "write"?`,
		reads + writes + reads: `3:1: "read" is already given on line 1`,
		reads + writes + "stages: [tokenise: {columns: en}]":               `3:10: there is no stage "tokenise"; did you mean "tokenize"?`,
		reads + writes + "stages: [parquet: {dir: x}]":                     `3:10: there is no stage "parquet"; the reader of that name belongs under "read"`,
		reads + writes + "stages: [tokenize: {colums: en}]":                `3:21: tokenize has no option "colums"; did you mean "columns"?`,
		reads + writes + "stages: [shuffle: {memory: 1GiB}]":               `3:20: shuffle has no option "memory"; it is a key of the flow, beside read and write`,
		reads + writes + "stages: [tokenize]":                              `3:10: tokenize needs the option "columns"`,
		reads + writes + "stages: [tokenize: {columns: [en, En]}]":         `3:35: there is no column "En" here; did you mean "en"?`,
		reads + writes + "stages: [tokenize: {columns: [en, en]}]":         `3:30: column "en" is listed twice`,
		reads + writes + "stages: [bpe: {columns: en, merges: many}]":      `3:37: expected an integer here, not "many"`,
		reads + writes + "stages: [bpe: {columns: en, merges: [1]}]":       `3:37: expected an integer here`,
		reads + writes + "stages: [ratio: {columns: en, max: 0.5}]":        `3:36: 0.5 is too small: the least is 1`,
		reads + writes + "stages: [length: {columns: en, unit: word}]":     `3:38: "word" is not allowed here; did you mean "words"?`,
		reads + writes + "stages: [split: {valid: 0.6, test: 0.6}]":        `3:10: split: the shares add up to more than 1`,
		reads + writes + "stages:\n- tokenize:\n  columns: en":             `5:3: expected one stage for each "-": if "columns" is an option, indent it further`,
		reads + writes + "stages: {shuffle: {}}":                           `3:9: expected a list here: begin each stage with "- "`,
		reads + "vars: {out: x}\nwrite: [text: {dir: $oot}]":               `3:21: unknown variable "oot" (write $$ for a dollar sign); did you mean "out"?`,
		reads + "vars: {out: }\nworkdir: $out\nwrite: [text: {dir: $out}]": `2:8: variable "out" has no value: give one with --set out=…`,
		reads + "vars: {a: $b, b: $a}\nwrite: [text: {dir: $a}]":           `2:8: variable "a" refers to itself, or grows past the limit of 1 MiB`,
		reads + "write: [text: {dir: ${out}}]":                             `(inside brackets, "${name}" needs its quotes)`,
		reads + "seed:\u00a01\n" + writes:                                  `where YAML needs an ordinary one)`,
		reads + "seed：1\n" + writes:                                        `where YAML needs an ordinary one)`,
		reads + "write:\n\t- text: {dir: out}":                             `(indent with spaces, not tabs)`,
		writes + "read: [text: {files: {en: im.en}}]":                      `im.en does not exist; did you mean "in.en"?`,
		writes + "read: [text: {files: {en: '*.de'}}]":                     `*.de`,
		writes + "read: [text: {files: {id: in.en}}]":                      `2:8: a column cannot be called "id": every row already has an id and a split`,
		writes + "read: [text: {files: {en: in.en}, split: ../up}]":        `2:42: "../up" cannot name a split: use ASCII letters, digits, '_', '.' and '-'`,
		reads + "write: [text: {dir: pipeline.yaml}]":                      `pipeline.yaml is a file, and a folder is needed here`,
		reads + "write: [text: {dir: in.en/text}]":                         `in.en is a file, and a folder is needed here`,
		reads + "stages: [bpe: {columns: en, save: .}]":                    `is a folder, and a file is needed here`,
		"a: &a [*a]":                         `levels and 4194304 values`,
		reads + strings.Repeat("#\n", 1<<21): `1:1: the file is larger than the limit of 4 MiB`,
	} {
		if _, err := folder.Try(text); !isFinding(err, want) {
			t.Errorf("%.200q:\ngot  %v\nwant %s", text, err, want)
		}
	}
	if _, err := folder.Try("vars: {out: x}\n"+reads+writes, "ot=y"); !isFinding(err, `--set gives "ot", which vars does not declare; did you mean "out"?`) {
		t.Errorf("got %v", err)
	}
	if folder.Has(".corpus") || folder.Has("out") {
		t.Error("work started on a wrong file")
	}
}

func TestAllFlowsAreCheckedBeforeAnyRuns(t *testing.T) {
	folder := newFolder(t, map[string]string{"in.en": "moss\n"})
	_, err := folder.Try(reads + writes + "seed: x\n---\nread: [text: {files: {en: out/train.en}}]\nstages: [shufle]\nwrite: [text: {}]")
	var findings pipeline.Findings
	if !errors.As(err, &findings) || len(findings) != 3 || findings[0].Line != 3 || findings[1].Line != 6 || findings[2].Line != 7 || folder.Has("out") {
		t.Errorf("got %v", err)
	}
}

func TestAliasExplosionIsRefused(t *testing.T) {
	text := "a: &a [x, x, x, x, x, x, x, x, x]\n"
	for c := 'b'; c <= 'z'; c++ {
		text += string(c) + ": &" + string(c) + " [" + strings.Repeat("*"+string(c-1)+", ", 9) + "]\n"
	}
	_ = newFolder(t, nil).Fail(text, "past the limit")
}

func TestVariablesAndPaths(t *testing.T) {
	folder := newFolder(t, map[string]string{"data [1]/a.en": "Cost $5\n", "data [1]/b.en": "x\n", "elsewhere/keep": ""})
	t.Chdir(filepath.Join(folder.Path, "elsewhere"))
	text := "\ufeff" + strings.ReplaceAll(`
vars: {out: beside, name: "${out}_$$", sides: [en], model: ""}
read: [text: {files: {en: "data [1]/*.en"}}]
stages:
  - replace: &rule {columns: $sides, pattern: '(\d)$', with: '$1$$'}
  - replace: {<<: *rule, pattern: '(x)$'}
  - truecase: {columns: en, model: $model}
write: [text: {dir: $name}]`, "\n", "\r\n")
	folder.Run(text)
	if got := folder.Read("beside_$/train.en"); got != "Cost $5$\nx$\n" {
		t.Errorf("got %q", got)
	}
	if folder.Run(text, "out=here", "sides=[en]"); !folder.Has("elsewhere/here_$/train.en") {
		t.Error("a path from --set is not relative to the current directory")
	}
}

func FuzzLoad(f *testing.F) {
	f.Add(everyKindOfStep)
	f.Add("vars: {a: [$a], b: {files: $b}}\nread: [text: $b]\nstages: [dedup: {columns: $a}]\nwrite: [text]\n---\n[1]")
	f.Add("read: &r [text: {<<: [*r]}]\nprotect: ['(']\nmemory: -1")
	catalogue := stages.Catalogue()
	f.Fuzz(func(t *testing.T, text string) {
		path := filepath.Join(t.TempDir(), "pipeline.yaml")
		if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
		var findings pipeline.Findings
		if _, err := pipeline.Load(path, catalogue, nil); err != nil && (!errors.As(err, &findings) || findings[0].Line == 0) {
			t.Errorf("an error has no position: %v", err)
		}
	})
}

func TestOutputsThatCannotBeKeptAreRefused(t *testing.T) {
	folder := newFolder(t, map[string]string{"in.en": "moss\n"})
	for out, want := range map[string]string{"-": "the stream writer prints to standard output", folder.Path + "/\xb5\xd8": "the path is not valid UTF-8"} {
		if _, err := folder.Try("vars: {out: }\n"+reads+"write: [text: {dir: $out}]", "out="+out); !isFinding(err, want) {
			t.Errorf("%q: got %v", out, err)
		}
	}
}

func TestAMisspeltSplitIsPointedOut(t *testing.T) {
	folder := newFolder(t, map[string]string{"in.en": "moss\nfern\n"})
	folder.Run(reads + writes + "stages: [split: {valid: 1}, dedup: {splits: [train, valid]}, empty: {columns: en, splits: vaild}]")
	if len(folder.Log) != 1 || !strings.HasSuffix(folder.Log[0], `3:91: no row is in split "vaild" here; did you mean "valid"?`) {
		t.Errorf("got %q", folder.Log)
	}
}
