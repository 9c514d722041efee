package parquet

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/corpus/corpus/internal/cells"
)

// leaf is a column of single values in a file's schema, which may lie within structs and lists.
type leaf struct {
	path   []string // without the wrappers of lists
	lists  int
	scalar Type
}

func (l *leaf) name() string { return strings.Join(l.path, ".") }

// cellType is Text, holding JSON, for the lists that have no type of their own.
func (l *leaf) cellType() Type {
	switch {
	case l.lists == 0:
		return l.scalar
	case l.lists == 1 && l.scalar == Int:
		return Ints
	case l.lists == 1 && l.scalar == Text:
		return Texts
	}
	return Text
}

func fieldsOf(leaves []leaf) []Field {
	taken := map[string]bool{}
	for i := range leaves {
		taken[leaves[i].name()] = true
	}
	fields := make([]Field, len(leaves))
	for i, l := range leaves {
		fields[i] = Field{Name: l.name(), Type: l.cellType()}
		if len(l.path) == 2 && l.path[0] == translationStruct && !taken[l.path[1]] && l.path[1] != "id" { // Indonesian is no row id.
			fields[i].Name = l.path[1]
		}
	}
	return fields
}

func childPath(path []string, name string) []string { return append(slices.Clip(path), name) }

// listCell writes a cell of a leaf that lies within lists.
type listCell struct {
	leaf
	scratch []byte
}

func (c *listCell) bracket(dst []byte, bracket byte) []byte {
	if c.cellType() == Ints {
		return dst
	}
	return append(dst, bracket)
}

func (c *listCell) separate(dst []byte) []byte {
	if c.cellType() == Ints {
		return append(dst, ' ')
	}
	return append(dst, ',')
}

// element finishes the value that the caller has appended from start on.
func (c *listCell) element(dst []byte, start int) ([]byte, error) {
	if c.scalar == Int || c.scalar == Bool {
		return dst, nil
	}
	c.scratch = append(c.scratch[:0], dst[start:]...)
	return cells.AppendJSON(dst[:start], c.scalar, c.scratch)
}

func (c *listCell) nullElement(dst []byte) ([]byte, error) {
	switch c.cellType() {
	case Ints:
		return dst, unsupportedError(fmt.Sprintf("a list of integers in column %q holds a null; leave the column out", c.name()))
	case Texts:
		return append(dst, `""`...), nil
	}
	return append(dst, "null"...), nil
}

func appendFloat(dst []byte, value float64, bits int) []byte {
	return strconv.AppendFloat(dst, value, 'g', -1, bits)
}

// appendTimestamp leaves out the Z of a time that is local to some unknown place.
func appendTimestamp(dst []byte, moment time.Time, utc bool) []byte {
	if dst = moment.UTC().AppendFormat(dst, "2006-01-02T15:04:05.999999999"); utc {
		dst = append(dst, 'Z')
	}
	return dst
}
