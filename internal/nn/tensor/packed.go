package tensor

// Packed is the right operand of a product, rearranged into panels of tileCols
// columns. Pack weights once to multiply by them many times. Goroutines may
// share one while nobody repacks it.
type Packed struct {
	Rows, Cols int
	panels     []float32
	// These are the distances in panels to the next panel, and to a panel's next row.
	panelStep, rowStep int
}

// from returns the values from a row of the panel that begins at a column.
func (p *Packed) from(row, col int) []float32 {
	return p.panels[col/tileCols*p.panelStep+row*p.rowStep:]
}

// Repack replaces the contents with b, which may be transposed. It allocates only when it must grow.
func (p *Packed) Repack(b Matrix) {
	size := (b.Cols + tileCols - 1) / tileCols * tileCols * b.Rows
	if cap(p.panels) < size {
		p.panels = make([]float32, size)
	}
	*p = Packed{b.Rows, b.Cols, p.panels[:size], tileCols * b.Rows, tileCols}
	for left := 0; left < b.Cols && b.Rows > 0; left += tileCols {
		panel := p.panels[left*b.Rows:][:tileCols*b.Rows]
		width := min(tileCols, b.Cols-left)
		if width < tileCols {
			clear(panel)
		}
		if b.transposed {
			packColumns(panel, b.Data[left*b.Stride:], b.Stride, width)
		} else {
			for k := range b.Rows {
				copy(panel[k*tileCols:], b.Data[k*b.Stride+left:][:width])
			}
		}
	}
}

// packColumns fills a panel from width columns, each contiguous in src.
func packColumns(panel, src []float32, stride, width int) {
	depth := len(panel) / tileCols
	j := 0
	for ; j+4 <= width && depth%lanes == 0 && vectorised(); j += 4 {
		transposeVector(panel[j:], src[j*stride:][:3*stride+depth], stride, depth)
	}
	for ; j < width; j++ {
		for k, value := range src[j*stride:][:depth] {
			panel[k*tileCols+j] = value
		}
	}
}
