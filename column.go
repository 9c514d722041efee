package corpus

import (
	"slices"
	"strconv"
)

// Type says how a column's cells are to be read. Every cell is stored as UTF-8 text,
// so that any stage can carry any column; typed formats convert at their edge.
type Type uint8

// The column types. A later release may add more; a type that you do not know can be carried as Text.
const (
	Text  Type = iota
	Int        // a decimal integer of 64 bits
	Float      // as strconv.AppendFloat writes it with format 'g' and precision -1
	Bool       // true or false
	Ints       // decimal integers separated by single spaces
	Texts      // a JSON array of strings
)

// String returns the type's name in lower case.
func (t Type) String() string {
	if names := [...]string{"text", "int", "float", "bool", "ints", "texts"}; int(t) < len(names) {
		return names[t]
	}
	return "type " + strconv.Itoa(int(t))
}

// Widen returns the narrowest type that holds the cells of both.
func (t Type) Widen(other Type) Type {
	switch {
	case t == other:
		return t
	case t == Int && other == Float, t == Float && other == Int:
		return Float
	}
	return Text
}

// Field names a column and gives its type.
type Field struct {
	Name string `json:"name"`
	Type Type   `json:"type"`
}

// Column is a run of cells laid out as Arrow's strings are. The zero value is empty and ready for use.
// It holds less than 4 GiB.
type Column struct {
	Field
	// Data holds the cells back to back.
	Data []byte
	// Offsets has one entry more than there are cells, from 0: cell i is Data[Offsets[i]:Offsets[i+1]].
	// A column with no cells may have no entries.
	Offsets []uint32
	// Nulls is empty, or says for each cell whether it is null. A null cell has no bytes.
	Nulls []bool
}

// Len returns the number of cells.
func (c *Column) Len() int { return max(len(c.Offsets)-1, 0) }

// Cell returns a view of one cell's bytes.
func (c *Column) Cell(row int) []byte {
	end := c.Offsets[row+1]
	return c.Data[c.Offsets[row]:end:end]
}

// IsNull reports whether a cell is null, as opposed to empty.
func (c *Column) IsNull(row int) bool { return len(c.Nulls) > 0 && c.Nulls[row] }

// Append adds a cell.
func (c *Column) Append(cell []byte) {
	c.Data = append(c.Data, cell...)
	c.EndCell()
}

// EndCell makes a cell of the bytes that the caller has appended to Data since the last one.
func (c *Column) EndCell() {
	if len(c.Offsets) == 0 {
		c.Offsets = append(c.Offsets, 0)
	}
	c.Offsets = append(c.Offsets, uint32(len(c.Data)))
	if len(c.Nulls) > 0 {
		c.Nulls = append(c.Nulls, false)
	}
}

// AppendNull adds a null cell.
func (c *Column) AppendNull() {
	c.EndCell()
	rows := c.Len()
	if len(c.Nulls) == 0 {
		c.Nulls = slices.Grow(c.Nulls, rows)[:rows]
		clear(c.Nulls)
	}
	c.Nulls[rows-1] = true
}

// AppendFrom adds a copy of one of src's cells, null or not.
func (c *Column) AppendFrom(src *Column, row int) {
	if src.IsNull(row) {
		c.AppendNull()
	} else {
		c.Append(src.Cell(row))
	}
}

// Reset drops the cells and keeps the memory.
func (c *Column) Reset() {
	c.Data, c.Offsets, c.Nulls = c.Data[:0], c.Offsets[:0], c.Nulls[:0]
}
