package geom

import (
	"math"
	"math/bits"
)

// Rand is a SplitMix64 random number generator. Its value is its whole state,
// so Rand(seed) makes one and copying it saves it. It is not for secrets.
type Rand uint64

// Mix scrambles its arguments into one seed. Use it to give each copy, episode
// or purpose a stream of its own: Rand(Mix(seed, index)).
func Mix(values ...uint64) uint64 {
	var mixed uint64
	for _, v := range values {
		r := Rand(mixed ^ v)
		mixed = r.Uint64()
	}
	return mixed
}

// Uint64 returns 64 random bits.
func (r *Rand) Uint64() uint64 {
	*r += 0x9e3779b97f4a7c15
	z := uint64(*r)
	z = (z ^ z>>30) * 0xbf58476d1ce4e5b9
	z = (z ^ z>>27) * 0x94d049bb133111eb
	return z ^ z>>31
}

// Float returns a number in [0, 1).
func (r *Rand) Float() float64 { return float64(float64(r.Uint64()>>11) * 0x1p-53) }

// Range returns a number in [low, high).
func (r *Rand) Range(low, high float64) float64 { return low + float64((high-low)*r.Float()) }

// Int returns a whole number in [0, n), for n above 0.
func (r *Rand) Int(n int) int {
	high, _ := bits.Mul64(r.Uint64(), uint64(n))
	return int(high)
}

// Normal returns a draw from the normal distribution with mean 0 and deviation 1.
func (r *Rand) Normal() float64 {
	return float64(math.Sqrt(-2*Log(1-r.Float())) * Cos(float64(2*math.Pi*r.Float())))
}

// Shuffle puts items in a random order.
func Shuffle[T any](r *Rand, items []T) {
	for i := len(items) - 1; i > 0; i-- {
		j := r.Int(i + 1)
		items[i], items[j] = items[j], items[i]
	}
}
