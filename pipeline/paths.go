package pipeline

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/corpus/corpus/internal/store"
	"github.com/corpus/corpus/internal/yamlfile"
)

const stdinPath = "-"

// paths resolves the paths in a pipeline file, and knows which of them cannot be read yet.
type paths struct {
	folder string // of the pipeline file
	// promised holds the outputs of earlier flows while a file is checked.
	promised []Output
	// starts, if not nil, gathers the folders from which relative paths start.
	starts map[string]bool
	// spool turns a stream into a file. It is nil while a file is checked.
	spool func(path string) (string, error)
}

func (p *paths) resolve(path expansion) string {
	text := path.text
	if rest, inHome := strings.CutPrefix(text, "~/"); inHome {
		if home, err := os.UserHomeDir(); err == nil {
			return filepath.Join(home, rest)
		}
	}
	if text == stdinPath {
		return text
	}
	if !filepath.IsAbs(text) {
		start := "."
		if !path.fromSet {
			start = p.folder
		}
		if absolute, _ := filepath.Abs(start); p.starts != nil {
			p.starts[absolute] = true
		}
		text = filepath.Join(start, text)
	}
	if absolute, err := filepath.Abs(text); err == nil {
		return absolute
	}
	return text
}

// scratch resolves a folder that may begin with a variable of this machine's environment. Where that is unset there is no folder.
func (p *paths) scratch(path string) string {
	if before, name, after, found := cutReference(path); found && before == "" {
		if path = os.Getenv(name); path != "" {
			path += after
		}
	}
	if path == "" {
		return ""
	}
	return p.resolve(expansion{text: path})
}

func (p *paths) isPromised(path string) bool {
	return slices.ContainsFunc(p.promised, func(output Output) bool {
		return within(path, string(output)) || within(string(output), path)
	})
}

func within(path, folder string) bool {
	return path == folder || strings.HasPrefix(path, folder+string(filepath.Separator))
}

// input checks that a path can be read, and returns the path to read it by.
func (d *decoder) input(node *yaml.Node, path string, wantFolder bool) string {
	info, err := os.Stat(path)
	switch isStream := path == stdinPath || err == nil && !info.IsDir() && !info.Mode().IsRegular(); {
	case d.paths.isPromised(path), isStream && !wantFolder && d.paths.spool == nil:
		d.deferred, d.readsStream = true, d.readsStream || isStream
		return path
	case isStream && !wantFolder:
		if path, err = d.paths.spool(path); err != nil {
			d.failWith(node, err)
		}
	case errors.Is(err, fs.ErrNotExist):
		d.fail(node, "%s does not exist%s", path, suggestNeighbour(path))
	case err != nil:
		d.failWith(node, err)
	case info.IsDir() && !wantFolder:
		d.fail(node, "%s is a folder, and a file is needed here", path)
	case !info.IsDir() && wantFolder:
		d.fail(node, "%s is a file, and a folder is needed here", path)
	}
	if !wantFolder {
		d.inputs = append(d.inputs, Input(path))
	}
	return path
}

// output checks that a path can be written to and remembered.
func (d *decoder) output(node *yaml.Node, path string, wantFolder bool) string {
	if path == stdinPath {
		d.fail(node, "a path is needed here; the stream writer prints to standard output")
	} else if err := store.CheckPath(path); err != nil {
		d.failWith(node, err)
	} else if existing, isFolder := nearestExisting(path); !isFolder && (wantFolder || existing != path) {
		d.fail(node, "%s is a file, and a folder is needed here", existing)
	} else if isFolder && !wantFolder && existing == path {
		d.fail(node, "%s is a folder, and a file is needed here", path)
	}
	d.outputs = append(d.outputs, Output(path))
	return path
}

// nearestExisting returns a path if it exists, or else the nearest of its parents that does.
func nearestExisting(path string) (existing string, isFolder bool) {
	for ; path != filepath.Dir(path); path = filepath.Dir(path) {
		if info, err := os.Stat(path); err == nil {
			return path, info.IsDir()
		}
	}
	return path, true
}

func suggestNeighbour(path string) string {
	entries, _ := os.ReadDir(filepath.Dir(path))
	names := make([]string, len(entries))
	for i, entry := range entries {
		names[i] = entry.Name()
	}
	if suggestion := yamlfile.Suggest(filepath.Base(path), names); strings.HasSuffix(suggestion, "?") {
		return suggestion
	}
	return ""
}

// glob expands a pattern, unless a file has that very name.
func (d *decoder) glob(node *yaml.Node, pattern expansion) Inputs {
	path := d.paths.resolve(pattern)
	if _, err := os.Lstat(path); err == nil || !strings.ContainsAny(pattern.text, "*?[") || d.paths.isPromised(path) {
		return Inputs{Input(d.input(node, path, false))}
	}
	// The folders that exist under their own names are not part of the pattern.
	folder, _ := nearestExisting(filepath.Dir(path))
	matches, err := filepath.Glob(escapeGlob(folder) + path[len(folder):])
	if d.paths.isPromised(folder) && len(matches) == 0 {
		d.deferred = true
		return Inputs{Input(path)}
	}
	if err != nil || len(matches) == 0 {
		d.fail(node, "no file matches %s", path)
	}
	// Files go by the part of their names that varies, so that *.zh and *.en put a.zh and a.en at the same place beside a.f.zh and a.f.en.
	ending := path[strings.LastIndexAny(path, "*?]")+1:]
	slices.SortFunc(matches, func(a, b string) int {
		return strings.Compare(strings.TrimSuffix(a, ending), strings.TrimSuffix(b, ending))
	})
	var files Inputs
	for _, match := range matches {
		files = append(files, Input(d.input(node, match, false)))
	}
	return files
}

func escapeGlob(path string) string {
	return strings.NewReplacer("*", "[*]", "?", "[?]", "[", "[[]").Replace(path)
}
