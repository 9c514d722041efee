package store

import (
	"context"
	"maps"
	"path/filepath"
	"strings"
)

// followMove lets a work folder that was moved or copied along with its outputs own them at their new paths.
// Only a file that is still as a run wrote it is taken over.
func (w *Workdir) followMove(ctx context.Context) error {
	if w.ledger.Folder == w.Folder {
		return nil
	}
	from, to := movedRoots(w.ledger.Folder, w.Folder)
	for path, earlier := range maps.Clone(w.ledger.Outputs) {
		rest, inside := strings.CutPrefix(path, from+string(filepath.Separator))
		if moved := filepath.Join(to, rest); inside && earlier.IsAt(ctx, moved) {
			delete(w.ledger.Outputs, path)
			earlier.Owner = strings.ReplaceAll(earlier.Owner, " "+from, " "+to)
			w.ledger.Outputs[moved] = earlier
		}
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	w.ledger.Folder = w.Folder
	return w.writeLedger()
}

// movedRoots returns the outermost folder that can have moved, by its old and its new path.
func movedRoots(from, to string) (string, string) {
	isTop := func(path string) bool { return filepath.Dir(filepath.Dir(path)) == filepath.Dir(path) }
	for filepath.Base(from) == filepath.Base(to) && !isTop(from) && !isTop(to) {
		from, to = filepath.Dir(from), filepath.Dir(to)
	}
	return from, to
}
