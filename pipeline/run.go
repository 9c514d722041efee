package pipeline

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"time"
	"unicode"

	"github.com/corpus/corpus/internal/store"
)

// Options are the surroundings of a run. None of them changes its outputs. The zero value uses every core and says nothing.
type Options struct {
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

func (o Options) withDefaults() Options {
	if o.Workers <= 0 {
		o.Workers = runtime.GOMAXPROCS(0)
	}
	o.Stdin, o.Stdout = cmp.Or[io.Reader](o.Stdin, os.Stdin), cmp.Or[io.Writer](o.Stdout, os.Stdout)
	var mutex sync.Mutex
	o.Log, o.Progress = serialised(&mutex, o.Log), serialised(&mutex, o.Progress)
	return o
}

func serialised[T any](mutex *sync.Mutex, call func(T)) func(T) {
	return func(value T) {
		mutex.Lock()
		defer mutex.Unlock()
		if call != nil {
			call(value)
		}
	}
}

// run is what the flows of one run share.
type run struct {
	Options
	file      *File
	sizes     sizes
	workdir   *store.Workdir
	inputs    []string
	writtenBy map[string]int
	spooled   map[string]string
}

func (r *run) warn(message string) { r.Log("warning: " + message) }

// Run runs the flows in order, and skips all work that an earlier run has finished. Cancelling the context stops
// it so that the next run resumes. The error is [Findings] if the pipeline turns out to be wrong.
// The record is nil only if the work folder could not be opened.
func (f *File) Run(ctx context.Context, options Options) (*Record, error) {
	r := &run{Options: options.withDefaults(), file: f, sizes: defaultSizes, writtenBy: map[string]int{}, spooled: map[string]string{}}
	path, err := filepath.Abs(f.path)
	if err != nil {
		return nil, err
	}
	r.inputs = []string{path}
	if r.workdir, err = store.Open(f.Workdir(), r.warn); err != nil {
		return nil, err
	}
	record := &Record{Format: recordFormat, Version: r.Version, Unicode: unicode.Version, Pipeline: path,
		Started: time.Now(), Workers: r.Workers, Status: "running", Flows: []FlowRecord{}}
	recordPath := filepath.Join(r.workdir.Folder, store.RecordName)
	if err = store.WriteJSON(recordPath, record); err == nil {
		err = r.runFlows(ctx, record)
	}
	if record.Status, record.Seconds = "finished", time.Since(record.Started).Seconds(); err != nil {
		record.Status, record.Error = "failed", err.Error()
	}
	for _, spooled := range r.spooled {
		_ = os.Remove(spooled)
	}
	// On a full disk the record fails too, and the first cause is the one to tell.
	return record, cmp.Or(err, store.WriteJSON(recordPath, record), r.workdir.Close())
}

func (r *run) runFlows(ctx context.Context, record *Record) error {
	var keys []string
	for _, flow := range r.file.flows {
		if err := r.prepare(ctx, flow); err != nil {
			return err
		}
		flowRun := &flowRun{run: r, flow: flow}
		if err := flowRun.runFlow(ctx); err != nil {
			return err
		}
		record.Flows, keys = append(record.Flows, flowRun.Record), append(keys, flowRun.Keys...)
	}
	return r.workdir.Prune(record.Pipeline, keys)
}

// prepare builds a flow again if checking could not see its inputs as they are now.
func (r *run) prepare(ctx context.Context, f *flow) error {
	if f.ran || f.isDeferred() || f.touchedFile() != "" {
		findings := f.decode(&paths{folder: r.file.folder, spool: func(path string) (string, error) { return r.spool(ctx, path) }})
		if err := cmp.Or(ctx.Err(), append(findings, f.build()...).Err()); err != nil {
			return err
		}
	}
	f.ran = true
	for _, c := range f.components() {
		c.stats, c.model = Stats{}, nil
		for _, warning := range c.warnings {
			r.warn(warning)
		}
	}
	for _, path := range f.files() {
		r.inputs = append(r.inputs, string(path))
	}
	return nil
}

// spool copies a stream to a file, which can be digested and then read by several tasks.
func (r *run) spool(ctx context.Context, path string) (string, error) {
	if spooled, done := r.spooled[path]; done {
		return spooled, nil
	}
	name := "standard-input"
	if path != stdinPath {
		name = fmt.Sprintf("pipe-%d-%s", len(r.spooled), filepath.Base(path))
	}
	spooled := filepath.Join(r.workdir.Cache.Folder, name)
	r.spooled[path] = spooled
	copied := make(chan error, 1)
	// Opening or reading a pipe can block for ever, and must not hold up a run that is told to stop.
	go func() { copied <- r.copyStream(ctx, path, spooled) }()
	select {
	case err := <-copied:
		return spooled, err
	case <-ctx.Done():
		return spooled, ctx.Err()
	}
}

// unspool gives streams back their own names in a text, since their copies do not outlive the run.
func (r *run) unspool(text string) string {
	for path, spooled := range r.spooled {
		if path == stdinPath {
			path = "standard input"
		}
		text = strings.ReplaceAll(text, spooled, path)
	}
	return text
}

func (r *run) copyStream(ctx context.Context, path, spooled string) error {
	stream := r.Stdin
	if path != stdinPath {
		pipe, err := os.Open(path)
		if err != nil {
			return err
		}
		defer pipe.Close()
		stream = pipe
	}
	file, err := os.Create(spooled)
	if err != nil {
		return err
	}
	return errors.Join(store.Copy(ctx, file, stream), file.Close())
}
