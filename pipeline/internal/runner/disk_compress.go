package runner

import (
	"cmp"
	"context"
	"io"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/corpus/corpus/internal/work/store"
	"github.com/corpus/corpus/pipeline/internal/batch"
)

// compressor compresses kept rows beside the steps that follow, one file at a time, and so uses the cores that those leave idle.
// The plain files stay until the flow ends.
type compressor struct {
	begun   map[string]compression // by path
	cancels []context.CancelFunc
	running sync.WaitGroup
	turn    sync.Mutex
}

// compression is done by its first caller.
type compression func() (replace func() error, err error)

func newCompression(ctx context.Context, file cachedFile) compression {
	return sync.OnceValues(func() (func() error, error) {
		return file.entry.Compress(ctx, file.name, func(w io.Writer, r io.Reader) error {
			if isRows(file.name) {
				return batch.Recode(w, r, file.entry.Files[file.name].Size)
			}
			return store.Copy(ctx, w, r)
		})
	})
}

func (c *compressor) begin(ctx context.Context, files []cachedFile) {
	if c.begun == nil {
		c.begun = map[string]compression{}
	}
	ctx, cancel := context.WithCancel(ctx)
	var queue []compression
	for _, file := range files {
		c.begun[file.path()] = newCompression(ctx, file)
		queue = append(queue, c.begun[file.path()])
	}
	c.cancels = append(c.cancels, cancel)
	c.running.Go(func() {
		c.turn.Lock()
		defer c.turn.Unlock()
		for _, compress := range queue {
			_, _ = compress() // The end of the flow hears of an error.
		}
	})
}

// stop forgets all that was begun.
func (c *compressor) stop() {
	for _, cancel := range c.cancels {
		cancel()
	}
	c.running.Wait()
	c.begun, c.cancels = nil, nil
}

// compressible returns the files of a task that are worth compressing.
func (r *FlowRun) compressible(done *doneTask) (files []cachedFile) {
	for name, file := range done.Entry.Files {
		if file.Size >= r.Sizes.Chunk/1024 && (isRows(name) || name == tallyFile || name == samplesFile || name == batch.RejectsFile) {
			files = append(files, cachedFile{done.Entry, name})
		}
	}
	return files
}

func (r *FlowRun) compressAhead(ctx context.Context) {
	if r.Workers == 1 {
		return
	}
	var files []cachedFile
	for _, done := range r.disk.tasks {
		if !done.kept {
			continue
		}
		for _, file := range r.compressible(done) {
			if r.disk.ahead.begun[file.path()] == nil {
				files = append(files, file)
			}
		}
	}
	if len(files) > 0 {
		r.disk.ahead.begin(ctx, files)
	}
}

// shrinkCache ends a flow. It only saves room, so its failure is no more than a warning.
func (r *FlowRun) shrinkCache(ctx context.Context) {
	var group errgroup.Group
	group.SetLimit(r.Workers)
	err := r.evictSpent(nil)
	for _, done := range r.disk.tasks {
		group.Go(func() error { return r.compress(ctx, done) })
	}
	if err = cmp.Or(group.Wait(), err); err != nil && ctx.Err() == nil {
		r.Warn("the cache could not be made smaller: " + err.Error())
	}
}

func (r *FlowRun) compress(ctx context.Context, done *doneTask) error {
	for _, file := range r.compressible(done) {
		compress := r.disk.ahead.begun[file.path()]
		if compress == nil {
			compress = newCompression(ctx, file)
		}
		replace, err := compress()
		if err == nil {
			err = replace()
		}
		if err != nil {
			return err
		}
	}
	return nil
}
