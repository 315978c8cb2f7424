package kernel

import (
	"math"
	"runtime"
	"sync"
)

// PyTorch's defaults.
const (
	beta1   = 0.9
	beta2   = 0.999
	epsilon = 1e-8
)

// The moments of a dead unit decay towards denormals, which some CPUs handle a
// hundred times slower. Both limits are far too small to matter beside epsilon.
const (
	meanQuantum = 1e-20 // adding and subtracting it rounds tiny means away
	minVariance = 1e-30
)

// Adam is one step of the Adam optimiser, with its bias corrections folded in.
type Adam struct {
	rate    float32 // negative, as it is added
	epsilon float32
}

// AdamStep returns step number step, counted from 1.
func AdamStep(learningRate float64, step int64) Adam {
	root := math.Sqrt(1 - math.Pow(beta2, float64(step)))
	rate := learningRate * root / (1 - math.Pow(beta1, float64(step)))
	return Adam{rate: float32(-rate), epsilon: float32(epsilon * root)}
}

// Apply steps params and their moments m and v. The gradient of params[i] is the
// sum of grads[0][offset+i], grads[1][offset+i] and so on, in that order.
func (a Adam) Apply(params, m, v []float32, grads [][]float32, offset int) {
	if runtime.GOOS == "js" {
		sharedSum.Lock()
		defer sharedSum.Unlock()
		a.apply(params, m, v, grads, offset, sharedSum.floats[:])
		return
	}
	var sum [sumFloats]float32
	a.apply(params, m, v, grads, offset, sum[:])
}

// sumFloats of a gradient are added up at a time.
const sumFloats = 2048

// sharedSum spares wasm an allocation, as its kernels cannot work on a stack.
var sharedSum struct {
	sync.Mutex
	floats [sumFloats]float32
}

func (a Adam) apply(params, m, v []float32, grads [][]float32, offset int, sum []float32) {
	for from := 0; from < len(params); from += len(sum) {
		to := min(from+len(sum), len(params))
		shard := func(i int) Matrix { return vector(grads[i][offset+from : offset+to]) }
		g := shard(0)
		total := vector(sum[:to-from])
		for i := 1; i < len(grads); i += 2 {
			if i+1 < len(grads) {
				apply(opAdd3, 0, 0, total, g, shard(i), shard(i+1))
			} else {
				Add(total, g, shard(i))
			}
			g = total
		}
		apply(opAdam, a.rate, a.epsilon, vector(params[from:to]), vector(m[from:to]), vector(v[from:to]), g)
	}
}
