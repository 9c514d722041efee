package pipeline

import (
	"bytes"
	"context"
	"io"
	"maps"
	"os"
	"slices"

	"github.com/corpus/corpus/internal/store"
)

// scannedFile is what a run knows of an input before reading it.
type scannedFile struct {
	size     int64
	digest   string
	newlines []int64
}

type scannedBlock struct {
	store.File
	Newlines int64 `json:"newlines"`
}

type newlineCounter struct{ count *int64 }

func (c newlineCounter) Write(p []byte) (int, error) {
	*c.count += int64(bytes.Count(p, []byte("\n")))
	return len(p), nil
}

// scan digests every input, a block to a task. Times and sizes are not trusted to say that a file is unchanged since an earlier run.
func (r *flowRun) scan(ctx context.Context) error {
	s := step{name: "scan"}
	var fileOfTask []*scannedFile
	r.scanned = map[Input]*scannedFile{}
	for _, path := range r.flow.files() {
		info, err := os.Stat(string(path))
		if err != nil {
			return err
		}
		file := &scannedFile{size: info.Size()}
		r.scanned[path] = file
		for offset := int64(0); offset == 0 || offset < file.size; offset += r.sizes.block {
			size := min(r.sizes.block, file.size-offset)
			s.tasks = append(s.tasks, task{weight: size, run: func(ctx context.Context, a *attempt) (err error) {
				a.Block, err = scanBlock(ctx, path, offset, size)
				return err
			}})
			fileOfTask = append(fileOfTask, file)
		}
	}
	var earlier map[string]store.Stamp
	if r.executor != nil {
		earlier = r.executor.earlierOutputs()
	}
	outputs := slices.Sorted(maps.Keys(earlier))
	for _, path := range outputs {
		s.tasks = append(s.tasks, task{weight: earlier[path].Size, run: func(ctx context.Context, a *attempt) error {
			// An output that cannot be read is not as it was written, which is all there is to know.
			if a.Block, _ = scanBlock(ctx, Input(path), 0, earlier[path].Size); a.Block == nil {
				a.Block = &scannedBlock{}
			}
			return nil
		}})
	}
	outcomes, err := r.execute(ctx, s)
	if err != nil {
		return err
	}
	for i, path := range outputs {
		r.workdir.Cache.Known[path] = store.Digested{File: outcomes[len(fileOfTask)+i].Block.File, Stamp: earlier[path]}
	}
	for i, file := range fileOfTask {
		block := outcomes[i].Block
		if file.newlines = append(file.newlines, block.Newlines); len(file.newlines) == 1 {
			file.digest = block.Digest
		} else {
			file.digest = store.Key(file.digest, block.Digest)
		}
	}
	return nil
}

func scanBlock(ctx context.Context, path Input, offset, size int64) (*scannedBlock, error) {
	file, err := os.Open(string(path))
	if err != nil {
		return nil, err
	}
	defer file.Close()
	var block scannedBlock
	var hasher store.Hasher
	err = store.Copy(ctx, io.MultiWriter(&hasher, newlineCounter{&block.Newlines}), io.NewSectionReader(file, offset, size))
	block.File = hasher.File()
	return &block, err
}

func (f *flow) files() []Input {
	var files []Input
	for _, c := range f.components() {
		files = append(files, c.files()...)
	}
	slices.Sort(files)
	return slices.Compact(files)
}

func (f *flow) stampFiles() {
	f.stamps = map[Input]store.Stamp{}
	for _, path := range f.files() {
		f.stamps[path] = store.StampOf(string(path))
	}
}

// touchedFile returns an input that has changed since stampFiles, or "".
func (f *flow) touchedFile() Input {
	for path, stamp := range f.stamps {
		if store.StampOf(string(path)) != stamp {
			return path
		}
	}
	return ""
}
