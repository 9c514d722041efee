// Package flowtest runs pipelines and single stages for tests.
package flowtest

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/corpus/corpus/internal/testkit"
	"github.com/corpus/corpus/pipeline"
)

// Folder is a temporary folder in which pipelines run.
type Folder struct {
	Path      string
	Catalogue pipeline.Catalogue
	Options   pipeline.Options
	// Log holds the last run's warnings and messages.
	Log []string

	t testing.TB
}

// New makes a folder that holds the given files.
func New(t testing.TB, catalogue pipeline.Catalogue, files map[string]string) *Folder {
	t.Helper()
	folder := &Folder{Path: t.TempDir(), Catalogue: catalogue, t: t}
	for name, content := range files {
		folder.Write(name, content)
	}
	return folder
}

// Write stores a file and returns its path.
func (f *Folder) Write(name, content string) string {
	f.t.Helper()
	return testkit.Write(f.t, f.Path, name, content)
}

// Read returns a file's content.
func (f *Folder) Read(name string) string {
	f.t.Helper()
	return string(testkit.Read(f.t, filepath.Join(f.Path, name)))
}

// Lines returns a file's lines.
func (f *Folder) Lines(name string) []string {
	f.t.Helper()
	return testkit.Lines(f.t, filepath.Join(f.Path, name))
}

// Has reports whether a file or folder exists.
func (f *Folder) Has(name string) bool {
	_, err := os.Stat(filepath.Join(f.Path, name))
	return err == nil
}

// Try saves a pipeline as pipeline.yaml, checks it and runs it. Each of set is NAME=VALUE.
func (f *Folder) Try(text string, set ...string) (*pipeline.Record, error) {
	f.t.Helper()
	return f.TryFile(f.Write("pipeline.yaml", text), set...)
}

// TryFile checks and runs a pipeline file.
func (f *Folder) TryFile(path string, set ...string) (*pipeline.Record, error) {
	vars := map[string]string{}
	for _, setting := range set {
		name, value, _ := strings.Cut(setting, "=")
		vars[name] = value
	}
	file, err := pipeline.Load(path, f.Catalogue, vars)
	if err != nil {
		return nil, err
	}
	options := f.Options
	f.Log, options.Log = nil, func(line string) { f.Log = append(f.Log, line) }
	return file.Run(f.t.Context(), options)
}

// Run is Try for a pipeline that must succeed. It returns the record of the last flow.
func (f *Folder) Run(text string, set ...string) pipeline.FlowRecord {
	f.t.Helper()
	record, err := f.Try(text, set...)
	if err != nil {
		f.t.Fatal(err)
	}
	return record.Flows[len(record.Flows)-1]
}

// Fail is Try for a pipeline that must fail, with a message that has each of the phrases.
func (f *Folder) Fail(text string, phrases ...string) error {
	f.t.Helper()
	_, err := f.Try(text)
	if err == nil {
		f.t.Fatalf("the run succeeded; want an error with %q", phrases)
	}
	for _, phrase := range phrases {
		if !strings.Contains(err.Error(), phrase) {
			f.t.Errorf("the error lacks %q:\n%v", phrase, err)
		}
	}
	return err
}

// Apply puts lines through one stage, as `corpus apply` does. Each of flags is OPTION=VALUE.
func Apply(t testing.TB, catalogue pipeline.Catalogue, stage, input string, flags ...string) (string, error) {
	var output strings.Builder
	_, err := catalogue.Apply(t.Context(), call(stage, flags), pipeline.Options{Stdin: strings.NewReader(input), Stdout: &output})
	return output.String(), err
}

// Learn returns the model that `corpus learn` writes.
func Learn(t testing.TB, catalogue pipeline.Catalogue, stage, input string, flags ...string) (string, error) {
	var output strings.Builder
	_, err := catalogue.Learn(t.Context(), call(stage, flags), pipeline.Options{Stdin: strings.NewReader(input), Stdout: &output})
	return output.String(), err
}

func call(stage string, flags []string) pipeline.Call {
	call := pipeline.Call{Name: stage, Flags: map[string][]string{}}
	for _, flag := range flags {
		name, value, _ := strings.Cut(flag, "=")
		call.Flags[name] = append(call.Flags[name], value)
	}
	return call
}
