//go:build !purego

package tensor

import "golang.org/x/sys/cpu"

// vectorised reports whether the assembly can run. GODEBUG=cpu.avx2=off denies it.
func vectorised() bool { return cpu.X86.HasAVX2 && cpu.X86.HasFMA }

// hasWideVectors reports AVX-512, whose products have the same bits. GODEBUG=cpu.avx512f=off denies it.
func hasWideVectors() bool { return cpu.X86.HasAVX512F && vectorised() }

// wideTileVector computes t.rows rows against wideTile panels, panelStep values apart.
//
//go:noescape
func wideTileVector(t *tile, panelStep int)

// halfWideTileVector is wideTileVector for half as many panels, which is the width of an attention head.
//
//go:noescape
func halfWideTileVector(t *tile, panelStep int)

// tileVector computes t.rows rows against one panel.
//
//go:noescape
func tileVector(t *tile)

// rowVector computes one row against wideTile panels, panelStep values apart.
//
//go:noescape
func rowVector(t *tile, panelStep int)

// transposeVector fills four columns of a panel, whose depth is a multiple of lanes.
//
//go:noescape
func transposeVector(panel, src []float32, stride, depth int)

// maxVector takes at least lanes values.
//
//go:noescape
func maxVector(values []float32) float32

// The functions below take a positive multiple of lanes values.

//go:noescape
func expVector(dst, src []float32)

//go:noescape
func sigmoidVector(dst, src []float32)

//go:noescape
func tanhVector(dst, src []float32)

//go:noescape
func addScaledVector(dst, src []float32, scale float32)

//go:noescape
func shiftVector(values []float32, by float32)

//go:noescape
func scaleVector(values []float32, scale float32)

//go:noescape
func mulElementsVector(dst, a, b []float32)

//go:noescape
func dotVector(a, b []float32) float32

//go:noescape
func adamVector(value, grad, mean, square []float32, c *adamCoefficients)
