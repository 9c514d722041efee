//go:build !purego

package tensor

import (
	"math/rand/v2"
	"slices"
	"testing"

	"golang.org/x/sys/cpu"
)

// eachKernel runs test with each kind of assembly that the processor has, and without.
func eachKernel(t *testing.T, test func(*testing.T)) {
	if hasWideVectors() {
		t.Run("avx512", test)
		cpu.X86.HasAVX512F = false
		defer func() { cpu.X86.HasAVX512F = true }()
	}
	if vectorised() {
		t.Run(Kernel(), test)
		cpu.X86.HasAVX2 = false
		defer func() { cpu.X86.HasAVX2 = true }()
	}
	t.Run(Kernel(), test)
}

func TestAVX512GivesTheBitsOfAVX2(t *testing.T) {
	if !hasWideVectors() {
		t.Skip("this processor has no AVX-512")
	}
	defer func() { cpu.X86.HasAVX512F = true }()
	random := rand.New(rand.NewPCG(5, 6))
	for rows := 1; rows <= 13; rows++ {
		a, b, wide := randomOperand(random, rows, 300), randomOperand(random, 300, 180), randomMatrix(random, rows, 180)
		narrow := View(rows, 180, slices.Clone(wide.Data))
		cpu.X86.HasAVX512F = true
		MulAdd(wide, a, b)
		cpu.X86.HasAVX512F = false
		MulAdd(narrow, a, b)
		if !slices.Equal(wide.Data, narrow.Data) {
			t.Errorf("%d rows differ", rows)
		}
	}
}
