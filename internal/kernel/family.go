// Package kernel holds the vector arithmetic under the neural networks: matrix
// products, activations and Adam's step.
//
// The fastest family of kernels that the CPU supports is chosen at start-up:
// avx512-bf16, avx512, avx2, neon, simd128 (WebAssembly) or portable. The
// environment variable GYMKHANA_KERNEL forces one. Within a family, a result
// depends neither on addresses nor on the other rows of its batch. Families
// differ in the last bits.
//
// No function starts a goroutine, and only the New functions allocate. Shapes
// that do not fit are a programming error, and panic.
package kernel

import (
	"fmt"
	"os"
	"strings"
)

// family is one instruction set's kernels.
type family struct {
	name      string
	assembly  bool
	pairs     bool   // whether it multiplies bfloat16
	lanes     int    // floats in a vector register
	width     int    // columns in a tile, and so in a packed panel
	blockCols int    // columns in one call of a tile kernel, a multiple of width
	heights   [5]int // rows in the tallest tile of each number of vectors
}

const portableWidth = 32

var portable = family{name: "portable", lanes: 4, width: portableWidth, blockCols: portableWidth}

var active, errForced = choose(os.Getenv("GYMKHANA_KERNEL"))

// families lists what this CPU can run, fastest first.
func families() []family { return append(assemblyFamilies(), portable) }

func choose(forced string) (family, error) {
	all := families()
	name := strings.ToLower(strings.TrimSpace(forced))
	var names []string
	for _, f := range all {
		if name == "" || name == f.name {
			return f, nil
		}
		names = append(names, f.name)
	}
	return all[0], fmt.Errorf("GYMKHANA_KERNEL is %q, which is not a kernel family that this CPU runs; choose from %s",
		forced, strings.Join(names, ", "))
}

// Family names the kernels in use.
func Family() string { return active.name }

// Check reports a GYMKHANA_KERNEL that is unknown or that this CPU cannot run.
// The fastest family is then in use.
func Check() error { return errForced }
