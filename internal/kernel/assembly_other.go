//go:build !amd64 && !arm64 && !js

package kernel

// Without assembly families, the functions after the first are never called.

func assemblyFamilies() []family { return nil }

func blockAssembly(*View, *block)                         {}
func dotsAssembly(_, _, _ *Matrix, _ []float32)           {}
func transposeAssembly(_, _ *Matrix) (rows, cols int)     { return 0, 0 }
func applyAssembly(_ operation, _, _ float32, _ []Matrix) {}
func bytesAssembly([]float32, []byte) int                 { return 0 }
func pairKernel(*pairArgs)                                {}
func finiteAssembly([]float32) float32                    { return 0 }

// Prefetch does nothing here.
func Prefetch([]float32) {}
