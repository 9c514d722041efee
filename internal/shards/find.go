package shards

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
)

// extensions returns the endings of the files in one format: parquet, arrow, jsonl, tsv, csv or tmx.
func extensions(format string) []string {
	switch format {
	case "parquet":
		return []string{".parquet", ".parq", ".pq"}
	case "arrow":
		return []string{".arrow", ".arrows", ".feather", ".ipc"}
	case "jsonl":
		return []string{".jsonl", ".ndjson"}
	}
	return []string{"." + format}
}

// HasFormat reports whether a file's name, less any ending of a compressor, says that it is in a format.
func HasFormat(name, format string) bool {
	name = strings.ToLower(name)
	if ending := filepath.Ext(name); slices.Contains([]string{".gz", ".zst", ".zstd", ".xz", ".bz2"}, ending) {
		name = strings.TrimSuffix(name, ending)
	}
	return slices.Contains(extensions(format), filepath.Ext(name))
}

// File is one file of a corpus.
type File struct {
	Path string
	// Split is the split that the file's name or folder gives, or "".
	Split string
}

// Find lists the files of one format in a folder and below it, by name.
func Find(folder, format string) ([]File, error) {
	var files []File
	err := fs.WalkDir(os.DirFS(folder), ".", func(relative string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return fmt.Errorf("%s: %w", folder, err)
		case relative != "." && isScratch(entry.Name()):
			if entry.IsDir() {
				return fs.SkipDir
			}
		case !entry.IsDir() && HasFormat(relative, format):
			files = append(files, File{filepath.Join(folder, filepath.FromSlash(relative)), splitOf(relative)})
		}
		return nil
	})
	return files, err
}

// isScratch knows hidden files, Spark's own, and the copies that Hugging Face's map and filter leave beside a dataset.
func isScratch(name string) bool {
	return name[0] == '.' || name[0] == '_' || strings.HasPrefix(name, "cache-") && HasFormat(name, "arrow")
}

// splitOf finds the last word of a path that names a split, as in wmt-test.arrow or validation/data-00000.arrow.
func splitOf(relative string) string {
	words := strings.FieldsFunc(strings.ToLower(relative), func(r rune) bool { return !unicode.IsLetter(r) })
	for _, word := range slices.Backward(words) {
		switch word {
		case "train", "training":
			return "train"
		case "valid", "validation", "val", "dev":
			return "valid"
		case "test", "testing", "devtest":
			return "test"
		}
	}
	return ""
}
