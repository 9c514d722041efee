package store

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"unicode/utf8"

	"github.com/corpus/corpus/internal/stored"
)

// Names within a work folder.
const (
	RecordName = "run.json"
	PlanName   = "cache/plan/plan.json"
	ledgerName = "ledger.json"
)

// Workdir is a work folder.
type Workdir struct {
	Folder string
	Cache  Cache
	// Warn tells the user of something that does not stop the run.
	Warn func(message string)

	lock   *lock
	ledger ledger
}

// ledger is what a work folder remembers between runs.
type ledger struct {
	Format int `json:"format"`
	// Folder is where the work folder was when the paths below were noted.
	Folder string `json:"folder"`
	// Outputs holds, by path, each file that a run wrote and that may therefore be replaced.
	Outputs map[string]written `json:"outputs"`
	// Kept holds, by pipeline file, the cache keys of its last two finished runs.
	Kept map[string][2][]string `json:"kept"`
}

type written struct {
	File
	Owner string `json:"owner"`
}

// CheckPath refuses a path that the ledger's JSON would turn into another.
func CheckPath(path string) error {
	if !utf8.ValidString(path) {
		return fmt.Errorf("cannot write to %q, as the path is not valid UTF-8", path)
	}
	return nil
}

// Attach returns a work folder without locking it, for a process that only reads and adds to the cache.
func Attach(folder string) *Workdir {
	return &Workdir{Folder: folder, Cache: Cache{Folder: filepath.Join(folder, "cache"), Known: map[string]Digested{}}}
}

// Inspect is Attach for a process that also reads which outputs earlier runs wrote.
func Inspect(folder string) (*Workdir, error) {
	w := Attach(folder)
	w.Warn = func(string) {}
	return w, w.readLedger()
}

// Open makes and locks a work folder, and clears away what killed runs left.
func Open(ctx context.Context, folder string, warn func(string)) (*Workdir, error) {
	if err := CheckPath(folder); err != nil {
		return nil, err
	}
	w := Attach(folder)
	w.Warn = warn
	if !exists(filepath.Join(folder, lockName)) && !exists(w.Cache.Folder) {
		for _, name := range []string{RecordName, ledgerName} {
			if path := filepath.Join(folder, name); exists(path) {
				return nil, fmt.Errorf("%s was not written by a run; choose another workdir", path)
			}
		}
	}
	if err := w.checkVersions(); err != nil {
		return nil, err
	}
	err := os.MkdirAll(w.Cache.Folder, 0o777)
	if err != nil {
		return nil, err
	}
	if w.lock, err = acquire(ctx, folder, warn); err != nil {
		return nil, err
	}
	if err = w.readLedger(); err == nil {
		err = errors.Join(w.followMove(ctx), w.Cache.Sweep(func(key string) bool { return key != "" }))
	}
	if err != nil {
		return nil, errors.Join(err, w.Close())
	}
	return w, nil
}

// checkVersions comes before the lock, so that nothing in a later release's folder is touched.
func (w *Workdir) checkVersions() error {
	for _, file := range []struct {
		name  string
		known int
	}{{ledgerName, stored.WorkFolder}, {RecordName, stored.Record}, {PlanName, stored.Plan}} {
		if _, err := stored.ReadFile(filepath.Join(w.Folder, file.name), file.known); stored.IsNewer(err) {
			return err
		}
	}
	return nil
}

// Close releases the lock.
func (w *Workdir) Close() error { return w.lock.release() }

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

func (w *Workdir) readLedger() error {
	path := filepath.Join(w.Folder, ledgerName)
	content, err := stored.ReadFile(path, stored.WorkFolder)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	var found ledger
	damaged := err == nil && json.Unmarshal(content, &found) != nil
	w.ledger = ledger{Format: stored.WorkFolder, Folder: cmp.Or(found.Folder, w.Folder), Outputs: map[string]written{}, Kept: map[string][2][]string{}}
	if damaged {
		w.Warn(path + " is damaged, so the outputs of earlier runs will not be replaced")
		return nil
	}
	maps.Copy(w.ledger.Outputs, found.Outputs)
	maps.Copy(w.ledger.Kept, found.Kept)
	return nil
}

// OutputsOf returns the paths of the files that earlier runs wrote for some owners.
func (w *Workdir) OutputsOf(owners []string) []string {
	return slices.Sorted(slices.Values(w.stale(Publication{Owners: owners})))
}

func (w *Workdir) writeLedger() error {
	if err := w.lock.check(); err != nil {
		return err
	}
	return WriteJSON(filepath.Join(w.Folder, ledgerName), w.ledger)
}

// Prune ends a finished run of a pipeline file, which used these keys. The cache keeps
// what the last two differing runs of each pipeline file used, and nothing else.
func (w *Workdir) Prune(pipeline string, keys []string) error {
	keys = slices.Compact(slices.Sorted(slices.Values(keys)))
	if last := w.ledger.Kept[pipeline][0]; !slices.Equal(last, keys) {
		maps.DeleteFunc(w.ledger.Kept, func(other string, _ [2][]string) bool { return !exists(other) })
		w.ledger.Kept[pipeline] = [2][]string{keys, last}
		if err := w.writeLedger(); err != nil {
			return err
		}
	}
	kept := map[string]bool{}
	for _, runs := range w.ledger.Kept {
		for _, key := range slices.Concat(runs[0], runs[1]) {
			kept[key] = true
		}
	}
	return w.Cache.Sweep(func(key string) bool { return kept[key] })
}
