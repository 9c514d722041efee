// Package runner runs a flow as a sequence of steps whose tasks are cached in the work folder.
package runner

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"sync"
	"time"
	"unicode"

	"github.com/corpus/corpus/internal/work/plan"
	"github.com/corpus/corpus/internal/work/storage"
	"github.com/corpus/corpus/internal/work/store"
	"github.com/corpus/corpus/internal/work/stored"
	"github.com/corpus/corpus/pipeline/internal/batch"
	"github.com/corpus/corpus/pipeline/internal/flows"
)

// Options say how a run is carried out. None of them changes its outputs. The zero value uses every core and says nothing.
type Options struct {
	// Workers is how many cores to keep busy.
	Workers int
	// Version is the program's, for the record.
	Version string
	// NoSamples leaves out the sample of each flow's rows, from which a report is made.
	NoSamples bool
	// Stdin and Stdout default to the process's own.
	Stdin  io.Reader
	Stdout io.Writer
	// Log gets warnings and messages as they arise, and Progress a few reports a second. No two calls overlap.
	Log      func(line string)
	Progress func(Progress)
}

func WithDefaults(o Options) Options {
	if o.Workers <= 0 {
		o.Workers = runtime.GOMAXPROCS(0)
	}
	o.Stdin, o.Stdout = cmp.Or[io.Reader](o.Stdin, os.Stdin), cmp.Or[io.Writer](o.Stdout, os.Stdout)
	var mutex sync.Mutex
	o.Log, o.Progress = Serialised(&mutex, o.Log), Serialised(&mutex, o.Progress)
	return o
}

func Serialised[T any](mutex *sync.Mutex, call func(T)) func(T) {
	return func(value T) {
		mutex.Lock()
		defer mutex.Unlock()
		if call != nil {
			call(value)
		}
	}
}

// Session is what the flows of one run share.
type Session struct {
	Options
	File      *flows.File
	Sizes     batch.Sizes
	Started   time.Time
	Workdir   *store.Workdir
	Inputs    []string
	writtenBy map[string]int
	spooled   map[string]string
	client    *storage.Client
}

func (r *Session) Warn(message string) { r.Log("warning: " + message) }

// Run runs or resumes the flows in order, in this process.
func Run(ctx context.Context, f *flows.File, options Options) (*flows.Record, error) {
	r, err := OpenSession(ctx, f, options)
	if err != nil {
		return nil, err
	}
	r.Workdir.Cache.Evicts = true
	started := time.Now()
	// A file that turns out to be wrong leaves the last run's record, as it does when it is loaded.
	if err := r.Fetch(ctx); err != nil {
		_ = r.Workdir.Close()
		return nil, err
	}
	record, err := r.Recorded(started, func(record *flows.Record) error {
		if err := plan.In(r.Workdir.Folder).Clear(); err != nil {
			return err
		}
		return r.RunFlows(ctx, record, runHere)
	})
	for _, spooled := range r.spooled {
		_ = os.Remove(spooled)
	}
	return record, cmp.Or(err, r.Workdir.Close())
}

func NewSession(f *flows.File, options Options) *Session {
	return &Session{
		Options:   WithDefaults(NamingURLs(options, f.Mirror())),
		File:      f,
		Sizes:     batch.DefaultSizes,
		writtenBy: map[string]int{},
		spooled:   map[string]string{},
	}
}

// OpenSession starts a run that holds the work folder.
func OpenSession(ctx context.Context, f *flows.File, options Options) (*Session, error) {
	r := NewSession(f, options)
	path, err := filepath.Abs(f.Path)
	if err != nil {
		return nil, err
	}
	r.Inputs = []string{path}
	if r.Workdir, err = store.Open(ctx, f.Workdir(), r.Warn); err != nil {
		return nil, err
	}
	r.client = NewClient(f.Mirror(), r.Options)
	r.Workdir.Remote = r.client
	return r, nil
}

// Recorded keeps run.json before and after the work.
func (r *Session) Recorded(started time.Time, work func(*flows.Record) error) (*flows.Record, error) {
	r.Started = started
	record := &flows.Record{Format: stored.Record, Version: r.Version, Unicode: unicode.Version, Pipeline: r.Inputs[0],
		Started: started, Workers: r.Workers, Status: plan.Running, Flows: []flows.FlowRecord{}}
	path := filepath.Join(r.Workdir.Folder, store.RecordName)
	err := store.WriteJSON(path, record)
	if err == nil {
		err = r.File.Mirror().NameIn(work(record))
	}
	if record.Seconds = time.Since(started).Seconds(); err == nil {
		record.Status = plan.Finished
	} else if !errors.Is(err, ErrStop) {
		record.Status, record.Error = plan.Failed, err.Error()
	}
	// On a full disk the record fails too, and the first cause is the one to tell.
	return record, cmp.Or(err, store.WriteJSON(path, record))
}

func (r *Session) RunFlows(ctx context.Context, record *flows.Record, runFlow func(context.Context, *FlowRun) error) error {
	var keys []string
	for _, flow := range r.File.Flows {
		flow.Earlier = record.Flows
		flowRun := &FlowRun{Session: r, Flow: flow}
		if err := runFlow(ctx, flowRun); err != nil {
			return err
		}
		record.Flows, keys = append(record.Flows, withURLs(flowRun.Record, r.File.Mirror())), append(keys, flowRun.Keys...)
	}
	return r.Workdir.Prune(record.Pipeline, keys)
}

func runHere(ctx context.Context, r *FlowRun) error {
	if err := r.Prepare(ctx, r.Flow); err != nil {
		return err
	}
	return r.RunFlow(ctx)
}

// Prepare builds a flow again if checking could not see its inputs as they are now.
func (r *Session) Prepare(ctx context.Context, f *flows.Flow) error {
	if f.Ran || f.IsDeferred() || f.TouchedFile() != "" {
		paths := r.File.Paths()
		paths.Spool = func(path string) (string, error) { return r.spool(ctx, path) }
		findings := f.Decode(paths)
		if err := cmp.Or(ctx.Err(), append(findings, f.Build()...).Err()); err != nil {
			return err
		}
	}
	f.Ran = true
	for _, c := range f.Components() {
		c.Stats, c.Model = batch.Stats{}, nil
		for _, warning := range c.Warnings {
			r.Warn(warning)
		}
	}
	for _, path := range f.Files() {
		r.Inputs = append(r.Inputs, string(path))
	}
	return nil
}

// ErrStop ends a process's walk through the steps, where the rest is for other processes.
var ErrStop = errors.New("the next step is another process's")
