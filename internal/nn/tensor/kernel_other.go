//go:build !amd64 || purego

package tensor

func vectorised() bool     { return false }
func hasWideVectors() bool { return false }

// These stand in for the assembly so that its callers compile.

const noAssembly = "tensor: this build has no vector kernel"

func tileVector(*tile)                                     { panic(noAssembly) }
func wideTileVector(*tile, int)                            { panic(noAssembly) }
func halfWideTileVector(*tile, int)                        { panic(noAssembly) }
func rowVector(*tile, int)                                 { panic(noAssembly) }
func expVector(_, _ []float32)                             { panic(noAssembly) }
func sigmoidVector(_, _ []float32)                         { panic(noAssembly) }
func tanhVector(_, _ []float32)                            { panic(noAssembly) }
func addScaledVector(_, _ []float32, _ float32)            { panic(noAssembly) }
func transposeVector(_, _ []float32, _, _ int)             { panic(noAssembly) }
func shiftVector([]float32, float32)                       { panic(noAssembly) }
func maxVector([]float32) float32                          { panic(noAssembly) }
func scaleVector([]float32, float32)                       { panic(noAssembly) }
func mulElementsVector(_, _, _ []float32)                  { panic(noAssembly) }
func dotVector(_, _ []float32) float32                     { panic(noAssembly) }
func adamVector(_, _, _, _ []float32, _ *adamCoefficients) { panic(noAssembly) }
