package contract

import (
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/corpus/corpus/internal/format/yamlfile"
	"github.com/corpus/corpus/pipeline/internal/batch"
	"github.com/corpus/corpus/pipeline/internal/config"
)

// Setup is what a component may ask and declare while it is being built.
type Setup struct {
	component *Component
	schema    Schema
	seed      uint64
	findings  config.Findings
}

// Schema is the columns at one point of a flow. While it is incomplete there may be more.
type Schema struct {
	Fields     []batch.Field
	Incomplete bool
	Metadata   map[string]Metadata
}

func (s Schema) clone() Schema {
	copied := Schema{slices.Clone(s.Fields), s.Incomplete, map[string]Metadata{}}
	maps.Copy(copied.Metadata, s.Metadata)
	return copied
}

func (s Schema) Names() []string {
	names := make([]string, len(s.Fields))
	for i, field := range s.Fields {
		names[i] = field.Name
	}
	return names
}

// Fields returns the columns that reach the component, with those that it has added. While a file is checked
// they may be incomplete: then raise no error for a missing one, since the component is built again before it runs.
func (s *Setup) Fields() (fields []batch.Field, complete bool) {
	return slices.Clone(s.schema.Fields), !s.schema.Incomplete
}

// SetFields declares the columns that leave a stage, in order. The engine drops any others. A new one counts as added.
func (s *Setup) SetFields(fields []batch.Field) {
	before := s.schema.Names()
	s.schema.Fields = nil
	for _, field := range fields {
		if slices.Contains(before, field.Name) {
			s.put(field)
		} else {
			s.Add(field.Name, field.Type)
		}
		s.Nest(field)
	}
	maps.DeleteFunc(s.schema.Metadata, func(column string, _ Metadata) bool { return !slices.Contains(s.schema.Names(), column) })
}

// Add declares a column that the component fills, and the columns that it fills it from: by default, all that its options name.
// It takes the place of a column with the same name, and keeps that one's metadata if it is made from it.
func (s *Setup) Add(name string, columnType batch.Type, from ...string) {
	if len(from) == 0 {
		from = s.component.NamedColumns()
	}
	if s.component.Writes[name] = from; !slices.Contains(from, name) {
		delete(s.schema.Metadata, name)
	}
	s.put(batch.Field{Name: name, Type: columnType})
}

func (s *Setup) put(field batch.Field) {
	if err := CheckColumnName(field.Name); err != nil {
		s.findings = append(s.findings, s.component.Finding("", err.Error()))
	}
	if i := slices.Index(s.schema.Names(), field.Name); i >= 0 {
		field.Within, field.Optional = s.schema.Fields[i].Within, s.schema.Fields[i].Optional
		s.schema.Fields[i] = field
	} else {
		s.schema.Fields = append(s.schema.Fields, field)
	}
}

// StoredAs declares that a reader's files have a column under another name, so that it can be followed back to the flow that wrote them.
func (s *Setup) StoredAs(column, nameInFiles string) { s.component.StoredNames[column] = nameInFiles }

func CheckColumnName(name string) error {
	if name == "" || name == "id" || name == "split" {
		return fmt.Errorf("a column cannot be called %q: every row already has an id and a split", name)
	}
	return nil
}

// UnknownColumns declares that a reader's columns show only when it reads.
func (s *Setup) UnknownColumns() { s.schema.Incomplete = true }

// Require checks that a column exists, for an option that names one without being of type [Columns] or [ColumnName].
func (s *Setup) Require(option, column string) {
	s.require(s.component.Finding(option, ""), column)
}

func (s *Setup) require(at config.Finding, column string) {
	if names := s.schema.Names(); !s.schema.Incomplete && !slices.Contains(names, column) {
		at.Message = fmt.Sprintf("there is no column %q here%s", column, yamlfile.Suggest(column, names))
		s.findings = append(s.findings, at)
	}
}

// Uses declares a file that the component reads and that no option of type [Input] names.
func (s *Setup) Uses(file config.Input) { s.component.uses = append(s.component.uses, file) }

// NeverReused declares that the output depends on things that no key can cover, so that each run makes it again.
func (s *Setup) NeverReused() { s.component.neverReused = true }

// DependsOn adds to the cache key something beside options and files that the output depends on, such as a model's digest.
// The run's record lists it.
func (s *Setup) DependsOn(fact string) { s.component.Facts = append(s.component.Facts, fact) }

// Saves declares outputs that follow from the component's options and files alone, and that write makes with [Job.Create].
func (s *Setup) Saves(write func(ctx context.Context, job *Job) error) { s.component.Save = write }

// UsesGPU has a cluster's jobs ask for a GPU for this reader, or for this stage's Costly [Map]. It returns [Setup.GPUGranted].
func (s *Setup) UsesGPU() (granted bool) {
	s.component.UsesGPU = true
	return s.GPUGranted()
}

// GPUGranted reports whether the flow's slurm block has gpus, in which case this machine need not have one.
func (s *Setup) GPUGranted() bool { return s.component.GpusGranted }

// Folder returns the absolute path of the pipeline file's folder, or of the current one outside a pipeline.
// Options of the path types are resolved already; this is for a component that starts a program.
func (s *Setup) Folder() string {
	return (&config.Paths{}).Resolve(config.Expansion{Text: filepath.Dir(s.component.File)})
}

// Given reports whether the user gave an option, even as an empty list.
func (s *Setup) Given(option string) bool { return s.component.Given[option] != nil }

// Errorf returns an error that points at an option in the pipeline file. Other errors point at the component.
func (s *Setup) Errorf(option, format string, args ...any) error {
	return config.Findings{s.component.Finding(option, fmt.Sprintf(format, args...))}
}

// Warnf records a warning, which checking and running both show.
func (s *Setup) Warnf(format string, args ...any) {
	s.component.Warnings = append(s.component.Warnings, fmt.Sprintf(format, args...))
}

// Notef records a remark that only checking shows, such as a guess that the user may want to confirm.
func (s *Setup) Notef(format string, args ...any) {
	s.component.Notes = append(s.component.Notes, fmt.Sprintf(format, args...))
}

// Random returns the component's own source of randomness, and makes the seed part of its cache key.
func (s *Setup) Random() Random {
	s.DependsOn(fmt.Sprint("seed ", s.seed, " ", s.component.Occurrence))
	return NewRandom(xxh3.HashStringSeed(fmt.Sprint(s.component.Spec.Name, " ", s.component.Occurrence), s.seed))
}

// PlansRun reports whether the component is built to check or run a pipeline file. It is false for a stage
// that is called alone, as by `corpus apply`, and for one that repeats or undoes a finished run.
func (s *Setup) PlansRun() bool {
	return s.component.Name.Line > 0 && s.component.RecordedOptions == nil
}

// Replays reports whether the stage repeats or undoes a finished run, and so gets no train rows.
func (s *Setup) Replays() bool { return s.component.RecordedOptions != nil }

// TermsForNewText returns the glossaries that `corpus encode --terms` gives. It refuses them if no stage asks.
func (s *Setup) TermsForNewText() config.Inputs {
	s.component.TakesTerms = true
	return s.component.NewTerms
}

// Predates reports whether the stage repeats or undoes a run that was made before it had an option.
func (s *Setup) Predates(option string) bool {
	_, recorded := s.component.RecordedOptions[option]
	return s.component.RecordedOptions != nil && !recorded
}

// Glob returns the pattern that matched a file of an [Inputs] option, or "" if the file was named.
func (s *Setup) Glob(file config.Input) string { return s.component.globs[file] }
