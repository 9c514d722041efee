package store

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"maps"
	"os"
	"slices"
	"sync"

	"github.com/klauspost/compress/zstd"
)

const compressedEnding = ".zst"

// Has reports whether one of the entry's files can be read, which it cannot once it has been evicted.
func (e *Entry) Has(name string) bool {
	return exists(e.Path(name)) || exists(e.Path(name)+compressedEnding)
}

// Evict deletes those of some files that are not compressed. The manifest keeps their digests, so the results that were
// made from them can still be found.
func (e *Entry) Evict(names []string) error {
	names = slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !exists(e.Path(name)) })
	if len(names) == 0 {
		return nil
	}
	err := e.amend(func(m *manifest) {
		m.Evicted = append(m.Evicted, names...)
		maps.DeleteFunc(m.Compressed, func(name string, _ File) bool { return slices.Contains(names, name) })
	})
	for _, name := range names {
		if err == nil {
			_ = os.Remove(e.Path(name) + compressedEnding) // A run may have been killed while compressing it.
			err = os.Remove(e.Path(name))
		}
	}
	return err
}

var compressors = sync.Pool{New: func() any {
	encoder, _ := zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithEncoderConcurrency(1))
	return encoder
}}

// Compress writes what recode makes of a file beside it, unless it is evicted or compressed already.
// Once replace is called, the plain file is gone and [Entry.Open] gives that. Until then the entry can be read as before.
func (e *Entry) Compress(ctx context.Context, name string, recode func(w io.Writer, r io.Reader) error) (replace func() error, err error) {
	path := e.Path(name)
	if !exists(path) {
		return func() error { return nil }, nil
	}
	plain, err := e.Open(name)
	if err != nil {
		return nil, err
	}
	file, err := os.Create(path + compressedEnding)
	if err != nil {
		return nil, errors.Join(err, plain.Close())
	}
	sink, encoder := &hashedFile{ctx: ctx, file: file}, compressors.Get().(*zstd.Encoder)
	defer compressors.Put(encoder)
	encoder.Reset(sink)
	if err = errors.Join(recode(encoder, plain), encoder.Close(), file.Close(), plain.Close()); err != nil {
		return nil, errors.Join(err, os.Remove(path+compressedEnding))
	}
	return func() error {
		if err := e.amend(func(m *manifest) { m.Compressed[name] = sink.hasher.File() }); err != nil {
			return errors.Join(err, os.Remove(path+compressedEnding))
		}
		return os.Remove(path)
	}, nil
}

// amend replaces the manifest in one rename.
func (e *Entry) amend(change func(*manifest)) error {
	path := e.Path(manifestName)
	content, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	m := manifest{Compressed: map[string]File{}}
	if json.Unmarshal(content, &m) != nil || m.Check != m.check(e.Key) {
		return e.damaged(manifestName)
	}
	change(&m)
	m.Check = m.check(e.Key)
	content, _ = json.Marshal(m)
	if err := os.WriteFile(partialName(path), content, 0o666); err != nil {
		return err
	}
	return os.Rename(partialName(path), path)
}

// onDisk returns the files that the entry's folder must hold.
func (m manifest) onDisk() map[string]File {
	files := map[string]File{}
	for name, file := range m.Files {
		if compressed, is := m.Compressed[name]; is {
			files[name+compressedEnding] = compressed
		} else if !slices.Contains(m.Evicted, name) {
			files[name] = file
		}
	}
	return files
}

// openCompressed returns absent, the error from opening the plain file, if there is no compressed one either.
func (e *Entry) openCompressed(name string, absent error) (io.ReadCloser, error) {
	file, err := os.Open(e.Path(name) + compressedEnding)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, absent
	} else if err != nil {
		return nil, err
	}
	decoder, err := zstd.NewReader(file, zstd.WithDecoderConcurrency(1))
	return &compressedReader{decoder, file, e.damaged(name + compressedEnding)}, err
}

// compressedReader relies on the format's own checksum.
type compressedReader struct {
	decoder *zstd.Decoder
	file    *os.File
	damaged error
}

func (r *compressedReader) Read(p []byte) (int, error) {
	n, err := r.decoder.Read(p)
	if _, ofDisk := errors.AsType[*fs.PathError](err); err != nil && err != io.EOF && !ofDisk {
		err = r.damaged
	}
	return n, err
}

func (r *compressedReader) Close() error {
	r.decoder.Close()
	return r.file.Close()
}
