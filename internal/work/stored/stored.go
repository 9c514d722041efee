// Package stored holds the version of each format that corpus writes and later reads, and refuses a newer one.
// docs/reference/compatibility.md says how to change a format.
package stored

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strconv"
)

// The versions that this release writes. It reads these and all earlier ones.
const (
	// Shard is for Parquet and Arrow shards and for files of batches.
	Shard = 1
	// Record is for run.json and the files beside it that it lists: models, rejects and samples.
	Record = 1
	// WorkFolder is for the ledger and the lock.
	WorkFolder = 1
	// Task is for a cached task's manifest and files. A task of an earlier version is done again.
	Task = 1
	// Plan is for the plan of a run on a cluster and its notes.
	Plan = 1
	// Vocabulary is for the vocab stage's JSON. Version 1 is not written, since other tools read the file too.
	Vocabulary = 1
	// Critic is for the built-in critic's weights and checkpoints. The model worker reads the weights too.
	Critic = 1
	// Tagger is for the Tibetan tagger's and referee's weights.
	Tagger = 1
	// Aligner is for the word aligner's model.
	Aligner = 1
	// Classifier is for the pair classifier's model.
	Classifier = 1
)

// VersionKey holds the version in the metadata of a Parquet or Arrow schema, and in a vocabulary.
const VersionKey = "corpus.format_version"

// NewerError says that a later release wrote a file. The caller adds the file's name.
type NewerError struct{ Found, Known int }

func (e *NewerError) Error() string {
	return fmt.Sprintf("it has format version %d, and this release reads up to version %d; use a newer corpus", e.Found, e.Known)
}

// IsNewer reports whether an error is or wraps a NewerError.
func IsNewer(err error) bool {
	_, is := errors.AsType[*NewerError](err)
	return is
}

// Check refuses a version that is newer than the one known.
func Check(found, known int) error {
	if found > known {
		return &NewerError{found, known}
	}
	return nil
}

// CheckText is Check for a version that is stored as text.
func CheckText(found string, known int) error {
	version, err := strconv.Atoi(found)
	if err != nil {
		return fmt.Errorf("its format version is %.40q, which is not a number", found)
	}
	return Check(version, known)
}

// CheckJSON is Check for a JSON object with its version under "format". It looks at nothing else, since a newer
// version may have any other shape. Content with no version passes, for the caller to find damaged.
func CheckJSON(content []byte, known int) error {
	var head struct {
		Format int `json:"format"`
	}
	_ = json.Unmarshal(content, &head)
	return Check(head.Format, known)
}

// ReadFile returns the content of such an object's file, unless it is newer. Its errors name the file.
func ReadFile(path string, known int) ([]byte, error) {
	content, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	if err := CheckJSON(content, known); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return content, nil
}
