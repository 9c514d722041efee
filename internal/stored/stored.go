// Package stored holds the version of each format that corpus writes and later reads, and refuses a newer one.
// docs/compatibility.md says how to change a format.
package stored

import (
	"fmt"
	"strconv"
)

// The versions that this release writes. It reads these and all earlier ones.
const (
	// Shard is for Parquet and Arrow shards and for files of batches.
	Shard = 1
)

// VersionKey holds the version in the metadata of a Parquet or Arrow schema.
const VersionKey = "corpus.format_version"

// NewerError says that a later release wrote a file. The caller adds the file's name.
type NewerError struct{ Found, Known int }

func (e *NewerError) Error() string {
	return fmt.Sprintf("it has format version %d, and this release reads up to version %d; use a newer corpus", e.Found, e.Known)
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
