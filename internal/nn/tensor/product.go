package tensor

import (
	"fmt"
	"sync"
)

// A product is computed in tiles that fill the vector registers, and in blocks
// that fit the caches. Each value is one running sum over the shared dimension,
// in order, so neither tiles nor blocks affect the result.
const (
	tileRows   = 6
	tileCols   = 16
	wideTile   = 4 // panels that AVX-512 multiplies at once, as does a lone row to hide latency
	blockDepth = 256
	blockRows  = 96
)

// Mul sets c = a·b. Either operand may be transposed; neither may overlap c.
func Mul(c, a, b Matrix) { packAndMultiply(c, a, b, false) }

// MulAdd sets c += a·b.
func MulAdd(c, a, b Matrix) { packAndMultiply(c, a, b, true) }

// MulPacked sets c = a·b, with the same bits as [Mul].
func MulPacked(c, a Matrix, b *Packed) { multiply(c, a, b, false) }

// MulAddPacked sets c += a·b, with the same bits as [MulAdd].
func MulAddPacked(c, a Matrix, b *Packed) { multiply(c, a, b, true) }

var packings = sync.Pool{New: func() any { return new(Packed) }}

func packAndMultiply(c, a, b Matrix, accumulate bool) {
	if !b.transposed && b.Cols%tileCols == 0 && b.Rows*b.Cols > 0 {
		// Whole panels can be read where they lie, which for one product is quicker than packing them.
		multiply(c, a, &Packed{b.Rows, b.Cols, b.Data[:(b.Rows-1)*b.Stride+b.Cols], tileCols, b.Stride}, accumulate)
		return
	}
	packed := packings.Get().(*Packed)
	packed.Repack(b)
	multiply(c, a, packed, accumulate)
	packings.Put(packed)
}

// tile describes up to tileRows rows of a product against one panel. The
// assembly reads its fields by name.
type tile struct {
	a, b, c                []float32
	rows, depth            int
	aRow, aCol, bRow, cRow int // steps, in values
	accumulate             bool
}

func multiply(c, a Matrix, b *Packed, accumulate bool) {
	if c.transposed || a.Cols != b.Rows || c.Rows != a.Rows || c.Cols != b.Cols {
		panic(fmt.Sprintf("tensor: cannot multiply %dx%d by %dx%d into %dx%d", a.Rows, a.Cols, b.Rows, b.Cols, c.Rows, c.Cols))
	}
	if c.Rows == 0 || c.Cols == 0 {
		return
	}
	if a.Cols == 0 {
		if !accumulate {
			c.Zero()
		}
		return
	}
	t := tile{bRow: b.rowStep, cRow: c.Stride}
	t.aRow, t.aCol = a.steps()
	// The kernels do not check bounds.
	_, _ = a.Data[(a.Rows-1)*t.aRow+(a.Cols-1)*t.aCol], c.Data[(c.Rows-1)*c.Stride+c.Cols-1]

	for k := 0; k < a.Cols; k += blockDepth {
		t.depth, t.accumulate = min(blockDepth, a.Cols-k), accumulate || k > 0
		for top := 0; top < c.Rows; top += blockRows {
			t.multiplyBlock(c.Data[top*c.Stride:], a.Data[top*t.aRow+k*t.aCol:], b, k, min(blockRows, c.Rows-top))
		}
	}
}

// multiplyBlock multiplies some rows of a by the rows of b from k onwards.
func (t *tile) multiplyBlock(c, a []float32, b *Packed, k, rows int) {
	left := 0
	for hasWideVectors() && left+wideTile/2*tileCols <= b.Cols {
		t.b = b.from(k, left)
		panels := wideTile
		if left+wideTile*tileCols > b.Cols {
			panels /= 2
		}
		for i := 0; i < rows; i += tileRows {
			if t.a, t.c, t.rows = a[i*t.aRow:], c[i*t.cRow+left:], min(tileRows, rows-i); panels == wideTile {
				wideTileVector(t, b.panelStep)
			} else {
				halfWideTileVector(t, b.panelStep)
			}
		}
		left += panels * tileCols
	}
	for ; rows == 1 && vectorised() && left+wideTile*tileCols <= b.Cols; left += wideTile * tileCols {
		t.a, t.b, t.c = a, b.from(k, left), c[left:]
		rowVector(t, b.panelStep)
	}
	for ; left < b.Cols; left += tileCols {
		t.b = b.from(k, left)
		for i := 0; i < rows; i += tileRows {
			t.a, t.c, t.rows = a[i*t.aRow:], c[i*t.cRow+left:], min(tileRows, rows-i)
			if width := b.Cols - left; width < tileCols {
				t.multiplyNarrow(width)
			} else {
				t.multiply()
			}
		}
	}
}

// multiplyNarrow computes the last columns in a full-width buffer.
func (t *tile) multiplyNarrow(width int) {
	var buffer [tileRows * tileCols]float32
	full := *t
	full.c, full.cRow = buffer[:], tileCols
	for i := range t.rows {
		copy(buffer[i*tileCols:], t.c[i*t.cRow:][:width])
	}
	full.multiply()
	for i := range t.rows {
		copy(t.c[i*t.cRow:][:width], buffer[i*tileCols:])
	}
}

func (t *tile) multiply() {
	if vectorised() {
		tileVector(t)
		return
	}
	for i := range t.rows {
		c := t.c[i*t.cRow:][:tileCols]
		if !t.accumulate {
			clear(c)
		}
		for left := 0; left < tileCols; left += 8 {
			addRowTimesPanel((*[8]float32)(c[left:]), t.a[i*t.aRow:], t.aCol, t.b[left:], t.bRow, t.depth)
		}
	}
}

// addRowTimesPanel keeps eight sums in registers. The conversions forbid fused
// multiply-adds, which only some architectures would use.
func addRowTimesPanel(c *[8]float32, a []float32, step int, panel []float32, panelRow, depth int) {
	c0, c1, c2, c3, c4, c5, c6, c7 := c[0], c[1], c[2], c[3], c[4], c[5], c[6], c[7]
	for k := range depth {
		x, b := a[k*step], (*[8]float32)(panel[k*panelRow:])
		c0 += float32(x * b[0])
		c1 += float32(x * b[1])
		c2 += float32(x * b[2])
		c3 += float32(x * b[3])
		c4 += float32(x * b[4])
		c5 += float32(x * b[5])
		c6 += float32(x * b[6])
		c7 += float32(x * b[7])
	}
	*c = [8]float32{c0, c1, c2, c3, c4, c5, c6, c7}
}
